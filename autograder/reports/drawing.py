"""Draws a Picture."""

from html import escape

from ..pictures import HEIGHT, WIDTH, Picture, Shape


def as_svg(picture: Picture) -> str:
    caption, elements = escape(picture.caption), "".join(map(_element, picture.shapes))
    return (
        f'<svg viewBox="0 0 {WIDTH} {HEIGHT}" role="img" aria-label="{caption}" fill="none" '
        f'font-family="sans-serif" text-anchor="middle">{elements}</svg>'
    )


def _element(shape: Shape) -> str:
    points, color = escape(shape.points), escape(shape.color)
    x, _, y = points.partition(",")
    if shape.kind == "text":
        style = f'font-size="{shape.size}" fill="{color}"'
        return f'<text x="{x}" y="{y}" dy=".35em" {style}>{escape(shape.text)}</text>'
    if shape.kind == "circle":
        style = f'fill="#fff" stroke="{color}" stroke-width="2"'
        return f'<circle cx="{x}" cy="{y}" r="{shape.size}" {style}/>'
    dashes = ' stroke-dasharray="6 5"' if shape.kind == "dashed" else ""
    return f'<polyline points="{points}" stroke="{color}" stroke-width="{shape.size}"{dashes}/>'
