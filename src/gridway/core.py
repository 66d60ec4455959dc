"""Not for use: pickles from gridway 0.1.0 import this name, which was a package then. Importing it lets them load."""

from gridway._old_pickles import register

register()
