"""Where things go: the grid of panels, their axes, and the words around them."""
