"""A file for each panel, and what they share. `gdanim/registries.py` names them."""
