r"""Maths between \( and \) is typeset where the user typed it, and nowhere else."""

import numpy as np
import pytest
from pypdf import PdfReader
from scene.looking import assert_legible
from support import redraw, regression_data

import gdanim
from gdanim.export.painter import Painter

X, Y = regression_data()
RUN = gdanim.fit(X, Y, steps=5)
FRACTION = r"\(\frac{1}{m}\sum_i \eta^2\)"


def animation_with(place, text):
    if place == "label":
        return gdanim.animate(gdanim.race(X, Y, run=[{"label": text}, {"lr": 0.5}], steps=5), frames=6)
    return gdanim.animate(RUN, frames=6, **{place: text})


def pixels(animation):
    return Painter(animation.scene()).paint(3).copy()


@pytest.mark.parametrize("place", ["title", "subtitle", "xlabel", "ylabel", "label"])
def test_it_is_typeset_in_every_format(place, tmp_path):
    animation = animation_with(place, f"$5 {FRACTION} 学习 $6")
    assert_legible(animation.scene(), 3)
    # Spaces mean nothing in maths, and a great deal in text.
    typeset = pixels(animation)
    assert np.array_equal(
        typeset, pixels(animation_with(place, r"$5 \(\frac {1} {m}\sum_i \eta ^2\) 学习 $6"))
    )
    assert not np.array_equal(typeset, pixels(animation_with(place, "$5 学习 $6")))
    animation.save(tmp_path / "a.pdf", tmp_path / "a.svg", at=3, frames=2)
    written = PdfReader(tmp_path / "a.pdf").pages[0].extract_text()
    assert "$5" in written and "$6" in written and "frac" not in written
    assert "\ufdd0" not in (tmp_path / "a.svg").read_text("utf-8").split("</metadata>")[0]


@pytest.mark.parametrize("name", [r"\(\nonsense\)", r"\(x", "a\ufdd0\\nonsense\ufdd1"])
def test_words_from_a_file_stay_text(name):
    classes = np.where(Y.mean() < Y, name, "other")
    scene = gdanim.animate(
        gdanim.fit([name, "b"], "c", data={name: X[:, 0], "b": Y % 1, "c": classes})
    ).scene()
    redraw(scene, 0)
    assert name.replace("\ufdd0", "").replace("\ufdd1", "") in scene.figure.axes[0].get_xlabel()


@pytest.mark.parametrize(
    ("title", "message"),
    [
        (r"\(\nonsense\)", r"--title: \\\(\\nonsense\\\) cannot be typeset: unknown symbol"),
        (r"\(x^\)", "cannot be typeset"),
        (r"\(\frac{1}{2\)", "cannot be typeset"),
        (r"\(\)", "it is empty"),
        (r"\(a$b\)", "write a dollar as"),
        (r"\(" + "{" * 200 + "}" * 200 + r"\)", "cannot be typeset"),
        ("Fit \\(\theta_1\\)", "raw string"),
        ("\\(\alpha\\)", "raw string"),
        ("\\(\nabla J\\)", "raw string"),
        (r"\(L_{\text{训练}}\) 下降", "lacks 训练. Put such text outside"),
        (r"\(é + 한\)", "lacks 한"),
        (r"half \(x", "without its partner"),
    ],
)
def test_bad_maths_is_a_short_error(title, message, caplog):
    with pytest.raises(gdanim.InputError, match=message) as caught:
        gdanim.animate(RUN, title=title).scene()
    assert "\n" not in str(caught.value) and not caplog.records


def test_alt_text_has_its_letters_and_no_brackets():
    assert gdanim.animate(RUN, title=r"With \(\eta = \Lambda^2\)").scene().alt_text.startswith("With η = Λ².")


@pytest.mark.parametrize(
    ("formula", "plain"),
    [
        (r"\frac{1}{2m}\sum_i (\hat{y}_i - y_i)^2", "1/(2m) ∑ᵢ (ŷᵢ − yᵢ)²"),
        (r"10^{-1}", "10⁻¹"),
        (r"L_{\text{train}} \le \sqrt{x + 1} \ne \sqrt[3]{x}", "L_train ≤ √(x + 1) ≠ root 3 of x"),
        (r"\tfrac12 \lVert\bm\theta\rVert^2 \ge \frac1m", "1/2 ‖θ‖² ≥ 1/m"),
        (r"\argmin_w \log\left(e^{-z}\right)", "arg min_w log(e^(−z))"),
        (r"\argmax \frac{\partial J}{\partial w}", "arg max (∂ J)/(∂ w)"),
        (r"\mathbf w^\top x^{(i)}, \{5\%\}", "wᵀ x⁽ⁱ⁾, {5%}"),
    ],
)
def test_common_latex_is_accepted_and_read_out(formula, plain):
    scene = gdanim.animate(RUN, title=rf"Fit \({formula}\) now").scene()
    assert scene.title == f"Fit {plain} now" and scene.alt_text.startswith(scene.title)
