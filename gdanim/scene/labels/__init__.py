"""Words on the plots: beside the things that they name, and clear of each other."""
