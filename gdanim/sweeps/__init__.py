"""Runs that differ in one or two settings: the values, the runs, and what came of each."""
