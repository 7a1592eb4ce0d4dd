"""What the instructor asked `grade` for."""

from dataclasses import dataclass
from pathlib import Path

from ..errors import UserError

WRITTEN_TABLES = "gradebook.csv", "grades.csv", "files.csv", "moved.csv", "replaced.csv"


@dataclass
class Options:
    submissions: Path
    out: Path
    gradebook: Path | None = None
    groups: Path | None = None
    column: str | None = None
    points: float | None = None
    provisional: bool = False
    students: tuple[str, ...] = ()
    layout: str | None = None
    jobs: int | None = None
    sandboxed: bool = True

    def __post_init__(self) -> None:
        out = self.out.resolve()
        if out == self.submissions.resolve():
            problem = "--out is the folder of submissions, which is never written to."
            raise UserError(f"{problem} Choose another.")
        for path in self.tables():
            if path.resolve() in (out / name for name in WRITTEN_TABLES):
                raise UserError(f"{path} would be written over. Move it out of {self.out}.")
        if self.groups and not self.gradebook:
            raise UserError("--groups needs --gradebook, which says who the students are.")

    def tables(self) -> list[Path]:
        return [path for path in (self.gradebook, self.groups) if path]
