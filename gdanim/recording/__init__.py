"""Runs that happened elsewhere: in the user's own loop, or saved in a file."""
