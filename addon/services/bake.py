"""Bakes a rig's actions, and tells which bakes are out of date."""

import hashlib
from collections.abc import Callable, Iterable, Iterator, Mapping, Sequence
from dataclasses import replace
from typing import Literal

import bpy
import numpy as np

from ...runtime.errors import AimstrideError, did_you_mean
from ...runtime.maths.arrays import Floats
from ...runtime.model.clip import Clip
from ..bridge.actions.curves import (
    clip_range,
    curve_path,
    fingerprint,
    read_keys,
    remove_curve,
    require_editable,
    rig_actions,
    write_curve,
)
from ..bridge.actions.keys import Keys
from ..bridge.blend import action_names
from ..bridge.reading.clips import ClipReader
from ..bridge.rig.rig import Rig, shape_digest
from ..bridge.stored import aim as stored_aim
from ..bridge.stored import bake as stored_bake
from ..bridge.stored.curve_edits import edited_curves, edited_values, remember_curves
from ..bridge.stored.played import is_recording
from ..offline.bake.clip import UNCORRECTED, bake_clip
from ..offline.bake.marker_edits import Timing, merge_markers
from ..offline.bake.motion import FEET, measured_joints
from ..offline.bake.record import BakeRecord
from ..offline.bake.settings import ClipSettings
from ..offline.mapping.needs import is_legless, require_feet
from ..offline.recipe import Recipe
from ..offline.wording import counted
from .bake_summary import change_line, found_lines, warning_lines
from .outcome import Outcome
from .work import Progress, Work, in_spurts

BakeState = Literal["unbaked", "stale", "baked"]
ZERO_MARKERS = ("zero", "stop", "pivot")
NO_FEET = (
    "the rig has no feet, so its clips get no contacts or markers. If it has some, name left_foot and right_foot "
    "under Character > Bones, or under [rig.roles] in a recipe."
)
Actions = Sequence[bpy.types.Action]


def bake_clips(rig: Rig, recipe: Recipe, actions: Actions | None = None, only_stale: bool = False) -> Work[Outcome]:
    """Bake these actions, or all of the rig's. `only_stale` leaves out those whose bake is up to date."""
    legless = is_legless(rig.body)
    if not legless:
        require_feet(rig.body)
    chosen = list(rig_actions(rig.object) if actions is None else actions)
    outcome = Outcome(warnings=[NO_FEET] * legless + (_unknown_clips(recipe) if actions is None else []))
    if only_stale:
        chosen = [action for action in chosen if known_state(rig, recipe, action) != "baked"]
    records, changes = {}, {}
    with ClipReader(rig, only=measured_joints(rig.body)) as reader:
        bakes = _bakes_ahead(rig, recipe, reader, chosen)
        for done, action in enumerate(chosen):
            yield Progress(done, len(chosen), f"Baking {action.name}")
            before, (clip, keys) = stored_bake.peek_bake_record(action), next(bakes)
            try:
                require_editable(action)
                if isinstance(clip, AimstrideError):
                    raise clip
                record = store_bake(rig, recipe, action, clip, keys)
            except AimstrideError as error:
                outcome.failures.append(str(error))
                continue
            records[action.name] = record
            if before is not None and before.inputs != record.inputs:
                changes[action.name] = change_line(action.name, before, record)
    outcome.headline = _headline(len(records), len(chosen), only_stale)
    outcome.warnings += warning_lines(records)
    outcome.notes += [*changes.values(), *found_lines(records, told=changes)]
    return outcome


def listed_clips(armature: bpy.types.Object) -> list[bpy.types.Action]:
    """The rig's actions without the aim poses and recordings that Aimstride made, which need no bake."""
    return [
        action for action in rig_actions(armature) if not action.get(stored_aim.RECORD) and not is_recording(action)
    ]


