import base64
import io
from pathlib import Path

import nbformat
import pytest
from export.decoding import AWKWARD, elements, gif_frames
from nbclient import NotebookClient

import gdanim

EXAMPLE = Path(__file__).resolve().parents[2] / "examples" / "notebook.ipynb"


def gif_in(bundle):
    ((tag, attributes),) = elements(bundle["text/html"])
    kind, data = attributes["src"].split(",")
    assert (tag, kind) == ("img", "data:image/gif;base64")
    return base64.b64decode(data), attributes["alt"]


def test_a_cell_shows_one_gif_of_modest_size(run):
    bundle = gdanim.animate(run, frames=5, title=AWKWARD)._repr_mimebundle_()
    gif, alt = gif_in(bundle)
    assert set(bundle) == {"text/html", "text/plain"} and AWKWARD in alt
    assert [frame.shape for frame in gif_frames(io.BytesIO(gif))] == [(540, 960, 3)] * 5


def test_show_plays_inline_and_later_plots_still_appear(tmp_path):
    sources = [
        'import gdanim; gdanim.animate(gdanim.fit(data="line"), frames=3, size="320x180").show()',
        "from matplotlib import pyplot; pyplot.plot([1, 2]);",
    ]
    notebook = nbformat.v4.new_notebook(cells=[nbformat.v4.new_code_cell(source) for source in sources])
    NotebookClient(notebook, timeout=120, resources={"metadata": {"path": tmp_path}}).execute()
    (shown,), (plotted,) = (cell.outputs for cell in notebook.cells)
    assert len(gif_frames(io.BytesIO(gif_in(shown.data)[0]))) == 3 and "image/png" in plotted.data


@pytest.mark.slow
def test_the_example_is_stored_without_outputs_and_runs(tmp_path):
    notebook = nbformat.read(EXAMPLE, as_version=4)
    cells = [cell for cell in notebook.cells if cell.cell_type == "code"]
    assert not any(cell.outputs for cell in cells)
    NotebookClient(notebook, timeout=120, resources={"metadata": {"path": tmp_path}}).execute()
    outputs = [output for cell in cells for output in cell.outputs]
    assert {output.output_type for output in outputs} == {"execute_result"}  # no stray figure or warning
    animations = [output.data for output in outputs if "<img" in output.data.get("text/html", "")]
    assert len(animations) == 2
    assert all(len(gif_in(bundle)[0]) < 1_000_000 for bundle in animations)
    assert (tmp_path / "penguins.mp4").is_file()
