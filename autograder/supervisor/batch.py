"""Spreads a class over every core, and outlives the death of any worker or fork server."""

import gc
import multiprocessing
import os
import signal
import threading
from collections.abc import Callable, Generator, Iterator, Sequence
from concurrent.futures import ProcessPoolExecutor, as_completed
from concurrent.futures.process import BrokenProcessPool
from contextlib import closing, suppress
from multiprocessing.connection import wait
from typing import Any, TypeVar

from .watch import Launcher, SandboxLost

Item = TypeVar("Item")
Done = TypeVar("Done")
MAX_ROUNDS_WITHOUT_PROGRESS = 2

_work: Callable[[Any], Any]


def cores() -> int:
    return len(os.sched_getaffinity(0)) if hasattr(os, "sched_getaffinity") else os.cpu_count() or 1


def run_all(
    items: Sequence[Item],
    work: Callable[[Launcher, Item], Done],
    open_launcher: Callable[[], Launcher],
    give_up: Callable[[Item], Done],
    jobs: int,
) -> Generator[Done, None, None]:
    """Yield one result for each item, as they finish. With spawned workers, `work` must be picklable."""
    left = dict(enumerate(items))
    stalled = 0
    while left:
        # When the pool keeps breaking, take one item alone, so that the culprit is found.
        chosen = dict(left) if not stalled else dict([next(iter(left.items()))])
        stalled += 1
        with closing(open_launcher()) as launcher, suppress(SandboxLost, BrokenProcessPool):
            for index, done in _round(chosen, work, launcher, jobs):
                del left[index]
                stalled = 0
                yield done
        if stalled > MAX_ROUNDS_WITHOUT_PROGRESS:
            stalled = 0
            yield give_up(left.pop(next(iter(left))))


def _round(
    items: dict[int, Item], work: Callable[[Launcher, Item], Done], launcher: Launcher, jobs: int
) -> Iterator[tuple[int, Done]]:
    pairs = list(items.items())
    size = max(1, min(8, len(pairs) // (jobs * 16)))
    context = multiprocessing.get_context("fork" if launcher.name == "confined" else "spawn")
    seats = context.Value("i") if jobs == cores() <= len(pairs) and launcher.name == "confined" else None
    gc.freeze()  # or each worker's first collection would copy every page
    others = set(multiprocessing.active_children())
    pool = ProcessPoolExecutor(min(jobs, len(pairs)), context, _start_worker, (work, launcher, seats))
    try:
        starts = range(0, len(pairs), size)
        for future in as_completed(pool.submit(_do_chunk, pairs[i : i + size]) for i in starts):
            yield from future.result()
    except BaseException:
        for worker in set(multiprocessing.active_children()) - others:
            worker.kill()
        raise
    finally:
        pool.shutdown(cancel_futures=True)


def _start_worker(work: Callable[[Launcher, Any], Any], launcher: Launcher, seats: Any) -> None:
    global _work
    if seats:
        _settle_on_one_core(seats)
    _work = lambda item: work(launcher, item)  # noqa: E731
    signal.signal(signal.SIGINT, signal.SIG_IGN)
    threading.Thread(target=_die_with_parent, daemon=True).start()


def _settle_on_one_core(seats: Any) -> None:
    """A worker and its children take turns, so they are fastest on one core, without cutting in on each other."""
    with seats.get_lock(), suppress(OSError):
        seats.value += 1
        os.sched_setaffinity(0, [sorted(os.sched_getaffinity(0))[seats.value - 1]])
        os.sched_setscheduler(0, os.SCHED_BATCH, os.sched_param(0))


def _die_with_parent() -> None:
    parent = multiprocessing.parent_process()
    assert parent
    wait([parent.sentinel])
    os._exit(1)


def _do_chunk(pairs: list[tuple[int, Any]]) -> list[tuple[int, Any]]:
    return [(index, _work(item)) for index, item in pairs]
