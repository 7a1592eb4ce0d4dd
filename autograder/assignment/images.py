"""Puts the pictures that a lesson's prose shows into the prose, so that they travel with it."""

import base64
import json
import mimetypes
import re
from pathlib import Path
from urllib.parse import unquote

from ..errors import AuthorError
from ..intake.written import PICTURE

_CODE = re.compile(r"(?s)(```.*?```|`[^`\n]*`)")
_LINK_DEFINITION = re.compile(
    r"(?m)^( {0,3}\[[^\]\n]+\]: *)(\S+\.(?:png|jpe?g|gif|svg|webp))\b", re.I
)
MAX_BYTES = 8 << 20


def is_image(name: str) -> bool:
    return (mimetypes.guess_type(name)[0] or "").startswith("image/")


def with_pictures(text: str, lesson: Path, line: int, attached: dict[str, str]) -> str:
    def inline(match: re.Match[str]) -> str:
        target = unquote(match[2].strip("<>"))
        if re.match(r"(?i)(https?:)?//|data:", target):
            return match[0]
        if target.removeprefix("attachment:") in attached:
            return match[1] + attached[target.removeprefix("attachment:")]
        path = lesson.parent / target
        if not (is_image(target) and path.is_file()):
            raise AuthorError(
                lesson, line, f"this cell shows the image {target}, which is not there"
            )
        if path.stat().st_size > MAX_BYTES:
            raise AuthorError(lesson, line, f"{target} is larger than {MAX_BYTES >> 20} MB")
        return match[1] + _address(
            str(mimetypes.guess_type(target)[0]), base64.b64encode(path.read_bytes()).decode()
        )

    pieces = _CODE.split(text)
    pieces[::2] = [
        _LINK_DEFINITION.sub(inline, PICTURE.sub(inline, piece)) for piece in pieces[::2]
    ]
    return "".join(pieces)


def attachments(lesson: Path) -> list[dict[str, str]]:
    """For each cell of a notebook, the pictures that were pasted into it, by name."""
    return [
        {
            name: _address(kind, "".join(data).replace("\n", ""))
            for name, forms in (cell.get("attachments") or {}).items()
            for kind, data in forms.items()
        }
        for cell in json.loads(lesson.read_bytes(), strict=False).get("cells", ())
    ]


def _address(kind: str, encoded: str) -> str:
    return f"data:{kind};base64,{encoded}"
