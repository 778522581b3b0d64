"""The record of who wrote each file of an output folder. This needs no Blender.

Every job keeps a receipt of its own in the folder, so jobs that run at once, on any machines, never write one file.
"""

import json
import os
import re
from collections.abc import Iterator
from contextlib import suppress
from dataclasses import asdict, dataclass, field
from functools import cache, cached_property
from pathlib import Path
from typing import Any

from ....runtime.formats.sidecar import SUFFIX
from ...bridge.importing.suffixes import SUFFIXES
from ...offline.writing.files import file_digest, safe_stem
from ..export.changes import files_described

FORMAT = 1
CACHE = ".aimstride-cache"
DAMAGED = (OSError, ValueError, LookupError, TypeError, AttributeError, RecursionError)
_IMPORT_SETTINGS = ".import"  # Godot rewrites these, so their contents tell nothing
_OUR_NAMES = re.compile(r"aimstride|\.aimpack$|\.aim-error\.svg$|\.aim\.png$", re.IGNORECASE)
_DEMO_PICTURES = ("aim_grid.png", "aim_error.svg")
_OUR_OPENINGS = re.compile(
    rb'<title>(Aimstride check: |Spray pattern of )|\A\{\s+"format": 1,\s+"findings"'
    rb"|\Atime,state,x,y,speed,aim_yaw|\Atime,yaw,pitch\s+(\Z|\d+\.\d{6},)"
)


@dataclass(frozen=True)
class Version:
    """An output, as a job wrote it."""

    digest: str
    source: str  # the input, as `relative_place` gives it; empty for a button or a command that has none
    edited: bool = False  # it has the user's edits to an earlier version


@dataclass
class Receipt:
    # By name within the folder. The version that was replaced stays listed, in case the job was killed before that.
    files: dict[str, list[Version]] = field(default_factory=dict)
    request: str = ""  # a digest of all that was asked; empty if the job must be done again whatever has changed
    watched: dict[str, str] = field(default_factory=dict)  # the `state_of` each file that was read or delivered
    outcome: dict[str, Any] = field(default_factory=dict)

    def to_json(self) -> str:
        return json.dumps({"format": FORMAT, **asdict(self)})


def receipt_name(job: str) -> str:
    return f"{CACHE}/{safe_stem(job)}.receipt"


def read_receipt(path: Path) -> Receipt:
    """An empty one if it is absent or damaged."""
    with suppress(*DAMAGED):
        table = json.loads(path.read_bytes())
        files = {
            name: [Version(str(each["digest"]), str(each["source"]), bool(each.get("edited"))) for each in versions]
            for name, versions in table["files"].items()
        }
        return Receipt(files, table["request"], dict(table["watched"]), table["outcome"])
    return Receipt()


def state_of(path: Path) -> str:
    """Changes when the file does. Empty if there is none."""
    return "present" if path.suffix == _IMPORT_SETTINGS and path.is_file() else file_digest(path)


def relative_place(path: Path, folder: Path) -> str:
    """Relative where it can be, since receipts travel with their folder, to other machines too."""
    place = os.path.realpath(path)
    with suppress(ValueError):  # on another drive
        place = os.path.relpath(place, folder.resolve())
    return Path(place).as_posix()


class Receipts:
    """All those of one folder. Each is read once, and only if a question needs it."""

    def __init__(self, folder: Path, likely: str = "") -> None:
        """Receipts whose names begin with `likely` are read first."""
        self._folder, self._likely = folder, likely
        self._read, self._described = cache(read_receipt), cache(files_described)

    @cached_property
    def _paths(self) -> list[Path]:
        return sorted((self._folder / CACHE).glob("*.receipt"), key=lambda path: not path.name.startswith(self._likely))

    def versions(self, name: str) -> Iterator[Version]:
        for path in self._paths:
            for known, versions in self._read(path).files.items():
                if known == name or (known.casefold() == name.casefold() and self._is_one_file(known, name)):
                    yield from versions
        with suppress(*DAMAGED):  # the record that 0.1.0 kept
            table = json.loads((self._folder / CACHE / f"{name}.origin").read_bytes())
            yield Version(str(table["digest"]), str(table["source"]))

    def is_ours(self, name: str) -> bool:
        """Whether Aimstride wrote a file of that name here, though it may have been edited since."""
        name = name.removesuffix(_IMPORT_SETTINGS)
        return any(self.versions(name)) or self._is_recognised(name)

    def _is_one_file(self, first: str, second: str) -> bool:
        """Windows and macOS ignore letter case, so a clip renamed from Walk to walk has the same file."""
        with suppress(OSError):
            return (self._folder / first).samefile(self._folder / second)
        return False

    def _is_recognised(self, name: str) -> bool:
        """For a folder without receipts: one from 0.1.0, or one copied without its hidden files."""
        path = self._folder / name
        if path.suffix.lower() in SUFFIXES:
            stems = [path.stem, *(path.stem[: found.start()] for found in re.finditer("@", path.stem))]
            return any(path.name in self._described(path.with_name(stem + SUFFIX)) for stem in stems)
        if _OUR_NAMES.search(name) or (name in _DEMO_PICTURES and self._is_recognised("mannequin.blend")):
            return True
        with suppress(OSError), path.open("rb") as file:
            return bool(_OUR_OPENINGS.search(file.read(1024)))
        return False
