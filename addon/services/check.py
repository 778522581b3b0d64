"""Audits a rig's clips. Nothing in the file changes: clips are baked in memory."""

import hashlib
from collections.abc import Iterator, Mapping, Sequence
from contextlib import suppress
from dataclasses import replace

import bpy

from ...runtime.errors import AimstrideError
from ...runtime.model.aim_grid import AimGrid
from ...runtime.model.animation_set import DEFAULT_SET
from ...runtime.model.clip import Clip, Marker
from ...runtime.sim.movement.settings import Movement
from ..bridge.actions.curves import clip_range, rig_actions
from ..bridge.blend import blend_path, get_action, show_frame
from ..bridge.reading.clips import ClipReader
from ..bridge.reading.live_pose import switch_action
from ..bridge.rig.rig import Rig
from ..bridge.stored.aim import read_aim_record
from ..bridge.stored.bake import read_bake_record, read_baked_curves, read_pins
from ..bridge.stored.imported_clips import imported_rate
from ..bridge.stored.played import is_fire, is_recording
from ..offline.bake.motion import FEET
from ..offline.check.aim_rules import aim_findings
from ..offline.check.body_rules import body_findings
from ..offline.check.clip_rules import clip_findings
from ..offline.check.findings import UNREADABLE, Audit, Finding, graded
from ..offline.check.settings import CheckSettings
from ..offline.check.subject import Subject
from ..offline.mapping.needs import is_legless, require_feet
from ..offline.recipe import Recipe
from ..offline.reports.aim_map import aim_map_svg
from ..offline.reports.spray import spray_picture
from ..offline.writing.files import code_digest, digest_of
from .aim.engine_grids import chosen_engine, engine_grids
from .bake import known_start, known_state, read_baked
from .pack.speeds import played_movement
from .rig_summary import describe_rig
from .slots import resolved_slots, set_line
from .weapon.edit import current_weapon
from .work import Progress, Work

_last_spray: dict[str, str] = {}  # a batch draws one weapon for every file


def audit_rig(rig: Rig, recipe: Recipe, file: str = "", known: dict[str, Audit] | None = None) -> Work[Audit]:
    """The findings of each clip and aim set. Those that compare clips come later, from `check.pack_rules`.

    `known` has single clips' audits by a digest of all that they depend on. It is left with this rig's.
    """
    actions = [each for each in rig_actions(rig.object) if _is_a_clip(each)]
    findings, clips = list(_missing_feet(rig)), {}
    with ClipReader(rig) as reader:
        for done, action in enumerate(actions):
            yield Progress(done, len(actions) + 1, f"Checking {action.name}")
            try:
                clips[action.name] = read_baked(rig, recipe, reader, action)
            except AimstrideError as error:
                findings.append(Finding(UNREADABLE, str(error), "", action.name))
        for action in filter(is_recording, rig_actions(rig.object)):
            with suppress(AimstrideError):  # playback's output is no fault of the clips
                first = clip_range(action, rig.object)[0]
                findings += body_findings(rig.body, reader.read(action), recipe.check, first)
    yield Progress(len(actions), len(actions) + 1, "Checking the sets")
    sets = resolved_slots(recipe, clips)
    subjects = [_subject(rig, recipe, action, clips[action.name], sets) for action in actions if action.name in clips]
    movement = played_movement(rig, recipe, sets[DEFAULT_SET], clips)
    judged = _judged(subjects, recipe.check, movement, known)
    findings += [found for each in judged for found in each.findings]

    problems: list[str] = []
    grids = engine_grids(rig, recipe, problems, chosen_engine)
    findings += [*_aim_findings(rig, recipe, grids), *(Finding(UNREADABLE, problem, "") for problem in problems)]
    return Audit(
        file=file,
        findings=tuple(replace(each, file=file) for each in graded(findings, recipe.check.severities)),
        clips=tuple(each.clips[0] for each in judged),
        skeleton=hashlib.sha256(repr(sorted(rig.body.skeleton.names)).encode()).hexdigest()[:16],
        metres_per_unit=rig.placement.metres_per_unit,
        leg_length=rig.body.leg_length,
        sets={name: _filled(recipe, sets, name) for name in sets} if rig.body.soles else {},
        about=tuple(describe_rig(rig)),
        pictures=(*(aim_map_svg(rig.body.skeleton, grid, name) for name, grid in grids.items()), *_spray(rig, recipe)),
    )


