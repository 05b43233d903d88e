"""Pieces that several panels draw with."""
