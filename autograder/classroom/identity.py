"""Says whose a submission is: by a whole id, or else a whole name, or else a group's name."""

import re
import unicodedata
from collections import defaultdict
from collections.abc import Callable, Iterable
from typing import NamedTuple

from ..intake.spelling import any_case, any_spacing
from ..intake.submissions import Download, Submission
from ..intake.tables import label
from ..platforms.lms.gradebooks import Gradebook, Person
from ..platforms.lms.groups import Groups, in_column

_NOT_IN_MOODLES_FILE_NAMES = re.compile(r"""[&<>"`|':\\/]""")


class Owners(NamedTuple):
    """One person, a group's members, or all the people whom it could be."""

    people: list[Person]
    group: str = ""
    remark: str = ""  # for the instructor


class Identities:
    def __init__(self, download: Download, book: Gradebook, groups: Groups | None) -> None:
        self._layout, self._book = download.layout, book
        self._by_id = self._index(lambda person: [any_case(person.lms_id)])
        self._by_key = self._index(lambda person: map(any_case, person.keys))
        title = book.shape.titles[book.column]
        self._by_blackboard_name = self._index(lambda person: [_after(title, person.lms_id)])
        self._by_typed_name = self._index(lambda person: map(any_spacing, _any_order(person)))
        self._by_likeness = self._index(_likenesses)
        self._by_shown_name = self._names_as_shown_in(download)
        self._has_known_ids = any(map(self._by_keys, download.submissions))
        self.groups = groups or self._groups_named_in(download)
        self._group_of = {each: name for name, people in self.groups.items() for each in people}
        self._group_names = defaultdict(list)
        for name in self.groups:
            self._group_names[self._spelt(name)].append(name)

    def owners(self, submission: Submission) -> Owners:
        if submission.lms_id and self._layout == self._book.shape.lms:
            people = self._by_id.get(any_case(submission.lms_id), [])  # a namesake is another
            if self._layout == "canvas":
                return self._on_canvas(submission, people)
            if self._layout == "moodle":
                return self._on_moodle(submission, people)
        else:
            people = self._by_keys(submission) or self._by_name(submission)
        if people:
            return Owners(people)
        # Blackboard's downloads are of groups or of students, never of both.
        is_a_students = self._layout == "blackboard" and (submission.name or self._has_known_ids)
        return self._nobody(submission) if is_a_students else self._as_a_group(submission)

    def is_named_after(self, submission: Submission, person: Person) -> bool:
        """As Canvas spells a name, which is in letters and digits alone."""
        return label(submission.name) in map(label, _any_order(person))

    def _on_canvas(self, submission: Submission, people: list[Person]) -> Owners:
        """A group's file has the id of one member, and the group's name in place of theirs."""
        group = self._group_of.get(people[0]) if len(people) == 1 else None
        if group is None or self.is_named_after(submission, people[0]):
            return Owners(people)
        if label(submission.name) == label(group):
            return Owners(self.groups[group], group)
        remark = f"Named after neither {people[0].name} nor their group, {group}. Only they got it."
        return Owners(people, remark=remark)

    def _on_moodle(self, submission: Submission, people: list[Person]) -> Owners:
        """Moodle numbers groups and participants apart, so a number alone may be either's."""
        name = _unaccented(submission.name)
        own = [person for person in people if self._may_be_called(name, person)]
        if self._spelt(submission.name) not in self._group_names:
            if people and not own:
                return Owners([], remark=f"In the worksheet, that number is {people[0].name}'s.")
            return Owners(own)
        if any(name in map(_unaccented, _any_order(person)) for person in own):
            return Owners([], remark=f"Matches both a student and a group, {submission.name}.")
        return self._as_a_group(submission)

    def _may_be_called(self, name: str, person: Person) -> bool:
        """A group or a username may come first, and anonymous marking has one word for all."""
        if not person.name and not self.groups:
            return True
        anonymous = re.sub("[0-9]", "", person.row[self._book.shape.own_id or 0])
        endings = filter(None, map(_unaccented, [anonymous, *_any_order(person)]))
        return any(re.search(rf"(^|[ -]){re.escape(ending)}$", name) for ending in endings)

    def _by_keys(self, submission: Submission) -> list[Person]:
        whole = _after("", submission.keys[0]) if submission.keys else ""
        if self._layout == "blackboard" and whole in self._by_blackboard_name:
            return self._by_blackboard_name[whole]
        found = (
            person for key in submission.keys for person in self._by_key.get(any_case(key), ())
        )
        return [each for each in dict.fromkeys(found) if not self._is_chance(submission, each)]

    def _is_chance(self, submission: Submission, person: Person) -> bool:
        """A student number from another system may happen to be somebody's id in Canvas."""
        if self._book.shape.lms != "canvas" or not submission.name:
            return False
        others = map(any_case, person.keys[1:])  # the first is Canvas's own
        by_its_own_id = set(others).isdisjoint(map(any_case, submission.keys))
        return by_its_own_id and not self.is_named_after(submission, person)

    def _by_name(self, submission: Submission) -> list[Person]:
        if not submission.name or self._layout == "canvas":
            return self._by_typed_name.get(any_spacing(_called(submission)), [])
        if submission.keys and self._has_known_ids:  # then an unknown id is somebody else's
            return []
        people = self._by_shown_name.get(_words(submission.name), [])
        if any("@" in key for key in submission.keys):
            return [person for person in people if not any("@" in key for key in person.keys)]
        return people

    def _as_a_group(self, submission: Submission) -> Owners:
        called = _called(submission)
        names = self._group_names.get(self._spelt(called), [])
        if len(names) > 1 and called in names and self._layout != "moodle":
            names = [called]
        if len(names) == 1:
            return Owners(self.groups[names[0]], names[0])
        if names:
            return Owners([], remark=f"Matches several groups: {', '.join(names)}.")
        return self._nobody(submission)

    def _nobody(self, submission: Submission) -> Owners:
        texts = (submission.name, *submission.keys)
        alike = (each for text in texts for each in self._by_likeness.get(_likeness(text), ()))
        similar = ", ".join(
            f"{each.name} ({each.lms_id})" for each in list(dict.fromkeys(alike))[:3]
        )
        return Owners(
            [], remark=similar and f"Matches no student exactly. It is close to {similar}."
        )

    def _spelt(self, group: str) -> str:
        if self._layout == "moodle":
            return _NOT_IN_MOODLES_FILE_NAMES.sub("", group.replace("_", " ")).strip()
        return group if self._layout == "blackboard" else any_spacing(group)

    def _groups_named_in(self, download: Download) -> Groups:
        """Of the columns that may hold a translated worksheet's groups, the one that does."""
        candidates = [in_column(self._book, column) for column in self._book.shape.groups]
        if len(candidates) == 1 and self._book.shape.lms != "moodle":
            return candidates[0]
        called = {self._spelt(_called(submission)) for submission in download.submissions}
        counts = [len(called.intersection(map(self._spelt, groups))) for groups in candidates]
        return candidates[counts.index(max(counts))] if any(counts) else {}

    def _names_as_shown_in(self, download: Download) -> dict[str, list[Person]]:
        """A site shows every name in the same order, so Li Wei is never taken for Wei Li."""
        given_first = self._index(lambda person: [_words(" ".join(person.parts))])
        surname_first = self._index(lambda person: [_words(" ".join(person.parts[::-1]))])
        names = [_words(submission.name) for submission in download.submissions]
        return max(given_first, surname_first, key=lambda known: sum(n in known for n in names))

    def _index(self, keys_of: Callable[[Person], Iterable[str]]) -> dict[str, list[Person]]:
        found = defaultdict(list)
        for person in self._book.people:
            for key in filter(None, set(keys_of(person))):
                found[key].append(person)
        return dict(found)


