"""Times as downloads spell them."""

import re
from datetime import datetime


def spelt_time(text: str) -> datetime | None:
    """None unless the day and the month cannot be confused, and any zone is a known one."""
    from dateutil import parser, tz

    text = " ".join(text.split())
    if not re.match(r"[0-9]{4}-|.*[A-Za-z]{3}.*[0-9]{4}", text) or len(text) > 80:
        return None
    match = re.fullmatch(r"(.*[0-9]) ((?![AaPp][Mm]$)[A-Z][A-Za-z_/]+)", text)
    zone = tz.gettz(match[2]) if match else None
    try:
        when = parser.parse(match[1] if match else text)
    except (ValueError, OverflowError):
        return None
    return when if not match else when.replace(tzinfo=zone) if zone else None
