"""Pieces of messages."""

from collections.abc import Iterator, Sequence
from contextlib import contextmanager

from ...runtime.errors import AimstrideError


def counted(count: int, noun: str) -> str:
    return f"{count} {noun}{'' if count == 1 else 's'}"


def first_few(items: Sequence[str], most: int) -> str:
    """As in: a, b and 3 more."""
    return ", ".join(items[:most]) + (f" and {len(items) - most} more" if len(items) > most else "")


def listed(names: Sequence[str], most: int = 4) -> str:
    """The first few, each in quotes."""
    return first_few([f'"{name}"' for name in names], most)


def printable(text: str) -> str:
    """With spaces for control characters, most of which XML has no way to write."""
    return "".join(letter if letter.isprintable() else " " for letter in text)


def sentence(message: str) -> str:
    return message[:1].upper() + message[1:]


@contextmanager
def prefixed(subject: str) -> Iterator[None]:
    """An error from the block gets this in front of its message."""
    try:
        yield
    except AimstrideError as error:
        raise AimstrideError(f"{subject} {error}") from None
