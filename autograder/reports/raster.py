"""Draws a Picture as a PNG, for platforms that may strip SVG."""

import base64
import io
import math
from html import escape
from itertools import pairwise

from PIL import Image, ImageDraw, ImageFont

from ..pictures import HEIGHT, WIDTH, Picture

SCALE = 2
DASH = 6 * SCALE
Point = tuple[float, ...]


def as_img(picture: Picture) -> str:
    image = Image.new("RGB", (WIDTH * SCALE, HEIGHT * SCALE), "white")
    pen = ImageDraw.Draw(image)
    for shape in picture.shapes:
        points = [
            tuple(SCALE * float(number) for number in pair.split(","))
            for pair in shape.points.split()
        ]
        size = shape.size * SCALE
        if shape.kind == "text":
            pen.text(
                (points[0][0], points[0][1]),
                shape.text,
                shape.color,
                ImageFont.load_default(size),
                "mm",
            )
        elif shape.kind == "circle":
            pen.circle(points[0], size, "white", shape.color, 2 * SCALE)
        else:
            for stroke in _dashes(points) if shape.kind == "dashed" else [points]:
                pen.line(stroke, shape.color, round(size), "curve")
    file = io.BytesIO()
    image.convert("P", dither=Image.Dither.NONE).save(file, "PNG")
    source = f"data:image/png;base64,{base64.b64encode(file.getvalue()).decode()}"
    return f'<img src="{source}" width="{WIDTH}" alt="{escape(picture.caption)}">'


def _dashes(points: list[Point]) -> list[list[Point]]:
    dots = [
        (a[0] + (b[0] - a[0]) * step / steps, a[1] + (b[1] - a[1]) * step / steps)
        for a, b in pairwise(points)
        for steps in [math.ceil(math.dist(a, b))]
        for step in range(steps)
    ]
    return [list(dots[start : start + DASH]) for start in range(0, len(dots), 2 * DASH)]
