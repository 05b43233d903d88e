"""The picture of a sweep, whose frames each show a whole run."""
