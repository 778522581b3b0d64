"""Tells whether a file's outputs are up to date, so that a second run skips it."""

import hashlib
from argparse import Namespace
from contextlib import suppress
from pathlib import Path

from ...runtime.errors import AimstrideError
from ..offline.writing.files import code_digest, model_digest
from ..services.folders import clip_files
from ..services.outcome import Outcome
from ..services.output.receipts import read_receipt, receipt_name, state_of
from .inputs import Input

_NO_EFFECT_ON_OUTPUTS = {"files", "out", "jobs", "shard", "force", "timeout", "verbose"}


def request_digest(source: Input, args: Namespace) -> str:
    """Of the code, the flags, the input, and every file that a flag of type `Path` names, or whose folder it names."""
    flags: dict[str, list[object]] = {}
    read = [source.path]
    for key, value in sorted(vars(args).items()):
        if key not in _NO_EFFECT_ON_OUTPUTS:
            values = value if isinstance(value, list) else [value]
            flags[key] = [each.resolve() if isinstance(each, Path) else each for each in values]
            for path in (each for each in values if isinstance(each, Path)):
                with suppress(AimstrideError):  # the work will say so
                    read += clip_files(path, args.out, source.path)
    contents = [(path.resolve(), model_digest(path)) for path in read]
    return hashlib.sha256(ascii([code_digest(), flags, contents]).encode()).hexdigest()


def earlier_outcome(out: Path, job: str, request: str) -> Outcome | None:
    """What the job said last time, if it was asked the same, and nothing that it read or wrote has changed since."""
    receipt = read_receipt(out / receipt_name(job))
    if receipt.request == request and all(state_of(out / name) == was for name, was in receipt.watched.items()):
        with suppress(TypeError):
            return Outcome(**receipt.outcome)
    return None
