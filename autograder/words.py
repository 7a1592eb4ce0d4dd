"""Spelling of numbers in sentences."""


def counted(number: int, noun: str) -> str:
    return f"1 {noun}" if number == 1 else f"{number} {noun}s"


def points(value: float) -> str:
    return f"{value:.10g}"
