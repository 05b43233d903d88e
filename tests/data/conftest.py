import pytest

from gdanim.data.loading import load_dataset
from gdanim.settings import ReadSettings


@pytest.fixture(scope="session")
def load(tmp_path_factory):
    """Loads text or bytes as a file. Keywords other than `positive` and `classes` are reading options."""
    path = tmp_path_factory.mktemp("tables") / "table.csv"

    def load(content, x=(), y=None, *, positive=None, classes=None, **read):
        path.write_bytes(content.encode() if isinstance(content, str) else content)
        x = [x] if isinstance(x, str | int) else x
        return load_dataset(path, x, y, ReadSettings(**read), positive=positive, classes=classes)

    return load
