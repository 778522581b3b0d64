"""Remembers what each input produced, so that a second run skips what is up to date."""

import hashlib
import json
from argparse import Namespace
from contextlib import suppress
from functools import cache
from pathlib import Path
from typing import Any
from urllib.parse import unquote

from ...runtime.errors import AimstrideError
from ...runtime.formats.files import write_text
from ..services.outcome import Outcome
from .inputs import Input

FORMAT = 1
_FOLDER = ".aimstride-cache"
_NO_EFFECT_ON_OUTPUTS = {"files", "out", "jobs", "shard", "force", "timeout", "verbose"}


class Stamp:
    """Make it before the work, so that it describes the input as the work found it."""

    def __init__(self, source: Input, args: Namespace) -> None:
        self._path = args.out / _FOLDER / f"{source.stem}.{args.command}.stamp"
        self._out = args.out
        options = {key: value for key, value in sorted(vars(args).items()) if key not in _NO_EFFECT_ON_OUTPUTS}
        read = [source.path, *_buffers(source.path), *(value for value in options.values() if isinstance(value, Path))]
        self._recipe = [FORMAT, _code_digest(), str(source.path), repr(options), [_digest(path) for path in read]]

    def earlier_outcome(self) -> Outcome | None:
        """What the last run said, if nothing that it read or wrote has changed since."""
        with suppress(OSError, ValueError, LookupError, TypeError, AttributeError, RecursionError):
            stamp = json.loads(self._path.read_bytes())
            files = {self._out / name: digest for name, digest in stamp["outputs"].items()}
            files |= {Path(name): digest for name, digest in stamp["dependencies"].items()}
            if stamp["made_from"] == self._recipe and all(_digest(path) == known for path, known in files.items()):
                return Outcome(**stamp["outcome"])
        return None

    def record(self, reply: dict[str, Any]) -> None:
        stamp = {
            "format": FORMAT,
            "made_from": self._recipe,
            "outcome": reply["outcome"],
            "outputs": {str(Path(name).relative_to(self._out)): _digest(Path(name)) for name in reply["outputs"]},
            "dependencies": {name: _digest(Path(name)) for name in reply["dependencies"]},
        }
        with suppress(AimstrideError):  # without a stamp, the file is merely done again
            write_text(self._path, json.dumps(stamp))


def _digest(path: Path) -> str:
    if path.is_dir():
        listing = [(each.name, _digest(each)) for each in sorted(path.rglob("*")) if each.is_file()]
        return hashlib.sha256(repr(listing).encode()).hexdigest()
    if path.is_file():
        with suppress(OSError), path.open("rb") as file:
            return hashlib.file_digest(file, "sha256").hexdigest()
    return "unreadable"


def _buffers(path: Path) -> list[Path]:
    """A .gltf keeps its keys in other files."""
    if path.suffix.lower() == ".gltf" and path.is_file():
        with suppress(OSError, ValueError, LookupError, TypeError, AttributeError, RecursionError):
            uris = [buffer["uri"] for buffer in json.loads(path.read_bytes())["buffers"]]
            return [path.parent / unquote(uri) for uri in uris if not uri.startswith("data:")]
    return []


@cache
def _code_digest() -> str:
    """Installs from git share a version number, so the code itself is what counts."""
    top = Path(__file__).parents[2]
    sources = sorted(path for part in ("addon", "runtime") for path in (top / part).rglob("*.py"))
    return hashlib.sha256(b"".join(path.read_bytes() for path in sources)).hexdigest()
