"""The late policy, for every platform."""

import math
from dataclasses import dataclass
from datetime import datetime, timedelta, timezone

from .result import Lateness, counted


@dataclass(frozen=True)
class LatePolicy:
    percent_per_day: float
    grace_minutes: float = 0
    max_percent: float = 100


def lateness(policy: LatePolicy, submitted: datetime, due: datetime) -> Lateness | None:
    """Each 24 hours begun after the due time count as a day. Both times must know their zone."""
    overdue = submitted.astimezone(timezone.utc) - due.astimezone(timezone.utc)  # across a change of clocks too
    if overdue <= timedelta(minutes=policy.grace_minutes):
        return None
    return days_late(policy, math.ceil(overdue / timedelta(days=1)))


def days_late(policy: LatePolicy, days: int) -> Lateness:
    percent = min(days * policy.percent_per_day, policy.max_percent)
    return Lateness(percent, f"Handed in {counted(days, 'day')} late: {percent:g}% of the score is taken off.")
