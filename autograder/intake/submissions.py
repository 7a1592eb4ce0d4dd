"""Groups uploaded files by student."""

from dataclasses import dataclass
from pathlib import PurePosixPath

from .uploads import Upload


@dataclass
class Submission:
    student: str
    upload: Upload


def find_submissions(uploads: list[Upload]) -> list[Submission]:
    found: dict[str, Submission] = {}
    for upload in uploads:
        path = PurePosixPath(upload.name)
        if not any(part.startswith((".", "__MACOSX")) for part in path.parts):
            student = upload.name if path.stem in found else path.stem
            found[student] = Submission(student, upload)
    return list(found.values())
