"""An assignment's optional `assignment.toml`."""

from pathlib import Path
from typing import Annotated

import msgspec

from ..errors import UserError
from ..judge.assignment import Limits, Tolerance

Positive = Annotated[float, msgspec.Meta(gt=0)]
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
    reason: Annotated[str, msgspec.Meta(pattern=r"\w")]


class Settings(Section, frozen=True):
    equivalent: tuple[Equivalent, ...] = ()
    tolerance: ToleranceSettings = ToleranceSettings()
    limits: LimitSettings = LimitSettings()


def read_settings(folder: Path) -> Settings:
    path = folder / "assignment.toml"
    if not path.exists():
        return Settings()
    try:
        return msgspec.toml.decode(path.read_text("utf-8-sig"), type=Settings)
    except (msgspec.DecodeError, UnicodeDecodeError) as error:
        raise UserError(f"{path}: {error}") from None


def data_folder(folder: Path) -> Path | None:
    return folder / "data" if (folder / "data").is_dir() else None
