"""Draws a Picture."""

from html import escape

from ..pictures import HEIGHT, WIDTH, Picture, Shape


def as_svg(picture: Picture) -> str:
    return (
        f'<svg viewBox="0 0 {WIDTH} {HEIGHT}" role="img" aria-label="{escape(picture.caption)}" fill="none" '
        f'font-family="sans-serif" text-anchor="middle">{"".join(map(_element, picture.shapes))}</svg>'
    )


def _element(shape: Shape) -> str:
    points, color = escape(shape.points), escape(shape.color)
    x, _, y = points.partition(",")
    if shape.kind == "text":
        return f'<text x="{x}" y="{y}" dy=".35em" font-size="{shape.size}" fill="{color}">{escape(shape.text)}</text>'
    if shape.kind == "circle":
        return f'<circle cx="{x}" cy="{y}" r="{shape.size}" fill="#fff" stroke="{color}" stroke-width="2"/>'
    dashes = ' stroke-dasharray="6 5"' * (shape.kind == "dashed")
    return f'<polyline points="{points}" stroke="{color}" stroke-width="{shape.size}"{dashes}/>'
