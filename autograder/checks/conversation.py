"""One check's calls to one submission, each paired with the same call to the reference."""

import zlib
from dataclasses import dataclass, field
from functools import cached_property, partial

from ..assignment.model import Assignment, Exercise
from ..runners.runner import Runner
from ..sandbox import messages
from ..sandbox.messages import CallBack, Request
from ..values.adapter import Tolerance
from . import callbacks
from .call import Call, refuse_unsupported
from .key import Rehearsal


@dataclass
class Conversation:
    assignment: Assignment
    check: str
    student: Runner
    reference: Runner | None  # None in a rehearsal, where the reference is the student
    usual: Rehearsal
    usual_replies: list[bytes]  # the student's, if the usual requests have been made already
    failed: set[str]  # the exercises that have failed a check so far
    calls: list[Call] = field(default_factory=list)
    steps_on_script: int = 0
    remark: str = ""
    thought_sound: set[str] = field(default_factory=set)  # it asked, and they had not failed
    functions: callbacks.Functions = field(default_factory=dict)
    _twins: callbacks.Functions = field(default_factory=dict)
    _rebuilt: bool = False

    @property
    def label(self) -> str:
        """Of the next request. The child keeps objects under it, and never learns the check."""
        return f"{self._short_name}#{len(self.calls)}"

    def call(self, exercise: Exercise, tolerance: Tolerance, asked: Request) -> Call:
        step, seed = len(self.calls), self.assignment.seed
        asked = asked._replace(label=self.label, seed=None if seed is None else seed + step)
        request = messages.encode(asked)
        refuse_unsupported(request, "an argument")
        is_usual = self.steps_on_script == step and self.usual.requests[step : step + 1] == [
            request
        ]
        self.steps_on_script += is_usual
        # An object or a file has a history, so another runner must be taken through that first.
        script = [*(call.request for call in self.calls), request] if asked.follows else [request]
        for key in self.functions.keys() - self._twins.keys():
            self._twins[key] = callbacks.twin(self.functions[key])
        reply = self._student_reply(step, script, is_usual)
        call = Call(exercise, tolerance, self.assignment.libraries, request, reply, lambda: reply)
        if is_usual and self.usual.replies:
            expected = self.usual.replies[step]
            call.ask_reference, call.is_usual = lambda: expected, reply == expected
        elif self.reference:
            call.ask_reference = partial(self._reference_reply, self.reference, script)
        self.calls.append(call)
        return call

    def has_failed(self, exercise: str) -> bool:
        if exercise not in self.failed:
            self.thought_sound.add(exercise)
        return exercise in self.failed

    @cached_property
    def _short_name(self) -> str:
        return f"{zlib.crc32(self.check.encode()):x}"

    def _student_reply(self, step: int, script: list[bytes], is_usual: bool) -> bytes:
        if is_usual and self.usual_replies:
            return self.usual_replies[step]
        # The usual requests took the student's objects further than this check has come.
        rebuild = self.usual_replies and not self._rebuilt and len(script) > 1
        self._rebuilt = self._rebuilt or bool(rebuild)
        sent = script if rebuild else script[-1:]
        return self.student.ask([sent], self._answering_with(self.functions))[0][-1]

    def _reference_reply(self, reference: Runner, script: list[bytes]) -> bytes:
        fresh = {key: callbacks.twin(function) for key, function in self._twins.items()}
        return reference.ask([script], self._answering_with(fresh))[0][-1]

    def _answering_with(self, functions: callbacks.Functions) -> CallBack | None:
        return (
            partial(callbacks.answer, functions, self.assignment.libraries) if functions else None
        )
