"""The child process that opens files, so that a crash or a hang in Blender costs one file and not the batch."""

import json
import os
import sys
import threading
import time
import traceback
from argparse import Namespace
from collections.abc import Callable
from contextlib import suppress
from dataclasses import asdict
from pathlib import Path
from typing import Any

from ...runtime.errors import AimstrideError
from ...runtime.formats.files import write_errors
from ..services.outcome import Outcome
from ..services.work import Progress
from .inputs import Input
from .parser import command_named, make_parser

REPLY = "aimstride-reply "  # marks our lines among whatever Blender printed as it started
PROGRESS = "aimstride-progress "
_WATCH_SECONDS = 0.2


def serve() -> None:
    """The first line on standard input holds the run's process, arguments and inputs; each later one names a file."""
    sys.stdout.flush()
    replies = os.fdopen(os.dup(1), "w", encoding="utf-8")
    os.dup2(2, 1)
    run = json.loads(sys.stdin.readline())
    threading.Thread(target=_leave_with, args=[run["pid"]], daemon=True).start()
    from .. import registration

    registration.register()
    args = make_parser().parse_args(run["argv"])
    inputs = [Path(each) for each in run["inputs"]]

    def watcher(progress: Progress) -> None:
        print(f"\n{PROGRESS}{json.dumps(asdict(progress))}", file=replies, flush=True)

    for line in sys.stdin:
        path, stem, scratch = json.loads(line)
        reply = _work_on(Input(Path(path), stem), args, inputs, Path(scratch), watcher)
        print(f"\n{REPLY}{json.dumps(reply)}", file=replies, flush=True)
    os._exit(0)  # bpy 4.x crashes or hangs in its own exit code


def _leave_with(run: int) -> None:
    """A run that was killed outright must not go on writing."""
    if sys.platform == "win32":  # where an orphan keeps its parent's number
        import _winapi

        with suppress(OSError):  # it has gone already
            _winapi.WaitForSingleObject(_winapi.OpenProcess(_winapi.SYNCHRONIZE, False, run), _winapi.INFINITE)
    else:
        parent = os.getppid()
        while os.getppid() == parent:
            time.sleep(_WATCH_SECONDS)
    os._exit(1)


def _work_on(
    source: Input, args: Namespace, inputs: list[Path], scratch: Path, watcher: Callable[[Progress], None]
) -> dict[str, Any]:
    """Its files are left in `scratch`. "read" is None unless the job came to its end, so that they are whole."""
    from .job import open_job

    command = command_named(args.command)
    assert command.run_file is not None
    outcome = Outcome()
    read, continued = None, {}
    try:
        job = (command.open_job or open_job)(source, args, inputs, scratch)
        outcome, job.watcher = job.opening, watcher
        with write_errors(args.out):
            done = command.run_file(job)
        job.note_read()
        outcome.absorb(Outcome("", done.notes, done.warnings, done.failures))
        outcome.headline, outcome.data = done.headline, done.data
        read, continued = job.read, job.delivery.continued
    except AimstrideError as error:
        outcome.failures.append(str(error))
    except MemoryError:
        outcome.failures.append("ran out of memory. Split the file's clips, or lower --jobs.")
    except Exception as error:
        traceback.print_exc()
        outcome.failures.append(
            f"a fault in Aimstride stopped this file ({type(error).__name__}: {error}). "
            "Run it again with --verbose, and report what that prints."
        )
    return {"outcome": asdict(outcome), "read": read, "continued": continued}
