"""Controllers, which give the orders: brains, scripts, a person, or a model of a person.

`controller.py` defines their interface.
"""
