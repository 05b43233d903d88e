"""A file for each loss. `registries.LOSSES` names those that --cost takes."""
