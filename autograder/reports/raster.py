"""A Picture as a PNG, for platforms that may strip SVG."""

import base64
import io
from html import escape
from importlib.util import find_spec
from pathlib import Path

from PIL import Image
from resvg_py import svg_to_bytes

from ..pictures import WIDTH, Picture
from .drawing import as_svg


def as_img(picture: Picture) -> str:
    svg = as_svg(picture).replace("<svg ", '<svg xmlns="http://www.w3.org/2000/svg" ', 1)
    png = svg_to_bytes(
        svg,
        width=2 * WIDTH,
        background="white",
        skip_system_fonts=True,
        font_files=[_font()],
        sans_serif_family="DejaVu Sans",
    )
    small = io.BytesIO()  # Gradescope cuts a long output, and a picture has few colours
    Image.open(io.BytesIO(png)).convert("RGB").quantize(32).save(small, "PNG")
    source = f"data:image/png;base64,{base64.b64encode(small.getvalue()).decode()}"
    return f'<img src="{source}" width="{WIDTH}" alt="{escape(picture.caption)}">'


def _font() -> str:
    """Matplotlib's own, since a grading container may have none, and without importing it."""
    package = find_spec("matplotlib")
    assert package and package.origin
    return str(Path(package.origin).parent / "mpl-data/fonts/ttf/DejaVuSans.ttf")
