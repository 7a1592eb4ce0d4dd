"""The report's two charts."""

import base64
import io
from importlib import import_module
from typing import TYPE_CHECKING

if TYPE_CHECKING:
    from matplotlib.figure import Figure

BLUE, ORANGE = "#0b62a4", "#c2570f"


def score_distribution(percentages: list[float]) -> str:
    figure = _figure(2.6)
    axes = figure.add_axes((0.08, 0.18, 0.89, 0.78))
    axes.hist(percentages, bins=range(0, 101, 5), color=BLUE, edgecolor="white")
    axes.set(xlabel="Score (% of the points marked so far)", ylabel="Students", xlim=(0, 100))
    axes.locator_params(axis="y", integer=True, nbins=4)
    axes.spines[["top", "right"]].set_visible(False)
    return _as_address(figure)


def check_pass_rates(rates: list[tuple[str, str, bool, float]]) -> str:
    height = 0.22 * len(rates) + 0.4
    figure = _figure(height)
    axes = figure.add_axes((0.68, 0.3 / height, 0.25, 1 - 0.35 / height))
    colors = [BLUE if public else ORANGE for _, _, public, _ in rates]
    axes.barh(range(len(rates)), [100 * rate for *_, rate in rates], color=colors)
    for row, (exercise, title, public, rate) in enumerate(rates):
        text = f"{exercise}{'' if public else ' (hidden)'}: {title}"
        shown = text if len(text) < 88 else f"{text[:85]}..."
        axes.text(-3, row, shown, ha="right", va="center", size=8, parse_math=False)
        axes.text(100 * rate + 2, row, f"{rate:.0%}", va="center", size=8)
    axes.set(xlim=(0, 100), ylim=(len(rates) - 0.5, -0.5), xticks=[0, 50, 100], yticks=[])
    axes.spines[["top", "right"]].set_visible(False)
    return _as_address(figure)


def get_ready() -> None:
    """Matplotlib takes a third of a second to load. Call this while other cores have work."""
    import_module("matplotlib.figure")


def _figure(height: float) -> "Figure":
    from matplotlib.figure import Figure

    return Figure((8, height))


def _as_address(figure: "Figure") -> str:
    from matplotlib import rc_context
    from matplotlib.backends.backend_svg import FigureCanvasSVG

    file = io.BytesIO()
    with rc_context({"svg.fonttype": "none", "svg.hashsalt": "report"}):
        FigureCanvasSVG(figure).print_svg(file, metadata={"Date": None})  # type: ignore[no-untyped-call]
    return f"data:image/svg+xml;base64,{base64.b64encode(file.getvalue()).decode()}"
