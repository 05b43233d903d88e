"""The engine: the loop, its optimizers, when it stops, and its record. It needs only numpy."""
