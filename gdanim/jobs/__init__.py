"""Whole jobs: one table of options from training to the report, and recipes of many."""
