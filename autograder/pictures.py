"""Pictures as plain data: quick to make for a class, and drawn as SVG or PNG only when shown."""

from collections.abc import Iterable
from dataclasses import dataclass, field
from typing import Any, Literal

import numpy as np

WIDTH, HEIGHT = 380, 250
INK, FAINT, RIGHT, WRONG = "#222222", "#c4c4c4", "#0b62a4", "#c2310f"


@dataclass
class Shape:
    kind: Literal["line", "dashed", "circle", "text"]
    points: str  # "x,y x,y", from the top left
    color: str = INK
    size: float = 1  # a line's width, a circle's radius or a text's height
    text: str = ""


@dataclass
class Picture:
    caption: str  # also what a screen reader says, so it must tell what the picture shows
    shapes: list[Shape] = field(default_factory=list)

    def line(
        self,
        points: Iterable[tuple[float, float]],
        color: str,
        width: float = 1,
        dashed: bool = False,
    ) -> None:
        spelt = " ".join([f"{x:.0f},{y:.1f}" for x, y in points])
        self.shapes.append(Shape("dashed" if dashed else "line", spelt, color, width))

    def circle(self, x: float, y: float, radius: float, color: str) -> None:
        self.shapes.append(Shape("circle", f"{x:.0f},{y:.0f}", color, radius))

    def text(self, x: float, y: float, text: str, color: str = INK, size: float = 13) -> None:
        self.shapes.append(Shape("text", f"{x:.0f},{y:.0f}", color, size, text))


def curves(x: Any, got: Any, expected: Any) -> Picture | None:
    """The student's curve over the expected one, on a log scale if only that shows the gap.

    None if neither scale does.
    """
    with np.errstate(all="ignore"):
        got = np.real(got).astype(float)
        scales = ("{:.3g}", got, expected), ("1e{:.0f}", np.log10(got), np.log10(expected))
        for scale, theirs, ours in scales:
            if np.isfinite(ours).all() and (abs(theirs - ours) > 0.04 * np.ptp(ours)).any():
                return _plot(x, theirs, ours, scale)
    return None


def _plot(x: Any, got: Any, expected: Any, scale: str) -> Picture:
    reach = np.ptp(expected) or 1
    drawn = ~np.isnan(got)
    unclipped, got = got, got.clip(expected.min() - reach, expected.max() + reach)
    in_view = got == unclipped
    if in_view.any():  # the curve leaves the picture, and must not seem to level off there
        drawn &= np.convolve(in_view, [1, 1, 1])[1:-1] > 0
    low, high = min(expected.min(), got[drawn].min()), max(expected.max(), got[drawn].max())
    left, right, top, bottom = 56, WIDTH - 20, 36, HEIGHT - 34
    across = np.interp(x, (x.min(), x.max()), (left, right))
    apart = x[~(abs(got - expected) <= 0.02 * reach)]
    on_scale = "" if scale == "{:.3g}" else ", on a log scale"
    picture = Picture(
        f"Your curve (solid) over the expected one (dashed){on_scale}. "
        f"The gap shows at inputs from {apart.min():.3g} to {apart.max():.3g}."
    )
    picture.line([(left, top), (left, bottom + 6), (right, bottom + 6)], FAINT)
    for value, height in ((low, bottom), (high, top)):
        picture.text(28, height, scale.format(round(value, 3) + 0))
    for value, position in (
        (x.min(), left),
        ((x.min() + x.max()) / 2, (left + right) / 2),
        (x.max(), right),
    ):
        picture.text(position, bottom + 20, f"{value:.3g}")
    for name, values, shown, color, key in (
        ("expected", expected, ..., RIGHT, 90),
        ("yours", got, drawn, WRONG, 230),
    ):
        heights = np.interp(values[shown], (low, high), (bottom, top))
        points = zip(across[shown].tolist(), heights.tolist(), strict=True)
        picture.line(points, color, 2.5, color == RIGHT)
        picture.line([(key, 15), (key + 28, 15)], color, 2.5, color == RIGHT)
        picture.text(key + 62, 15, name, color)
    return picture