def baked_clips(rig: Rig, recipe: Recipe, actions: Actions | None = None) -> dict[str, Clip]:
    """Freshly baked clips by action name, with the user's edits to curves and foot markers. Writes nothing."""
    clips = {}
    with ClipReader(rig) as reader:
        for action in rig_actions(rig.object) if actions is None else actions:
            try:
                clip, first = _read_baked(rig, recipe, reader, action)
            except AimstrideError:
                continue
            before = stored_bake.peek_bake_record(action)
            timing = Timing(first, rig.rate)
            ledger, pins = merge_markers(
                clip.baked.markers, stored_bake.read_pins(action), before.ledger if before else None, timing
            )
            markers = tuple(m for m in ledger.current(pins) if m.name in FEET and 0 <= m.time <= clip.duration + 1e-6)
            edits = edited_values(action, rig.object, before)
            curves = {
                name: edits[name] if name in edits and np.isfinite(edits[name]).all() else values
                for name, values in clip.baked.curves.items()
            }
            clips[action.name] = replace(clip, bake=replace(clip.baked, markers=markers, curves=curves))
    return clips


def store_bake(rig: Rig, recipe: Recipe, action: bpy.types.Action, clip: Clip, keys: Keys | None = None) -> BakeRecord:
    """Write a baked clip's curves, markers and record onto its action. `keys` saves reading that action again."""
    if rig.bakes:
        rig.bakes.pop(action.name, None)
    keys = keys or read_keys(action, rig.object)
    bake, before = clip.baked, stored_bake.peek_bake_record(action)
    timing = Timing(clip_range(action, rig.object, keys)[0], rig.rate)
    ours = set(before.curve_names.values()) if before else set()
    inputs = _inputs(rig.object, recipe, action, rig.rate, keys, ours, rig.shape)
    edited = edited_curves(action, rig.object, before, bake.curves if before and before.inputs == inputs else {})
    kept = {before.curve_names[standard] for standard in edited} if before else set()
    names, warnings = _write_curves(rig, recipe, action, bake.curves, timing.first_frame, ours - kept, kept)
    if kept - set(names.values()):  # an edited curve that is no longer baked is the user's own from here on
        inputs = _inputs(rig.object, recipe, action, rig.rate, keys, (ours - kept) | {*names.values()}, rig.shape)
    ledger, pins = merge_markers(bake.markers, stored_bake.read_pins(action), before.ledger if before else None, timing)
    stored_bake.write_pins(action, pins)
    record = BakeRecord(
        kind=bake.kind,
        duration=clip.duration,
        rate=clip.rate,
        speed=bake.speed,
        direction=bake.direction,
        distance=bake.distance,
        turn=bake.turn,
        height=bake.height,
        pace=bake.pace,
        loop=bake.loop,
        source=bake.source,
        curve_names=names,
        contacts=bake.contacts,
        warnings=(*bake.warnings, *warnings),
        ledger=ledger,
        inputs=inputs,
    )
    stored_bake.write_bake_record(action, record)
    return record


def _write_curves(
    rig: Rig,
    recipe: Recipe,
    action: bpy.types.Action,
    curves: Mapping[str, Floats],
    first_frame: float,
    replaceable: set[str],
    edited: set[str],
) -> tuple[dict[str, str], list[str]]:
    """Gives each curve's name on the action by its standard name, and the warnings."""
    names, written, warnings = {}, {}, []
    for standard, values in curves.items():
        name = recipe.bake.curve_names()[standard]
        if name in edited:
            warnings.append(f'has edits to its curve "{name}", which was kept. Delete the curve to bake it afresh.')
        elif name not in replaceable and stored_bake.has_curve(action, rig.object, name):
            warnings.append(
                f'already has a curve "{name}" of its own, which was kept. Delete it, or rename the baked one.'
            )
            continue
        else:
            write_curve(rig.object, action, name, values, first_frame)
            written[name] = values
        names[standard] = name
    for name in replaceable - set(names.values()):
        remove_curve(rig.object, action, name)
    remember_curves(action, written)
    return names, warnings


def bake_state(
    armature: bpy.types.Object, recipe: Recipe, action: bpy.types.Action, rate: float, keys: Keys | None = None
) -> BakeState:
    """A bake is stale once keys, range, rate, zero marker, rest pose or settings change, or a curve is gone."""
    record = stored_bake.peek_bake_record(action)
    if record is None:
        return "unbaked"
    whole = all(stored_bake.has_curve(action, armature, name) for name in record.curve_names.values())
    keys, names = keys or read_keys(action, armature), record.curve_names.values()
    inputs = _inputs(armature, recipe, action, rate, keys, names, shape_digest(armature))
    return "baked" if whole and record.inputs == inputs else "stale"


