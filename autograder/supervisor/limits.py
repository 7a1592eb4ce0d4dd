"""What a submission may use. An assignment can set the first three."""

from dataclasses import dataclass


@dataclass(frozen=True)
class Limits:
    call_seconds: float = 2.0
    statement_seconds: float = 4.0
    memory_mb: int = 400
    wall_seconds: float = 86_400  # for a whole submission, where a platform has a deadline
