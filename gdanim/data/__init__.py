"""Files, frames, arrays and bundled sets to named numeric columns."""

from gdanim.data.bundled import BUNDLED
from gdanim.data.histories import read_numbers
from gdanim.data.loading import dataset_from_arrays, load_dataset
from gdanim.data.predicting import typed_point

__all__ = ["BUNDLED", "dataset_from_arrays", "load_dataset", "read_numbers", "typed_point"]
