"""Keeps one submission answering. A step that hangs or crashes is dropped, and a new child carries on."""

import re
import time
from collections import Counter
from collections.abc import Callable
from dataclasses import dataclass, field

from .. import wire
from ..sandbox.notebook import MAX_NAMES, MAX_NOTES, Program
from .limits import Limits
from .watch import Child, Lost, Watch

REPEAT_FACTOR = 8  # after a function, or a third statement, times out, the rest get this fraction of the limit
NOTEBOOK_FACTOR = 8  # a whole notebook may take this many statement limits
SUBMISSION_FACTOR = 30  # and a whole submission this many
MAX_LOST_STATEMENTS = 12
SMALL_REPLY = 32 << 10

_WHY = {
    "timeout": "This took too long, and was left out.",
    "memory": "This used too much memory, disk space or threads, and was left out.",
    "crashed": "This made Python itself stop, and was left out.",
}


@dataclass
class Note:
    """A statement of the notebook that did not run to its end."""

    problem: str
    where: str
    exercise: str = ""  # the one that it would have defined


@dataclass
class Loaded:
    """What running the notebook showed. It is all read before any check runs."""

    notes: list[Note] = field(default_factory=list)
    names: list[str] = field(default_factory=list)
    excerpts: dict[str, str] = field(default_factory=dict)


class Session:
    def __init__(
        self, start: Callable[[bool], Child], program: Program, limits: Limits, plotting: bool = False
    ) -> None:
        self._plotting = plotting
        self._start, self._program, self._limits = start, program, limits
        self._watch: Watch | None = None
        self._seconds_left = SUBMISSION_FACTOR * limits.statement_seconds
        self._deadline = time.monotonic() + limits.wall_seconds
        self.room_for_replies = wire.MAX_BYTES
        self._timeouts: Counter[str] = Counter()
        self._crashed_once: set[object] = set()

    def load(self) -> Loaded:
        lost: list[Note] = []
        while len(lost) < 2 * MAX_LOST_STATEMENTS and self._seconds_left > 0 and time.monotonic() < self._deadline:
            watch = self._watch = Watch(self._start(self._plotting), self._limits.memory_mb, self._deadline)
            watch.child.send(wire.encode(list(self._program)) + b"\n")
            budget = min(self._seconds_left, NOTEBOOK_FACTOR * self._limits.statement_seconds)
            step = b""
            try:
                while (line := watch.read(self._limit(""), budget)).startswith(wire.STEP):
                    step = line[1:100]
                loaded = _read_report(line)
            except Lost as stop:
                if self._holds_against(step, stop.args[0], ""):
                    place = step.decode(errors="replace")
                    lost.append(Note(_WHY.get(stop.args[0], _WHY["crashed"]), self._quote(place)))
                    bare = len(lost) >= MAX_LOST_STATEMENTS or watch.spent > budget
                    self._program = self._program._replace(
                        skip=[*self._program.skip, place], definitions_only=bare or self._program.definitions_only
                    )
            else:
                loaded.notes += lost
                return loaded
        self._seconds_left = 0
        return Loaded(lost)

    def ask(self, groups: list[list[bytes]]) -> list[list[bytes]]:
        replies: list[list[bytes]] = [[] for _ in groups]
        while waiting := [i for i, group in enumerate(groups) if len(replies[i]) < len(group)]:
            if not self._watch:
                self.load()
            if not self._watch:
                return [_fill(done, group, "timeout") for done, group in zip(replies, groups, strict=True)]
            self._watch.child.send(b"\t".join(request for i in waiting for request in groups[i]) + b"\n")
            for i in waiting:
                subject = wire.decode_request(groups[i][0]).name if self._timeouts else "any call"
                try:
                    replies[i] = [
                        self._bounded(self._watch.read(self._limit(subject), self._seconds_left)) for _ in groups[i]
                    ]
                except Lost as stop:
                    subject = wire.decode_request(groups[i][0]).name
                    if self._holds_against(tuple(groups[i]), stop.args[0], subject):
                        replies[i] = _fill([], groups[i], stop.args[0])
                    break
        return replies

    def close(self) -> None:
        if self._watch:
            self._watch.child.stop()
            self._seconds_left -= max(self._watch.spent, 0.1)  # so that even instant crashes come to an end
            self._watch = None

    def _bounded(self, reply: bytes) -> bytes:
        """Decoded, a reply can take twenty times its size, and the judge keeps them all."""
        if len(reply) > SMALL_REPLY:
            self.room_for_replies -= len(reply)
            if self.room_for_replies < 0:
                return wire.encode_record(wire.Outcome("returned", wire.Opaque("a value far larger than expected")))
        return reply

    def _limit(self, subject: str) -> float:
        """For a statement ("") or a call of an exercise."""
        seconds, patience = (self._limits.call_seconds, 1) if subject else (self._limits.statement_seconds, 3)
        return seconds / REPEAT_FACTOR if self._timeouts[subject] >= patience else seconds

    def _holds_against(self, step: object, kind: str, subject: str) -> bool:
        """A crash counts only the second time: something outside may have killed the child."""
        self.close()
        if kind == "plotting" and not self._plotting:
            self._plotting = True
            return False
        if kind == "timeout":
            self._timeouts[subject] += 1
        if kind != "crashed" or step in self._crashed_once:
            return True
        self._crashed_once.add(step)
        return False

    def _quote(self, step: str) -> str:
        label, line = match.groups() if (match := re.fullmatch(r"(.*):([0-9]{1,7}):\d+", step)) else ("", "0")
        lines = self._program.own_cells().get(label, "").split("\n")
        return f"{label}, line {line}: {lines[int(line) - 1].strip()[:200]}" if 0 < int(line) <= len(lines) else label


def _fill(replies: list[bytes], requests: list[bytes], kind: str) -> list[bytes]:
    return replies + [wire.encode_record(wire.Outcome(kind))] * (len(requests) - len(replies))


def _read_report(line: bytes) -> Loaded:
    try:
        report = wire.decode(line)
        notes = [[str(text)[:1600] for text in note] for note in report["notes"][:MAX_NOTES]]
        return Loaded(
            [Note(problem, where, exercise) for exercise, problem, where in notes],
            [str(name)[:80] for name in report["names"][:MAX_NAMES]],
            {str(name): str(text)[:2000] for name, text in report["excerpts"].items()},
        )
    except (ValueError, TypeError, LookupError, AttributeError):
        raise Lost("crashed") from None
