"""Runs an assignment's checks on one submission."""

from collections.abc import Callable, Collection
from contextlib import nullcontext
from dataclasses import dataclass, field

from .. import wire
from ..errors import Failure
from ..files import working_in
from .assignment import Assignment, Check
from .call import Call
from .proxy import CheckRun, Proxy

# Requests, in a group for each check, to their replies. A hang or crash ends only its own group.
Ask = Callable[[list[list[bytes]]], list[list[bytes]]]


@dataclass
class Verdict:
    check: Check
    failure: Failure | None
    replies: list[bytes]  # to the check's usual requests; empty if it was not asked those
    calls: list[Call] = field(default_factory=list)
    remark: str = ""


def mark(assignment: Assignment, ask: Ask, exercises: Collection[str] = ()) -> list[Verdict]:
    """Every public check runs before a hidden input is sent, so no public output can carry one."""
    verdicts: list[Verdict] = []
    failed: set[str] = set()
    for public in (True, False):
        for exercise in exercises or assignment.exercises:
            checks = [check for check in assignment.checks_for(exercise) if check.public == public]
            # A check that leans on a failed exercise may ask something else than it asked the reference.
            usual = [check for check in checks if check.requests and failed.isdisjoint(check.needs[1:])]
            answered = ask([check.requests for check in usual]) if usual else []
            replies = {check.name: group for check, group in zip(usual, answered, strict=True)}
            for check in checks:
                if (
                    check.replies and replies.get(check.name) == check.replies
                ):  # the reference's own answers, bit for bit
                    verdicts.append(Verdict(check, None, check.replies))
                else:
                    verdicts.append(run_check(assignment, check, ask, failed, replies.get(check.name, [])))
                if verdicts[-1].failure:
                    failed.add(exercise)
    return verdicts


def run_check(assignment: Assignment, check: Check, ask: Ask, failed: set[str], replies: list[bytes]) -> Verdict:
    on_script = True

    def reply_to(request: bytes) -> bytes:
        nonlocal on_script
        position = len(run.calls)
        if on_script and position < len(replies) and request == check.requests[position]:
            return replies[position]
        # The usual requests have all been made already, so any object is rebuilt to where this check stands.
        history = [call.request for call in run.calls if on_script and replies and call.asked.about]
        on_script = on_script and not history and not wire.decode_request(request).about
        return ask([[*history, request]])[0][-1]

    run = CheckRun(assignment, check.name, reply_to, failed)
    failure = None
    try:
        with working_in(assignment.data.parent) if assignment.data else nullcontext():
            check.function(*(Proxy(run, assignment.exercises[name], assignment.tolerance) for name in check.needs))
    except Failure as caught:
        failure = caught
    except Exception as error:
        # The check runs cleanly on the reference, so it was the student's result that tripped it.
        last = run.calls[-1] if run.calls else None
        if isinstance(error, AssertionError):
            failure = Failure("claim", str(error)[:600] or "The result does not have this property.", last)
        else:
            problem = f"The result is not of the kind described ({type(error).__name__}: {error!s:.200})."
            failure = Failure("unusable", problem, last)
        failure.__cause__ = error
    return Verdict(check, failure, replies, run.calls, run.remark)


def run_on_reference(assignment: Assignment, check: Check, reference: Callable[[bytes], bytes]) -> Verdict:
    return run_check(assignment, check, lambda groups: [[reference(groups[0][0])]], set(), [])
