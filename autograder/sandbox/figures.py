"""Reads what a student's function drew as data and labels. Pixels are never compared."""

from collections import OrderedDict
from collections.abc import Callable
from typing import Any

import numpy as np

from .patching import patched


def drawn_by(call: Callable[[], object], arguments: list[Any]) -> list[dict[str, Any]]:
    """One entry for each set of axes that the call made or was given, as it stood when shown."""
    import matplotlib.pyplot as plt
    from matplotlib._pylab_helpers import Gcf
    from matplotlib.axes import Axes
    from matplotlib.figure import Figure

    backend: Any = plt._get_backend_mod()  # every spelling of figure() and show() ends up here
    make_manager = backend.new_figure_manager
    figures: dict[Any, list[dict[str, Any]] | None] = {}  # None until it is shown

    def new_figure_manager(*args: Any, **kwargs: Any) -> Any:
        manager = make_manager(*args, **kwargs)
        figures[manager.canvas.figure] = None
        return manager

    def show(*args: Any, **kwargs: Any) -> None:
        for manager in Gcf.get_all_fig_managers():
            figures[manager.canvas.figure] = _axes_of(manager.canvas.figure)
        Gcf.destroy_all()

    with (
        patched(Gcf, figs=OrderedDict()),  # as in a new cell, no figure is open
        patched(backend, new_figure_manager=new_figure_manager, show=show),
    ):
        for given in (each for each in arguments if isinstance(each, (Axes, Figure))):
            figure: Any = given.figure
            figures[figure] = None
            if figure.canvas.manager:  # so that pyplot's functions draw on it, as in a cell
                Gcf.set_active(figure.canvas.manager)
        returned = getattr(call(), "figure", None)
    if returned is not None:
        figures.setdefault(returned, None)
    return [
        axes
        for figure, shown in figures.items()
        for axes in (_axes_of(figure) if shown is None else shown)
    ]


def _axes_of(figure: Any) -> list[dict[str, Any]]:
    return [_read(axes) for axes in figure.axes if axes.get_label() != "<colorbar>"]


def _read(axes: Any) -> dict[str, Any]:
    from matplotlib.collections import PathCollection, QuadMesh

    legends = [legend for legend in (axes.get_legend(), *axes.figure.legends) if legend]
    titles = [axes.get_title(side) for side in ("center", "left", "right")]
    bars = [bar for bars in axes.containers for bar in getattr(bars, "patches", ())]
    scattered = [dots for dots in axes.collections if isinstance(dots, PathCollection)]
    marked = [
        line.get_xydata()
        for line in axes.lines
        if line.get_marker() not in ("None", "none", "", " ", None)
    ]
    every_dot = np.concatenate(
        [np.empty((0, 2)), *marked, *(dots.get_offsets() for dots in scattered)]
    )
    entries = [
        pair
        for legend in legends
        for pair in zip(legend.legend_handles, legend.get_texts(), strict=False)
    ]
    drawn = [_look(artist) for artist in (*axes.lines, *scattered)]

    def series(artist: Any, pairs: Any) -> dict[str, Any]:
        """Its label is what a reader would take it for: the one legend entry with its look."""
        alike = [text.get_text() for handle, text in entries if _look(handle) == _look(artist)]
        label = (
            alike[0] if len(alike) == drawn.count(_look(artist)) == 1 else str(artist.get_label())
        )
        x, y = np.array(pairs, float).reshape(-1, 2).T
        return {"x": x, "y": y, "label": "" if label.startswith("_") else label}

    return {
        "dots": dict(zip("xy", np.asarray(every_dot).T, strict=True)),
        "title": next(filter(None, titles), axes.figure.get_suptitle()),
        "xlabel": axes.get_xlabel() or axes.figure.get_supxlabel(),
        "ylabel": axes.get_ylabel() or axes.figure.get_supylabel(),
        "xscale": axes.get_xscale(),
        "yscale": axes.get_yscale(),
        "xlim": list(axes.get_xlim()),
        "ylim": list(axes.get_ylim()),
        "xticks": _ticks(axes.xaxis),
        "yticks": _ticks(axes.yaxis),
        "legend": [text.get_text() for legend in legends for text in legend.get_texts()],
        "lines": [series(line, line.get_xydata()) for line in axes.lines],
        "points": [series(dots, dots.get_offsets()) for dots in scattered],
        "images": [
            {
                "values": _filled(image.get_array()),
                "extent": list(image.get_extent()) if image in axes.images else None,
                "cmap": image.get_cmap().name,
                "colorbar": image.colorbar is not None,
            }
            for image in (
                *axes.images,
                *(each for each in axes.collections if isinstance(each, QuadMesh)),
            )
        ],
        "bars": [
            {
                "x": bar.get_center()[0],
                "y": bar.get_center()[1],
                "width": bar.get_width(),
                "height": bar.get_height(),
            }
            for bar in bars
        ],
    }


def _ticks(axis: Any) -> list[str]:
    """The labels, without the cost of laying them out."""
    if not (axis.axes.axison and axis.get_visible()):
        return []
    places = axis.get_majorticklocs()
    low, high = sorted(axis.get_view_interval())
    labels = zip(places, axis.get_major_formatter().format_ticks(places), strict=True)
    return [str(label) for place, label in labels if low <= place <= high]


def _filled(values: Any) -> Any:
    """Matplotlib masks what is not a number."""
    return (
        np.ma.filled(values.astype(float), np.nan)
        if np.ma.is_masked(values)
        else np.asarray(values)
    )


def _look(artist: Any) -> str:
    if hasattr(artist, "get_marker"):
        return repr((artist.get_color(), artist.get_linestyle(), artist.get_marker()))
    return (
        repr(np.ravel(artist.get_facecolor())[:4].tolist())
        if hasattr(artist, "get_facecolor")
        else ""
    )
