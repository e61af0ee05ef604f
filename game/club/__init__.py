"""The club: a ladder that a class or a community runs for itself. It is a Django project.

Call `folder.open_club` before importing any module that uses the models.
"""
