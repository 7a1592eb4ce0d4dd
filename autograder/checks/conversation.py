"""One check's calls to one submission, each paired with the same call to the reference."""

from dataclasses import dataclass, field
from functools import partial

from ..assignment.model import Exercise
from ..runners.runner import Runner
from ..sandbox import messages
from ..sandbox.messages import Request
from ..values.adapters import Tolerance
from .call import Call, refuse_unsupported
from .key import Rehearsal


@dataclass
class Conversation:
    check: str
    student: Runner
    reference: Runner | None  # None in a rehearsal, where the reference is the student
    usual: Rehearsal
    usual_replies: list[bytes]  # the student's, if the usual requests have been made already
    failed: set[str]  # the exercises that have failed a check so far
    calls: list[Call] = field(default_factory=list)
    remark: str = ""
    thought_sound: set[str] = field(default_factory=set)  # it asked, and they had not failed
    _about_objects: list[bytes] = field(default_factory=list)
    _on_script: bool = True
    _objects_rebuilt: bool = False

    def call(self, exercise: Exercise, tolerance: Tolerance, asked: Request) -> Call:
        request, step = messages.encode(asked), len(self.calls)
        refuse_unsupported(request, "an argument")
        self._on_script = self._on_script and self.usual.requests[step : step + 1] == [request]
        # An object has a history, so another runner must be taken through that first.
        script = [*self._about_objects, request]
        if asked.about:
            self._about_objects.append(request)
        reply = self._student_reply(step, script)
        call = Call(exercise, tolerance, request, reply, lambda: reply)
        if self._on_script and self.usual.replies:
            expected = self.usual.replies[step]
            call.ask_reference, call.is_usual = lambda: expected, reply == expected
        elif self.reference:
            call.ask_reference = partial(_last_reply, self.reference, script)
        self.calls.append(call)
        return call

    def has_failed(self, exercise: str) -> bool:
        if exercise not in self.failed:
            self.thought_sound.add(exercise)
        return exercise in self.failed

    def _student_reply(self, step: int, script: list[bytes]) -> bytes:
        if self._on_script and self.usual_replies:
            return self.usual_replies[step]
        # The usual requests took the student's objects further than this check has come.
        rebuild = self.usual_replies and not self._objects_rebuilt
        self._objects_rebuilt = True
        return _last_reply(self.student, script if rebuild else script[-1:])


def _last_reply(runner: Runner, script: list[bytes]) -> bytes:
    return runner.ask([script])[0][-1]
