"""Not for use: pickles from gridway 0.1.0 look for `Legend` here."""

from gridway.puzzle.text.legend import Legend as Legend
