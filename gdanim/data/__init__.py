"""Files, frames, arrays and bundled sets to a `Dataset` of named numeric columns."""
