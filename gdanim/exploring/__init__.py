"""What an analyst does before fitting: look at every column against the target."""
