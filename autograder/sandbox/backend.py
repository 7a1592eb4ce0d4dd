"""A Matplotlib back end like Jupyter's inline one, for figures that nobody will look at."""

from matplotlib import _pylab_helpers
from matplotlib.backends.backend_agg import FigureCanvasAgg


class FigureCanvas(FigureCanvasAgg):
    def draw_idle(self, *args: object, **kwargs: object) -> None:
        """There is no window to bring up to date. `draw` and `savefig` still render."""


def show(*args: object, **kwargs: object) -> None:
    """Showing finishes the open figures: whatever is drawn next starts a new one."""
    _pylab_helpers.Gcf.destroy_all()
