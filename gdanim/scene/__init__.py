"""The figure: layout, theme and panels."""
