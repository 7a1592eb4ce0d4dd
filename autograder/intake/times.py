"""Times as downloads spell them, in any language."""

import re
from contextlib import suppress
from datetime import datetime
from functools import cache, lru_cache
from itertools import product

from .spelling import any_case

MAX_LENGTH = 80
# Those of the LMSs that use the Gregorian calendar.
LANGUAGES = (
    "en de fr es pt it nl ca gl eu sv nb da fi is et lv lt pl cs sk sl hr sr sr_Latn hu ro bg ru "
    "uk el tr cy ga id ms vi zh zh_Hant ja ko ar he hi"
)
_WORD = re.compile(r"[^\d\s,:/()\-]+")
_CLOCK = re.compile(r"(\d{1,2}) ?[:.h時时시] ?(\d\d)(?:\D|$)|(?<!\d)(\d{1,2})(\d\d)\D*$")
Meaning = tuple[
    str, int
]  # a month and its number, a half of the day and its first hour, or neither


def stamped_time(text: str) -> datetime | None:
    """A program's stamp, which may end in a zone. None unless it is plain, and the zone known."""
    from dateutil import parser, tz

    text = " ".join(text.split())
    if not re.match(r"[0-9]{4}-|.*[A-Za-z]{3}.*[0-9]{4}", text) or len(text) > MAX_LENGTH:
        return None
    match = re.fullmatch(r"(.*[0-9]) ((?![AaPp][Mm]$)[A-Z][A-Za-z_/]+)", text)
    zone = tz.gettz(match[2]) if match else None
    try:
        when = parser.parse(match[1] if match else text)
    except (ValueError, OverflowError):
        return None
    return when if not match else when.replace(tzinfo=zone) if zone else None


@lru_cache(maxsize=4096)
def spelt_time(text: str) -> datetime | None:
    """A date and then a time of day, as an LMS shows them. None if they can be read in two ways."""
    text = any_case(text)
    if len(text) > MAX_LENGTH or not re.search(r"\d{4}", text):
        return None
    words = {word.replace(".", "") for word in _WORD.findall(text)} - {""}
    readings = set()
    for language in LANGUAGES.split():
        vocabulary = _vocabulary(language)
        if words <= vocabulary.keys():
            readings.add(_read(text, {vocabulary[word] for word in words}))
            if language == "en":  # no other language has these words for other months
                break
    readings.discard(None)
    return readings.pop() if len(readings) == 1 else None


def _read(text: str, meanings: set[Meaning]) -> datetime | None:
    months = [number for kind, number in meanings if kind == "month"]
    halves = [hour for kind, hour in meanings if kind == "half"]
    numbers = list(re.finditer(r"\d+", text))
    count = 2 if months else 3
    if len(months) > 1 or len(halves) > 1 or len(numbers) <= count:
        return None
    date = [int(number[0]) for number in numbers[:count]]
    clock = _CLOCK.search(text[numbers[count].start() :])
    if months:
        date = [max(date), months[0], min(date)]
    elif date[0] < 1000:  # the year comes last, and only a day past the 12th tells the order
        if date[0] != date[1] and max(date[:2]) <= 12:
            return None
        date = [date[2], min(date[:2]), max(date[:2])]
    if not clock or date[0] < 1000:
        return None
    hour, minute = int(clock[1] or clock[3]), int(clock[2] or clock[4])
    with suppress(ValueError, OverflowError):
        return datetime(
            date[0], date[1], date[2], hour % 12 + halves[0] if halves else hour, minute
        )
    return None


@cache
def _vocabulary(language: str) -> dict[str, Meaning]:
    from babel import Locale

    locale, found = Locale.parse(language), {"h": ("", 0), "t": ("", 0), "uhr": ("", 0)}

    def learn(text: str, meaning: Meaning) -> None:
        for word in _WORD.findall(any_case(text)):
            found[word.replace(".", "")] = meaning if not re.search(r"\d", text) else ("", 0)

    for style in ("full", "long"):
        for pattern in (locale.date_formats[style].format, locale.datetime_formats[style]):
            learn(re.sub(r"%\(\w+\)s|\{\d\}|'", " ", pattern), ("", 0))
    forms = list(product(("format", "stand-alone"), ("abbreviated", "wide")))
    for context, width in forms:
        for name in (
            *locale.days[context][width].values(),
            *locale.months[context][width].values(),
        ):
            learn(name, ("", 0))
    for context, width in forms:
        for number, name in locale.months[context][width].items():
            learn(name.split()[-1], ("month", number))  # the last word, as of "de febrer"
    for half, hour in (("am", 0), ("pm", 12)):
        first, *rest = locale.day_periods["format"]["abbreviated"][half].split()
        learn(" ".join(rest), ("", 0))  # the m of "p. m."
        learn(f"{half} {first}", ("half", hour))
    return found
