"""The file formats, and Python's own tables, to a `Table` of cells."""
