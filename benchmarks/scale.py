"""`make bench-scale`: ten times the class, and one core against two."""

import os
import shutil
import tempfile
import time
from pathlib import Path

from playwright.sync_api import sync_playwright

from autograder.assignment.source import load

from .common import FORWARD_PASS, peak_megabytes, seconds, write_class


def main(work):
    def grade(size, out):
        return "autograder", "grade", FORWARD_PASS, work / str(size), "--out", work / out

    for size in (1000, 10_000):
        write_class(load(FORWARD_PASS), work / str(size), size, seed=size)
    first, second = sorted(os.sched_getaffinity(0))[:2]
    os.sched_setaffinity(0, [first, second])
    one = seconds("taskset", "-c", first, *grade(1000, "one"))
    two = seconds(*grade(1000, "two"))
    print(f"1,000: {one:.1f} s on one core, {two:.1f} s on two: {one / two:.2f} times as fast")
    began = time.perf_counter()
    peak = peak_megabytes(*grade(10_000, "watched"), every=0.25)
    large = time.perf_counter() - began
    print(f"10,000: {large:.1f} s, {large / two:.1f} times as long as 1,000; peak {peak:.0f} MB")
    print(f"10,000, unchanged: {seconds(*grade(10_000, 'watched')):.1f} s")
    with sync_playwright() as playwright:
        page = playwright.chromium.launch(executable_path=shutil.which("chromium")).new_page()
        began = time.perf_counter()
        page.goto((work / "watched" / "report.html").as_uri())
        opened = time.perf_counter()
        page.locator("#students").get_by_role("button", name="Score").click()
        page.locator("#students").get_by_label("Search").fill("s09999")
        assert page.locator("#students tbody tr").count() == 1
        searching = time.perf_counter() - opened
        print(f"its report opens in {opened - began:.2f} s; sort and search: {searching:.2f} s")


if __name__ == "__main__":
    with tempfile.TemporaryDirectory() as scratch:
        main(Path(scratch))
