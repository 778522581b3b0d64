"""Saves TOML over a file that people have written in, and keeps their comments."""

import re
from collections.abc import Iterator
from dataclasses import dataclass, field
from pathlib import Path

from ....runtime.formats.files import read_text
from ....runtime.formats.toml_files import STRING_OR_COMMENT
from .files import write_text


@dataclass
class _Entry:
    """A heading or a key, with the comments that go with it."""

    above: list[str] = field(default_factory=list)
    code: list[str] = field(default_factory=list)  # a line each
    beside: list[str] = field(default_factory=list)  # the comment on each line, or ""


def write_keeping_comments(path: Path, text: str) -> None:
    """Each comment stays with its key or heading. One whose key has gone moves to the end of the file."""
    old = list(_entries(read_text(path))) if path.is_file() else []
    places = {name: place for place, (name, _) in enumerate(old) if name}
    lines, kept = [], set()
    for name, entry in _entries(text):
        if (place := places.pop(name, None)) is not None:
            _take_comments(entry, old[place][1])
            kept.add(place)
        lines += [""] * name.startswith("[") + entry.above
        lines += [f"{code}  {comment}".rstrip() for code, comment in zip(entry.code, entry.beside, strict=True)]
    gone = [entry for place, (_, entry) in enumerate(old) if place not in kept]
    if orphans := [comment for entry in gone for comment in (*entry.above, *_with_their_lines(entry))]:
        lines += ["", *orphans]
    write_text(path, "\n".join(lines) + "\n")


def _take_comments(entry: _Entry, old: _Entry) -> None:
    entry.above, entry.beside[0] = old.above, old.beside[0] or entry.beside[0]
    if len(entry.code) == len(old.code):
        entry.beside[1:] = old.beside[1:]
    else:  # rows came or went, so a comment could land on the wrong one
        entry.above += _with_their_lines(old, first=1)


def _with_their_lines(entry: _Entry, first: int = 0) -> list[str]:
    lines = zip(entry.code[first:], entry.beside[first:], strict=True)
    return [f"# {code.strip()}  {comment}" if code else comment for code, comment in lines if comment]


def _entries(text: str) -> Iterator[tuple[str, _Entry]]:
    """With their full names. The text need not be valid: a typo is no reason to lose its comments."""
    heading, entry, depth = "", _Entry(), 0
    for code, comment in _lines(text):
        if not code and not entry.code:
            entry.above += [comment] if comment else []
            continue
        entry.code.append(code)
        entry.beside.append(comment)
        depth += sum(1 if each in "[{" else -1 for each in re.findall(r"[\[\]{}]", STRING_OR_COMMENT.sub("", code)))
        if depth <= 0:
            name = re.sub(r"[\s\"']", "", entry.code[0].partition("=")[0])
            heading = f"{name.strip('[]')}." if name.startswith("[") else heading
            yield name if name.startswith("[") else heading + name, entry
            entry, depth = _Entry(), 0
    yield "", entry


def _lines(text: str) -> Iterator[tuple[str, str]]:
    """Each line's code and comment."""
    for line in text.split("\n"):
        comment = next((each for each in STRING_OR_COMMENT.findall(line) if each.startswith("#")), "")
        yield line.removesuffix(comment).rstrip(), comment.rstrip()
