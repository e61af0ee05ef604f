"""Who gives the orders: brains, scripts, a person or a stand-in. See `controller.py`."""
