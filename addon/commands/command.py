"""What a command declares, and what it is given."""

from argparse import ArgumentParser, Namespace
from collections.abc import Callable
from dataclasses import dataclass
from pathlib import Path
from typing import TYPE_CHECKING

from ..services.outcome import Outcome

if TYPE_CHECKING:
    from .inputs import Input
    from .job import Job


@dataclass(frozen=True)
class Command:
    """Each module named in `parser.COMMAND_NAMES` has one of these as `COMMAND`.

    Every command gets `--out`. One with `run_file` also gets FILE…, the rig options and the batch options.
    """

    help: str
    add_arguments: Callable[[ArgumentParser], None] | None = None
    run_file: Callable[["Job"], Outcome] | None = None  # once for each input, with that file open
    # Once, after any files. It is given each file's outcome by its path, failed files included.
    run: Callable[[Namespace, dict[str, Outcome]], Outcome] | None = None
    needs_blender: bool = True
    check_arguments: Callable[[Namespace], object] | None = None  # raises AimstrideError before any file is opened
    resumable: bool = True  # a file may be skipped while nothing that it read or wrote has changed
    open_job: Callable[["Input", Namespace, list[Path], Path], "Job"] | None = None  # in place of the usual one
