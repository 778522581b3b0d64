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
from ...runtime.formats.files import file_digest, write_text
from ..services.outcome import Outcome
from .inputs import Input, clip_files
from .origins import CACHE

FORMAT = 1
_NO_EFFECT_ON_OUTPUTS = {"files", "out", "jobs", "shard", "force", "timeout", "verbose"}


class Stamp:
    """Make it before the work, so that it describes the input as the work found it."""

    def __init__(self, source: Input, args: Namespace) -> None:
        self._path = args.out / CACHE / f"{source.stem}.{args.command}.stamp"
        self._out = args.out
        options = {key: value for key, value in sorted(vars(args).items()) if key not in _NO_EFFECT_ON_OUTPUTS}
        paths = {key: value.resolve() for key, value in options.items() if isinstance(value, Path)}
        read = [source.path, *paths.values()]
        with suppress(AimstrideError):  # the work will say so
            read += clip_files(args.clips, args.out, source.path) if args.clips else []
        contents = [[each.name, file_digest(each)] for path in read for each in (path, *_buffers(path))]
        self._recipe = [FORMAT, _code_digest(), str(source.path.resolve()), repr(options | paths), contents]

    def earlier_outcome(self) -> Outcome | None:
        """What the last run said, if nothing that it read or wrote has changed since."""
        with suppress(OSError, ValueError, LookupError, TypeError, AttributeError, RecursionError):
            stamp = json.loads(self._path.read_bytes())
            files = {self._out / name: digest for name, digest in stamp["outputs"].items()}
            files |= {Path(name): digest for name, digest in stamp["dependencies"].items()}
            if stamp["made_from"] == self._recipe and all(file_digest(path) == known for path, known in files.items()):
                return Outcome(**stamp["outcome"])
        return None

    def record(self, reply: dict[str, Any]) -> None:
        stamp = {
            "format": FORMAT,
            "made_from": self._recipe,
            "outcome": reply["outcome"],
            "outputs": {str(Path(name).relative_to(self._out)): file_digest(Path(name)) for name in reply["outputs"]},
            "dependencies": {name: file_digest(Path(name)) for name in reply["dependencies"]},
        }
        with suppress(AimstrideError):  # without a stamp, the file is merely done again
            write_text(self._path, json.dumps(stamp))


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
