"""What each frame shows, and for how long."""
