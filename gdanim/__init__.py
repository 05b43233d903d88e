"""Turn a table into an animation of gradient descent."""
