"""What a command declares, and what it is given."""

from argparse import ArgumentParser, Namespace
from collections.abc import Callable
from dataclasses import dataclass, field
from pathlib import Path
from typing import TYPE_CHECKING, Any, TypeVar

from ...runtime.formats.weapon import PRESETS
from ...runtime.settings import declared
from ..offline.recipe import Recipe
from ..services.outcome import Outcome
from ..services.output.delivery import Delivery
from ..services.output.receipts import state_of
from ..services.work import Progress, Work, finish
from .inputs import Input

if TYPE_CHECKING:
    from ..bridge.rig.rig import Rig

T = TypeVar("T")


@dataclass
class Job:
    """One command's work on one input file, inside Blender."""

    source: Path
    stem: str  # what its outputs are called
    args: Namespace
    rig: "Rig"
    delivery: Delivery
    alone: bool  # no other input or rig shares the output folder, so a file needs no stem to tell it apart
    opening: Outcome = field(default_factory=Outcome)  # what was found on the way in
    read: dict[str, str] = field(default_factory=dict)  # each file's state when it was first noted
    order: Any = None  # whatever a command that opens its own files hands on to its work
    watcher: Callable[[Progress], None] | None = None

    @property
    def recipe(self) -> Recipe:
        from ..bridge.stored.recipe import read_recipe

        return read_recipe(self.rig.object)

    def output(self, suffix: str) -> Path:
        return self.delivery.path(self.stem + suffix)

    def follow(self, work: Work[T]) -> T:
        """Run a job to its end, showing its progress."""
        return finish(work, self.watcher)

    def save_blend(self) -> None:
        from ..services.sidecar import save_blend

        self.opening.warnings += save_blend(self.rig, self.recipe, self.delivery, self.stem)

    def note_read(self, *paths: Path) -> None:
        """The outputs go stale when one of these changes, or a texture, a library or a weapon's file."""
        from ..bridge.files import external_files

        sources = (self.recipe.weapon, *self.recipe.weapons, *(hold.weapon for hold in self.recipe.holds.values()))
        weapons = [Path(name) for name in sources if name and name not in (*PRESETS, *self.recipe.holds)]
        for path in map(Path.absolute, (*paths, *external_files(), *weapons)):
            if str(path) not in self.read:
                self.read[str(path)] = state_of(path)


@dataclass(frozen=True)
class Command:
    """Each module named in `parser.COMMAND_NAMES` has one of these as `COMMAND`.

    Every command gets `--out`. One with `run_file` also gets FILE…, the rig options and the batch options.
    """

    help: str
    add_arguments: Callable[[ArgumentParser], None] | None = None
    run_file: Callable[[Job], Outcome] | None = None  # once for each input, with that file open
    # Once, after any files. It is given each file's outcome by its path, failed files included.
    run: Callable[[Namespace, dict[str, Outcome]], Outcome] | None = None
    needs_blender: bool = True
    check_arguments: Callable[[Namespace], object] | None = None  # raises AimstrideError before any file is opened
    resumable: bool = True  # a file may be skipped while nothing that it read or wrote has changed
    open_job: Callable[[Input, Namespace, list[Path], Path], Job] | None = None  # in place of the usual one


def given_settings(args: Namespace, settings: type) -> dict[str, Any]:
    """The value of each flag that was given and has the name of one of the class's settings."""
    return {each.name: value for each in declared(settings) if (value := getattr(args, each.name, None)) is not None}