def known_state(rig: Rig, recipe: Recipe, action: bpy.types.Action) -> BakeState:
    """As `bake_state`, from the rig's memory if it keeps one."""
    if rig.bakes and action.name in rig.bakes:
        return rig.bakes[action.name][2]
    return bake_state(rig.object, recipe, action, rig.rate)


def known_start(rig: Rig, action: bpy.types.Action) -> float:
    return rig.bakes[action.name][1] if rig.bakes and action.name in rig.bakes else clip_range(action, rig.object)[0]


def clip_settings(armature: bpy.types.Object, recipe: Recipe, action: bpy.types.Action, rate: float) -> ClipSettings:
    """The user's word on a clip. A marker gives the zero point where the recipe does not."""
    own = recipe.clips.get(action.name, UNCORRECTED)
    frames = [frame for name, frame in stored_bake.read_pins(action) if name.strip().casefold() in ZERO_MARKERS]
    if not frames or own.zero_time is not None or own.zero != "auto":
        return own
    return replace(own, zero_time=max(0.0, (min(frames) - clip_range(action, armature)[0]) / rate))


def read_baked(rig: Rig, recipe: Recipe, reader: ClipReader, action: bpy.types.Action) -> Clip:
    """One action, baked with the user's corrections. Writes nothing."""
    return _read_baked(rig, recipe, reader, action)[0]


def _read_baked(rig: Rig, recipe: Recipe, reader: ClipReader, action: bpy.types.Action) -> tuple[Clip, float]:
    """The baked clip and its first frame, from the rig's memory if it keeps one."""
    known = {} if rig.bakes is None else rig.bakes
    if action.name not in known:
        keys = read_keys(action, rig.object)
        clip = _baked(rig, recipe, reader, action, reader.read(action, keys))
        state = None if rig.bakes is None else bake_state(rig.object, recipe, action, rig.rate, keys)
        known[action.name] = clip, clip_range(action, rig.object, keys)[0], state
    return known[action.name][:2]


def _bakes_ahead(
    rig: Rig, recipe: Recipe, reader: ClipReader, actions: Actions
) -> Iterator[tuple[Clip | AimstrideError, Keys]]:
    """Each action's bake or error, and its keys, in order."""
    fetched = in_spurts((action, read_keys(action, rig.object)) for action in actions)
    read = in_spurts((action, keys, _attempt(reader.read, action, keys)) for action, keys in fetched)
    return in_spurts(
        (_attempt(_baked, rig, recipe, reader, action, clip) if isinstance(clip, Clip) else clip, keys)
        for action, keys, clip in read
    )


def _attempt(stage: Callable[..., Clip], *arguments: object) -> Clip | AimstrideError:
    try:
        return stage(*arguments)
    except AimstrideError as error:
        return error


def _baked(rig: Rig, recipe: Recipe, reader: ClipReader, action: bpy.types.Action, clip: Clip) -> Clip:
    own = clip_settings(rig.object, recipe, action, rig.rate)
    clip = bake_clip(rig.body, clip, recipe.bake, own, stored_bake.read_taken_out(action, rig.body.leg_length))
    if oddities := reader.warnings.get(action.name):
        return replace(clip, bake=replace(clip.baked, warnings=(*oddities, *clip.baked.warnings)))
    return clip


def _inputs(
    armature: bpy.types.Object,
    recipe: Recipe,
    action: bpy.types.Action,
    rate: float,
    keys: Keys,
    baked_curves: Iterable[str],
    shape: str,
) -> str:
    motion = fingerprint(action, armature, set(map(curve_path, baked_curves)), keys)
    own = clip_settings(armature, recipe, action, rate)
    parts = motion, clip_range(action, armature, keys), round(rate, 4), recipe.rig, recipe.bake, own, shape
    return hashlib.sha256(repr(parts).encode()).hexdigest()[:20]


def _unknown_clips(recipe: Recipe) -> list[str]:
    known = action_names()
    return [
        f'the recipe corrects a clip "{name}", which this file lacks.{hint}'
        for name in recipe.clips
        if name not in known and (hint := did_you_mean(name, known))
    ]


def _headline(baked: int, tried: int, only_stale: bool) -> str:
    if not tried:
        return "Every bake is up to date" if only_stale else "The rig has no clips to bake"
    return f"Baked {counted(baked, 'clip')}" if baked == tried else f"Baked {baked} of {counted(tried, 'clip')}"
