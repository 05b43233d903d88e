"""What is minimised: objectives, and for a table its model and its loss. It needs only numpy."""
