"""A lit surface that hides what is behind it, drawn from its heights and a camera alone.

The floor is a square from −½ to ½ each way, and heights run from 0 to 1.
"""
