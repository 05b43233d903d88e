"""A file for each optimizer, with PyTorch's equations and defaults. `registries.OPTIMIZERS` names them."""
