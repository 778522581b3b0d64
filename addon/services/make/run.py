"""Does the whole job on a rig. Each step leaves alone what is up to date."""

from collections.abc import Sequence
from contextlib import closing
from dataclasses import dataclass, replace
from pathlib import Path
from typing import TypeVar

from ....runtime.errors import AimstrideError
from ....runtime.formats.sidecar import SUFFIX, load_sidecar
from ...bridge.actions.curves import rig_actions
from ...bridge.rig.rig import Rig, open_rig
from ...bridge.stored.imported_clips import is_imported
from ...bridge.stored.recipe import read_recipe, write_recipe
from ...offline.check.findings import Audit, Finding
from ...offline.check.pack_rules import all_findings
from ...offline.export.settings import EngineName
from ...offline.recipe import Recipe, for_engine
from ...offline.reports.audit import PAGE_NAME
from ...offline.reports.audit_page import report_page
from ...offline.writing.files import write_text
from ...offline.writing.sidecar import save_sidecar
from ..export.ship import export
from ..godot.project import write_project
from ..outcome import Outcome
from ..output.delivery import Delivery
from ..sidecar import deliver_blend
from ..work import Progress, Work
from .asked import Asked
from .clips import follow_files, take_clips_rate
from .guns import hold_guns, is_held
from .report import check_stale_clips
from .steps import aim_stale_sets, bake_stale_clips, block_out_missing, update_recipe, with_idle_aim
from .summary import PLAYED_BY_RUNTIME, Steps, summarise

T = TypeVar("T")
STEPS = ("Retarget", "Bake", "Hold", "Aim", "Block out", "Check", "Export")
_TICKS = 100  # of the progress bar, for each step


@dataclass(frozen=True)
class Order:
    """What to make a character from, beside what its rig already has."""

    guns: Sequence[Path | str] = ()  # model files, or names of objects; the character starts with the first
    clips: Sequence[Path] = ()  # files
    engine: EngineName | None = None  # by default the recipe's
    places: Sequence[Path] = ()  # files and folders: a clip from there goes unless `clips` still has its file
    asked: Asked | None = None  # of the command
    last: Asked | None = None  # of its last run, whose .blend is open
    edited: bool = False  # that .blend has the user's edits
    exported: bool = False  # the engine's files stand, unless a step finds work to do


@dataclass(frozen=True)
class Made:
    outcome: Outcome
    rig: Rig  # opened again, since clips can change the scene's frame rate; it remembers its baked clips
    audit: Audit
    findings: list[Finding]


def make(rig: Rig, order: Order, stem: str, delivery: Delivery, file: str) -> Work[Made]:
    """The caller commits the delivery. `file` is what the report calls the rig's file."""
    goes_on = order.last or any(map(is_imported, rig_actions(rig.object)))
    rig, said = yield from prepare(rig, order)
    recipe = read_recipe(rig.object)
    recipe = for_engine(recipe, order.engine or recipe.export.engine)
    if recipe.export.engine in PLAYED_BY_RUNTIME:
        judged = for_engine(recipe, "runtime")
    else:
        judged = recipe = with_idle_aim(rig, recipe)
    changed = any(each.headline for each in said.in_order())
    audit, said.check = yield from _step("Check", check_stale_clips(rig, judged, stem, delivery, file))
    findings = all_findings([audit], recipe.check)
    ship = write_project if recipe.export.engine == "godot" else export
    if changed or not order.exported:
        failed = () if goes_on else said.clips.failures  # else it still has the clips of the files that failed
        said.export = yield from _step("Export", ship(rig, recipe, stem, delivery, failed))
    delivery.drop_unchanged()
    if not delivery.shown_names():
        said.export.headline = ""
    write_text(delivery.path(f"{stem}.{PAGE_NAME}"), report_page([audit], findings))
    outcome = summarise(rig, recipe, said, findings, delivery.folder, stem)
    return Made(outcome, rig, audit, findings)


def prepare(rig: Rig, order: Order) -> Work[tuple[Rig, Steps]]:
    """The steps that change the file. The rig that comes back remembers its baked clips."""
    said = Steps()
    if absent := next((each for each in order.guns if isinstance(each, Path) and not each.is_file()), None):
        raise AimstrideError(f"the gun {absent} is not a file. Check the path.")

    def stored() -> Recipe:
        return read_recipe(rig.object)

    if order.asked and order.last:
        update_recipe(rig, order.last.recipe, order.asked.recipe, order.edited)
    if order.clips or order.places:
        rig, said.clips = yield from _step("Retarget", _import(rig, order))
    said.bake = yield from _step("Bake", bake_stale_clips(rig, stored()))
    said.holds = yield from _step("Hold", hold_guns(rig, order.guns, order.asked, order.last))
    said.aim = yield from _step("Aim", aim_stale_sets(rig, stored()))
    rig = replace(rig, bakes={})
    said.blockout = yield from _step("Block out", block_out_missing(rig, stored()))
    return rig, said


def save_to_go_on_from(rig: Rig, engine: EngineName | None, delivery: Delivery, stem: str) -> None:
    """After `make`: a .blend whose Make button writes to the same folder, for the same engine."""
    recipe = read_recipe(rig.object)
    recipe = replace(recipe, export=replace(recipe.export, engine=engine or recipe.export.engine, folder="//", name=""))
    write_recipe(rig.object, recipe)
    deliver_blend(delivery, f"{stem}.blend")
    name = stem + SUFFIX  # the export's, which its engine reads
    sidecar = load_sidecar((delivery.new if name in delivery.names() else delivery.folder) / name)
    if "blend" not in sidecar:
        save_sidecar(delivery.path(name), sidecar | {"blend": f"{stem}.blend"})


def _import(rig: Rig, order: Order) -> Work[tuple[Rig, Outcome]]:
    own, holds = order.asked.start.clips if order.asked else (), read_recipe(rig.object).holds
    clips = [path for path in order.clips if not is_held(rig, holds, path)]
    outcome = yield from follow_files(rig, clips, order.places, own)
    settings = read_recipe(rig.object).rig
    rig = open_rig(rig.object, settings)
    if order.last and not (own or settings.fps or order.edited) and take_clips_rate(rig, order.last.start.rate):
        if clips:
            outcome = yield from follow_files(open_rig(rig.object, settings), clips, order.places, own)
        rig = open_rig(rig.object, settings)
    return rig, outcome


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
