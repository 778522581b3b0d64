"""Does the whole job on a rig. Each step leaves alone what is up to date."""

from collections.abc import Sequence
from contextlib import closing
from dataclasses import dataclass, replace
from pathlib import Path
from typing import TypeVar

from ....runtime.errors import AimstrideError
from ...bridge.rig.rig import Rig, open_rig
from ...bridge.stored.recipe import read_recipe, write_recipe
from ...offline.check.findings import Audit, Finding
from ...offline.check.pack_rules import all_findings
from ...offline.export.settings import EngineName
from ...offline.recipe import Recipe
from ...offline.reports.audit import PAGE_NAME
from ...offline.reports.audit_page import report_page
from ...offline.writing.files import write_text
from ..check import audit_rig
from ..export.ship import export
from ..godot.project import write_project
from ..import_clips import import_clips
from ..outcome import Outcome
from ..output.delivery import Delivery
from ..sidecar import save_blend
from ..work import Progress, Work
from .steps import aim_stale_sets, bake_stale_clips, block_out_missing, hold_guns, with_idle_aim
from .summary import PLAYED_BY_RUNTIME, Steps, summarise

T = TypeVar("T")
STEPS = ("Retarget", "Bake", "Hold", "Aim", "Block out", "Check", "Export")
_TICKS = 100  # of the progress bar, for each step


@dataclass(frozen=True)
class Order:
    """What to make a character from, beside what its rig already has."""

    guns: Sequence[Path | str] = ()  # model files, or names of objects; the character starts with the first
    clips: Path | Sequence[Path] = ()  # a folder, or files
    engine: EngineName | None = None  # by default the recipe's


@dataclass(frozen=True)
class Made:
    outcome: Outcome
    rig: Rig  # opened again, since clips can change the scene's frame rate
    audit: Audit
    findings: list[Finding]


def make(rig: Rig, order: Order, stem: str, delivery: Delivery, file: str) -> Work[Made]:
    """The caller commits the delivery. `file` is what the report calls the rig's file."""
    rig, said = yield from prepare(rig, order)
    recipe = read_recipe(rig.object)
    recipe = _for_engine(recipe, order.engine or recipe.export.engine)
    if recipe.export.engine in PLAYED_BY_RUNTIME:
        judged = _for_engine(recipe, "runtime")
    else:
        judged = recipe = with_idle_aim(rig, recipe)
    audit = yield from _step("Check", audit_rig(rig, judged, file))
    findings, report = all_findings([audit], recipe.check), f"{stem}.{PAGE_NAME}"
    write_text(delivery.path(report), report_page([audit], findings))
    ship = write_project if recipe.export.engine == "godot" else export
    said.export = yield from _step("Export", ship(rig, recipe, stem, delivery, said.clips.failures))
    outcome = summarise(rig, recipe, said, findings, delivery.folder / report)
    return Made(outcome, replace(rig, bakes=None), audit, findings)


def prepare(rig: Rig, order: Order) -> Work[tuple[Rig, Steps]]:
    """The steps that change the file. The rig that comes back remembers its baked clips."""
    said = Steps()
    if absent := next((each for each in order.guns if isinstance(each, Path) and not each.is_file()), None):
        raise AimstrideError(f"the gun {absent} is not a file. Check the path.")

    def stored() -> Recipe:
        return read_recipe(rig.object)

    if order.clips:
        said.clips = yield from _step("Retarget", import_clips(rig, stored(), order.clips))
        rig = open_rig(rig.object, stored().rig)
    said.bake = yield from _step("Bake", bake_stale_clips(rig, stored()))
    said.holds = yield from _step("Hold", hold_guns(rig, order.guns))
    said.aim = yield from _step("Aim", aim_stale_sets(rig, stored()))
    rig = replace(rig, bakes={})
    said.blockout = yield from _step("Block out", block_out_missing(rig, stored()))
    return rig, said


def save_to_go_on_from(rig: Rig, engine: EngineName | None, delivery: Delivery, stem: str) -> list[str]:
    """A .blend whose Make button writes to the same folder, for the same engine. Returns warnings."""
    recipe = read_recipe(rig.object)
    recipe = replace(recipe, export=replace(recipe.export, engine=engine or recipe.export.engine, folder="//", name=""))
    write_recipe(rig.object, recipe)
    return save_blend(rig, recipe, delivery, stem)


def _for_engine(recipe: Recipe, engine: EngineName) -> Recipe:
    return replace(recipe, export=replace(recipe.export, engine=engine))


def _step(name: str, work: Work[T]) -> Work[T]:
    """The same work, with its progress as a part of the whole job's."""
    number = STEPS.index(name)
    step = f"{number + 1}/{len(STEPS)} {name}"
    yield Progress(number * _TICKS, len(STEPS) * _TICKS, name, step)
    with closing(work):
        while True:
            try:
                part = next(work)
            except StopIteration as end:
                return end.value
            done = number * _TICKS + _TICKS * part.done // max(part.total, 1)
            yield Progress(done, len(STEPS) * _TICKS, part.label, step)
