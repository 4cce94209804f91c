import shutil
import subprocess
from xml.etree import ElementTree

import numpy as np
import pytest
from PySide6.QtGui import QImage

from fatiguelife.charts import Axis, Bars, Chart, Heatmap, Line, Points
from fatiguelife.errors import FatigueLifeError
from fatiguelife_app.exports.figure import copy_figure, save_figure

AWKWARD = '<b>x</b> =1+1 "q" & 应力'
X = np.linspace(0.001, 0.002, 9)  # tiny units, which viewers turn into blobs if pens scale with them
CHARTS = {
    "curve": Chart(AWKWARD, Axis(AWKWARD), Axis("y"), (Line(X, X, AWKWARD), Points(X, X[::-1], "", 1))),
    "crowd": Chart("", Axis("x"), Axis("y"), (Points(*np.random.default_rng(0).normal(size=(2, 2000))),)),
    "bars": Chart("", Axis("x"), Axis("y"), (Bars(np.arange(3), X[:3], errors=X[:3] / 5),)),
    "map": Chart("", Axis("x"), Axis("y"), (Heatmap(X[:2], X[:2], np.eye(2)),)),
}
VIEWERS = {
    ".svg": lambda path, out: ["rsvg-convert", path, "-o", f"{out}.png"],
    ".pdf": lambda path, out: ["pdftoppm", "-png", "-singlefile", path, out],
}


def coarse_pixels(path):
    image = QImage(str(path)).convertToFormat(QImage.Format.Format_Grayscale8).scaled(720, 480)
    return np.frombuffer(image.constBits(), np.uint8).reshape(24, 20, 36, 20).mean((1, 3))


@pytest.mark.parametrize("suffix", VIEWERS)
@pytest.mark.parametrize("kind", CHARTS)
def test_another_viewer_shows_what_the_png_shows(qapp, tmp_path, kind, suffix):
    command = VIEWERS[suffix](tmp_path / f"a{suffix}", tmp_path / "viewed")
    if not shutil.which(command[0]):
        pytest.skip(f"{command[0]} is not installed")
    for ending in (suffix, ".png"):
        save_figure(CHARTS[kind], tmp_path / f"a{ending}")
    subprocess.run(command, check=True)
    ours = coarse_pixels(tmp_path / "a.png")
    assert ours.min() < 225
    assert np.abs(coarse_pixels(tmp_path / "viewed.png") - ours).max() < 25


def test_labels_stay_text_and_lines_stay_vectors(qapp, tmp_path):
    save_figure(CHARTS["curve"], tmp_path / "a.svg")
    root = ElementTree.parse(tmp_path / "a.svg").getroot()
    assert "".join(each.text for each in root.findall(".//{*}text")).count(AWKWARD) == 3
    assert root.find(".//{*}image") is None


def test_a_png_is_fine_enough_to_print(qapp, tmp_path):
    save_figure(CHARTS["curve"], tmp_path / "a.PNG")
    image = QImage(str(tmp_path / "a.PNG"))
    assert image.width() >= 2400
    assert image.dotsPerMeterX() * 0.0254 >= 280


def test_a_chart_goes_to_the_clipboard(qapp):
    copy_figure(CHARTS["curve"])
    assert qapp.clipboard().image().width() == 1440
    qapp.clipboard().clear()


def test_another_ending_is_refused(tmp_path):
    with pytest.raises(FatigueLifeError, match=r"\.png or \.svg or \.pdf"):
        save_figure(CHARTS["curve"], tmp_path / "a.jpg")
