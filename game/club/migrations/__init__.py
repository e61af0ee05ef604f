"""The changes that lead to the present tables, as `makemigrations` writes them."""
