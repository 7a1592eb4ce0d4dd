"""Answers requests from a namespace: a child's, or that of a student's live kernel."""

import importlib
import inspect
import io
import warnings
from collections.abc import Iterator
from contextlib import contextmanager, redirect_stderr, redirect_stdout
from typing import Any

from numpy import errstate

from ..values import wire
from ..values.adapters import MAX_BYTES, Named, Opaque
from . import messages, stubs, tracebacks
from .figures import drawn_by
from .messages import Outcome, Request
from .patching import faults_unsilenced
from .repairs import Absent


class Discard(io.TextIOWrapper):
    """Swallows output, and remembers whether there was any."""

    class _Sink(io.RawIOBase):
        name, used = "<discarded>", False

        def writable(self) -> bool:
            return True

        def write(self, data: Any) -> int:
            self.used = True
            return len(data)

    def __init__(self) -> None:
        self.sink = self._Sink()
        super().__init__(self.sink, "utf-8", "replace", write_through=True)

    def close(self) -> None:
        """A closed stream would make every later print an error."""


class Answerer:
    def __init__(
        self,
        namespace: dict[str, Any],
        stub_sources: dict[str, str],
        locate: tracebacks.Locate = tracebacks.by_line_alone,
    ) -> None:
        self._namespace, self._exercises, self._locate = namespace, list(stub_sources), locate
        self._known_stubs = stubs.known_stubs(*stub_sources.values())
        self._objects: dict[str, object] = {}
        self._output = Discard()

    @contextmanager
    def answering(self) -> Iterator[None]:
        """Calls are made inside this, so that no setting of the notebook's hides what they do."""
        with (
            warnings.catch_warnings(),
            faults_unsilenced(self._namespace),
            redirect_stdout(self._output),
            redirect_stderr(self._output),
        ):
            warnings.simplefilter("ignore")
            yield

    def answer(self, line: bytes) -> bytes:
        """An interrupt or a lack of memory is for the caller to deal with."""
        outcome = self._outcome(line)
        try:
            reply = messages.encode(outcome)
        except Exception:
            problem = "a value that is nested too deeply or cannot be read"
        else:
            if len(reply) <= MAX_BYTES:
                return reply
            problem = "a value far larger than expected"
        return messages.encode(outcome._replace(value=Opaque(problem)))

    def _outcome(self, line: bytes) -> Outcome:
        request = messages.read_request(line)
        target = self._namespace.get(request.name, Absent(request.name))
        if isinstance(target, Absent):
            return Outcome("undefined")
        if stubs.is_stub(target, self._known_stubs):
            return Outcome("unstarted")
        faults: list[str] = []
        self._output.sink.used = False
        try:
            args = [self._resolve(value) for value in request.args]
            kwargs = {key: self._resolve(value) for key, value in request.kwargs.items()}
            # Recorded, not raised, so that an overflow costs only the check that is about it.
            with errstate(all="call", under="ignore", call=lambda fault, _: faults.append(fault)):
                value = self._act(request, target, args, kwargs)
        except (MemoryError, KeyboardInterrupt):
            raise
        except BaseException as error:
            where = tracebacks.own_lines(error, self._namespace, self._locate)
            return Outcome("raised", tracebacks.classes(error), tracebacks.summary(error), where)
        return Outcome(
            "returned",
            value,
            changed=_first_changed(request, line),
            warning=faults[0] if faults else "",
            printed=value is None and self._output.sink.used,
        )

    def _act(self, request: Request, target: Any, args: list[Any], kwargs: dict[str, Any]) -> Any:
        handle, attribute, _ = request.about or ("", "", 0)
        if request.action == "make":
            self._objects[handle] = target(*args, **kwargs)
            return None
        if request.action == "set":
            return setattr(self._objects[handle], attribute, *args)
        if handle:
            target = getattr(self._objects[handle], attribute)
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
            for name in self._exercises
            if parameter.default is self._namespace.get(name, ...)
        }

    def _resolve(self, value: Any) -> Any:
        if not isinstance(value, Named):
            return value
        if value.name in self._objects:
            return self._objects[value.name]
        module, _, name = value.name.rpartition(".")
        if module:
            return getattr(importlib.import_module(module), name)
        return self._namespace.get(name)


def _first_changed(request: Request, line: bytes) -> str:
    """The line that a request came in is a copy of its arguments, as they were before the call."""
    if _spelling(list(request)) == line:
        return ""
    before, after = (
        {str(position): value for position, value in enumerate(each.args)} | each.kwargs
        for each in (messages.read_request(line), request)
    )
    return next((key for key in before if _spelling(before[key]) != _spelling(after[key])), "")


def _spelling(value: Any) -> bytes:
    try:
        return wire.encode(value)
    except Exception:
        return b""
