"""When two spellings are the same name. Punctuation always counts."""

import re
import unicodedata


def any_case(text: str) -> str:
    """For an id: letter case, and how accents are typed, do not matter."""
    return unicodedata.normalize("NFKC", text).casefold().strip()


def any_spacing(text: str) -> str:
    """For a name or a title: spaces and underscores do not matter either, but 1 1 is not 11."""
    spaced = re.sub(r"[\s_]+", " ", any_case(text))
    return re.sub(r"(?<!\d) | (?!\d)", "", spaced)