def _called(submission: Submission) -> str:
    return submission.name or "".join(submission.keys[-1:])


def _words(name: str) -> str:
    """A comma says that the surname comes first."""
    return " ".join(any_case(" ".join(reversed(name.split(",", 1)))).replace("_", " ").split())


def _any_order(person: Person) -> list[str]:
    words = " ".join(person.parts).split()
    if len(person.parts) == 2:
        given, surname = (part.strip() for part in person.parts)
        return [f"{given} {surname}", f"{surname} {given}", f"{surname}, {given}"]
    return [" ".join(words[i:] + words[:i]) for i in range(len(words))]


def _after(title: str, username: str) -> str:
    """As a Blackboard file's name begins. A file's title has lost the difference of _ and space."""
    return any_case(f"{title}_{username}" if title else username).replace(" ", "_")


def _unaccented(name: str) -> str:
    """Only ever to confirm an id: an archive may have lost accents, and Moodle some signs."""
    plain = re.sub("[\u0300-\u036f]", "", unicodedata.normalize("NFD", any_case(name)))
    return " ".join(_NOT_IN_MOODLES_FILE_NAMES.sub("", plain).replace("_", " ").split())


def _likeness(text: str) -> str:
    """Only ever to suggest somebody: without accents, signs, a mail server or leading zeros."""
    return label(_unaccented(text.partition("@")[0])).lstrip("0")


def _likenesses(person: Person) -> Iterable[str]:
    return map(_likeness, [*person.keys, *_any_order(person)])
