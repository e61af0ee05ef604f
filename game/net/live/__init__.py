"""Live battles. The host's `Room` decides everything, and every player is one of its visitors.

That includes the host, whose window talks to the room over the network like anybody else's.
"""
