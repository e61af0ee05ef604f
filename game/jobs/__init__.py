"""Work in other processes. Only plain records cross between them."""
