"""An assignment's optional `assignment.toml`."""

import re
from datetime import datetime
from pathlib import Path
from typing import Annotated, Literal
from zoneinfo import ZoneInfo

import msgspec

from ..errors import UserError
from ..runners.limits import Limits
from ..values.adapter import Tolerance

Positive = Annotated[float, msgspec.Meta(gt=0)]
Percent = Annotated[float, msgspec.Meta(ge=0, le=100)]
Visibility = Literal["visible", "hidden", "after_due_date", "after_published"]
NotNegative = Annotated[float, msgspec.Meta(ge=0)]


class Section(msgspec.Struct, forbid_unknown_fields=True, frozen=True):
    """A misspelt key is an error, and never a silent default."""


class ToleranceSettings(Section, frozen=True):
    relative: NotNegative = Tolerance.relative
    absolute: NotNegative = Tolerance.absolute


class LimitSettings(Section, frozen=True):
    call_seconds: Positive = Limits.call_seconds
    statement_seconds: Positive = Limits.statement_seconds
    memory_mb: Annotated[int, msgspec.Meta(ge=50)] = Limits.memory_mb


class Equivalent(Section, frozen=True):
    """A mutant of the reference that is right after all."""

    exercise: str
    mutant: str
    reason: str

    def __post_init__(self) -> None:
        if not any(map(str.isalnum, self.reason)):
            raise ValueError("write the reason why this mutant is right")

    def covers(self, exercise: str, mutant: str) -> bool:
        # Each Python version brackets tuples in its own way.
        ours, theirs = (re.sub(r"[()\s]", "", text) for text in (self.mutant, mutant))
        matches = theirs.startswith(ours[:-1]) if ours.endswith("*") else theirs == ours
        return matches and exercise == self.exercise


class LateSettings(Section, frozen=True):
    percent_per_day: Percent
    grace_minutes: NotNegative = 0
    max_percent: Percent = 100
    due: datetime | None = None  # Gradescope and nbgrader have their own


class GradescopeSettings(Section, frozen=True):
    public_visibility: Visibility = "visible"
    hidden_visibility: Visibility = "after_published"
    attempts_per_day: Annotated[int, msgspec.Meta(ge=1)] | None = None


class Settings(Section, frozen=True):
    timezone: str | None = None
    seed: Annotated[int, msgspec.Meta(ge=0, lt=2**31)] | None = None
    only: list[str] | None = None
    files: tuple[str, ...] = ()
    not_secret: tuple[str, ...] = ()
    late: LateSettings | None = None
    gradescope: GradescopeSettings = GradescopeSettings()
    equivalent: tuple[Equivalent, ...] = ()
    tolerance: ToleranceSettings | None = None
    limits: LimitSettings = LimitSettings()

    def __post_init__(self) -> None:
        try:
            self.zone()
        except (KeyError, ValueError, OSError):
            problem = f"timezone {self.timezone!r} is unknown; write one such as 'Europe/London'"
            raise ValueError(problem) from None
        if self.late and self.late.due and not self.late.due.tzinfo and not self.timezone:
            advice = "put timezone = 'Europe/London', or yours, on the first line"
            raise ValueError(f"late.due needs a time zone: {advice}")

    def zone(self) -> ZoneInfo | None:
        return ZoneInfo(self.timezone) if self.timezone else None


def read_settings(folder: Path) -> Settings:
    path = folder / "assignment.toml"
    if not path.exists():
        return Settings()
    try:
        return msgspec.toml.decode(path.read_text("utf-8-sig"), type=Settings)
    except (msgspec.DecodeError, UnicodeDecodeError) as error:
        raise UserError(f"{path}: {error}") from None