def show_finding(armature: bpy.types.Object, finding: Finding) -> None:
    """Play the finding's clip on the rig, at its first frame."""
    action = next((each for each in rig_actions(armature) if each.name == finding.clip), None)
    if action is None:
        return
    switch_action(armature, action)
    if finding.frames is not None:
        show_frame(armature, finding.frames[0])


def file_label() -> str:
    return path.name if (path := blend_path()) else "Unsaved file"


def _judged(
    subjects: Sequence[Subject], settings: CheckSettings, movement: Movement, known: dict[str, Audit] | None
) -> list[Audit]:
    def judge(subject: Subject) -> Audit:
        return Audit("", tuple(clip_findings(subject, settings, movement)), (subject.summary(settings.slide),))

    if known is None:
        return list(map(judge, subjects))
    shared = digest_of(code_digest(), replace(settings, severities=CheckSettings().severities), movement)
    now = {(key := digest_of(shared, each)): known.get(key) or judge(each) for each in subjects}
    known.clear()
    known |= now
    return list(now.values())


def _is_a_clip(action: bpy.types.Action) -> bool:
    """Aim poses are judged as a grid, recordings by the body's rules alone, and fire clips not at all."""
    return not is_recording(action) and read_aim_record(action) is None and not is_fire(action)


def _missing_feet(rig: Rig) -> Iterator[Finding]:
    if not is_legless(rig.body):
        try:
            require_feet(rig.body)
        except AimstrideError as error:
            yield Finding(UNREADABLE, f"Feet were not checked: {error}", "")


def _subject(
    rig: Rig, recipe: Recipe, action: bpy.types.Action, clip: Clip, sets: Mapping[str, Mapping[str, str]]
) -> Subject:
    record = read_bake_record(action)
    return Subject(
        body=rig.body,
        clip=clip,
        first_frame=known_start(rig, action),
        slots=tuple(dict.fromkeys(slot for own in sets.values() for slot, name in own.items() if name == action.name)),
        imported_rate=imported_rate(action),
        stale=known_state(rig, recipe, action) == "stale",
        stored_curves=read_baked_curves(action, rig.object),
        stored_markers=record.markers if record else _own_markers(rig, action),
    )


def _own_markers(rig: Rig, action: bpy.types.Action) -> tuple[Marker, ...] | None:
    """The L and R markers of a clip that came with some."""
    first = clip_range(action, rig.object)[0]
    return tuple(Marker(name, (frame - first) / rig.rate) for name, frame in read_pins(action) if name in FEET) or None


def _filled(recipe: Recipe, sets: Mapping[str, Mapping[str, str]], name: str) -> tuple[str, ...]:
    return tuple(dict.fromkeys(slot for each in set_line(recipe, name) for slot in sets.get(each, ())))


def _aim_findings(rig: Rig, recipe: Recipe, grids: Mapping[str, AimGrid]) -> Iterator[Finding]:
    for name, grid in grids.items():
        aim = recipe.aim[name]
        for finding in aim_findings(rig.body, name, grid, aim, chosen_engine(recipe, aim), recipe.check):
            action = get_action(finding.clip)
            if action is None or finding.frames is None:
                yield finding
            else:
                frame = round(clip_range(action, rig.object)[0] + finding.frames[0])
                yield replace(finding, frames=(frame, frame))


def _spray(rig: Rig, recipe: Recipe) -> Sequence[str]:
    with suppress(AimstrideError):  # a weapon file that cannot be read is no fault of the clips
        weapon = current_weapon(rig.object, recipe)
        if repr(weapon) not in _last_spray:
            _last_spray.clear()
            _last_spray[repr(weapon)] = spray_picture(weapon)
        return [_last_spray[repr(weapon)]]
    return []
