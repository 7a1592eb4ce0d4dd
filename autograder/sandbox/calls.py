"""Answers the judge's requests from a namespace: a submission's, the reference's or a live kernel's."""

import importlib
import inspect
import io
import warnings
from collections.abc import Callable
from contextlib import redirect_stderr, redirect_stdout
from typing import Any

import numpy as np
from numpy import errstate

from .. import wire
from ..wire import Named, Outcome, Request
from . import stubs, tracebacks
from .figures import drawn_by
from .notebook import Absent
from .patching import faults_unsilenced


class Discard(io.RawIOBase):
    """Swallows output, and remembers whether there was any."""

    used = False

    def writable(self) -> bool:
        return True

    def write(self, data: Any) -> int:
        self.used = True
        return len(data)

    def as_text(self) -> "io.TextIOWrapper[Any]":
        return io.TextIOWrapper(self, encoding="utf-8", errors="replace", write_through=True)


class Answerer:
    def __init__(self, namespace: dict[str, Any], stub_sources: dict[str, str]) -> None:
        self.namespace = namespace
        self.exercises = list(stub_sources)
        self.stub_marks = stubs.fingerprints(*stub_sources.values())
        self.started: set[str] = set()
        self.objects: dict[str, object] = {}
        self.output = Discard()
        self.text_output = self.output.as_text()

    def answer_each(self, requests: list[bytes], send: Callable[[bytes], object]) -> None:
        with (
            warnings.catch_warnings(),
            faults_unsilenced(self.namespace),
            redirect_stdout(self.text_output),
            redirect_stderr(self.text_output),
        ):
            warnings.simplefilter("ignore")
            for request in requests:
                send(_sendable(self._outcome(wire.decode_request(request))))

    def _outcome(self, request: Request) -> Outcome:
        target = self.namespace.get(request.name, Absent(request.name))
        if isinstance(target, Absent):
            return Outcome("undefined")
        if request.name not in self.started and stubs.is_stub(target, self.stub_marks):
            return Outcome("unstarted")
        self.started.add(request.name)
        faults: list[str] = []
        self.output.used = False
        arguments = {**{str(i): value for i, value in enumerate(request.args)}, **request.kwargs}
        before = {key: _snapshot(value) for key, value in arguments.items()}
        try:
            args = [self._resolve(value) for value in request.args]
            kwargs = {key: self._resolve(value) for key, value in request.kwargs.items()}
            # Recorded, not raised, so that an overflow costs only the check that is about overflow.
            with errstate(all="call", under="ignore", call=lambda fault, _: faults.append(fault)):
                value = self._act(request, target, args, kwargs)
        except (MemoryError, KeyboardInterrupt):
            raise
        except BaseException as error:
            kinds = [kind.__name__ for kind in type(error).__mro__]
            return Outcome("raised", kinds, tracebacks.summary(error), tracebacks.own_lines(error, self.namespace))
        changed = next((key for key, argument in arguments.items() if _snapshot(argument) != before[key]), "")
        printed = value is None and self.output.used
        return Outcome("returned", value, "", "", changed, faults[0] if faults else "", printed)

    def _act(self, request: Request, target: Any, args: list[Any], kwargs: dict[str, Any]) -> Any:
        handle, attribute, _ = request.about or ("", "", 0)
        if request.action == "make":
            self.objects[handle] = target(*args, **kwargs)
            return None
        if request.action == "set":
            return setattr(self.objects[handle], attribute, *args)
        if handle:
            target = getattr(self.objects[handle], attribute)
        if request.action == "read":
            return target
        if request.action == "defaults":
            return self._defaults(target)
        if request.action == "draw":
            return drawn_by(lambda: target(*args, **kwargs))
        return target(*args, **kwargs)

    def _defaults(self, function: Any) -> dict[str, str]:
        """Which parameters default to one of the submission's own exercises."""
        return {
            parameter.name: name
            for parameter in inspect.signature(function).parameters.values()
            for name in self.exercises
            if parameter.default is self.namespace.get(name, ...)
        }

    def _resolve(self, value: Any) -> Any:
        if not isinstance(value, Named):
            return value
        if value.name in self.objects:
            return self.objects[value.name]
        module, _, name = value.name.rpartition(".")
        return getattr(importlib.import_module(module), name) if module else self.namespace.get(name)


def _snapshot(value: Any) -> Any:
    if isinstance(value, np.ndarray):
        return value.shape, value.tobytes()
    if isinstance(value, (list, tuple)):
        return [_snapshot(item) for item in value]
    return repr(value) if isinstance(value, (dict, set, float)) else value


def _sendable(outcome: Outcome) -> bytes:
    try:
        reply = wire.encode_record(outcome)
    except Exception:
        problem = "a value that is nested too deeply or cannot be read"
    else:
        if len(reply) <= wire.MAX_BYTES:
            return reply
        problem = "a value far larger than expected"
    return wire.encode_record(outcome._replace(value=wire.Opaque(problem)))
