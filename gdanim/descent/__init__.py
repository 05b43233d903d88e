"""The engine: objectives, optimizers, the loop and its record. It needs only numpy."""
