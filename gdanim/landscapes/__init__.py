"""Functions of x, or of x and y, to descend on: formulas, named surfaces and Python functions."""
