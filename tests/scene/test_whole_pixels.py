"""matplotlib 3.10 gives a renderer the figure's height with its fraction of a pixel."""

import numpy as np
import pytest
from matplotlib.backends.backend_agg import RendererAgg

import gdanim


@pytest.mark.parametrize("fraction", [1e-6, 0.7])
def test_a_fraction_of_a_pixel_in_the_height_moves_no_text(fraction):
    scene = gdanim.animate(gdanim.fit(data="penguins", steps=5), size="640x360").scene()
    dpi = scene.figure.dpi
    scene.figure.text(0.5, 100.5 / 360, "between two rows of pixels")
    whole, fractional = RendererAgg(640, 360, dpi), RendererAgg(640, 360 + fraction, dpi)
    scene.figure.draw(whole)
    scene.figure.draw(fractional)
    np.testing.assert_array_equal(fractional.buffer_rgba(), whole.buffer_rgba())
