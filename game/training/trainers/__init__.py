"""Every way to train, behind the interface in `trainer.py`."""
