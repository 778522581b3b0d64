"""Gathers a rig's clips for export: freshly baked, with the user's own curves and markers, and nothing written."""

from collections.abc import Mapping
from dataclasses import replace

import bpy

from ....runtime.errors import AimstrideError
from ....runtime.model.clip import Clip
from ...bridge.actions.curves import rig_actions
from ...bridge.export.curves import property_curves
from ...bridge.reading.clips import read_clip
from ...bridge.rig.rig import Rig
from ...bridge.stored.bake import peek_bake_record, read_pins
from ...bridge.stored.played import is_fire, is_fire_layer, is_recording
from ...offline.bake.marker_edits import Timing
from ...offline.bake.motion import FEET
from ...offline.export.settings import ExportSettings
from ...offline.recipe import Recipe
from ...offline.wording import listed
from ..bake import baked_clips, known_start, known_state
from ..outcome import Outcome
from ..work import Progress, Work

_RECOVERY_SLOT = "Jump_RecoveryAdditive"
_CLIPS_A_STEP = 8  # each step sets up the reader again, which is slow on a control rig


def gather_clips(rig: Rig, recipe: Recipe, outcome: Outcome) -> Work[dict[str, Clip]]:
    """Curves have the names that they are to have in the file. A clip that cannot be read is a failure."""
    actions, clips = _chosen_actions(rig, recipe.export, outcome), {}
    for done in range(0, len(actions), _CLIPS_A_STEP):
        yield Progress(done, len(actions), f"Reading {actions[done].name}")
        some = actions[done : done + _CLIPS_A_STEP]
        baked = baked_clips(rig, recipe, some)
        for action in some:
            try:
                if action.name not in baked:
                    read_clip(rig, action)  # for its error
                    raise AimstrideError(f'clip "{action.name}" cannot be baked. Bake it alone to see why.')
                clips[action.name] = _with_edits(rig, recipe, action, baked[action.name])
            except AimstrideError as error:
                outcome.failures.append(str(error))
    return clips


def additive_frames(rig: Rig, clips: Mapping[str, Clip], slots: Mapping[str, Mapping[str, str]]) -> dict[str, int]:
    """For each clip that plays as its difference from one of its own frames, that frame."""
    fire = {action.name: 0 for action in rig_actions(rig.object) if is_fire(action)}
    recoveries = [own[_RECOVERY_SLOT] for own in slots.values() if own.get(_RECOVERY_SLOT) in clips]
    return fire | {name: clips[name].frames - 1 for name in recoveries}


def _chosen_actions(rig: Rig, settings: ExportSettings, outcome: Outcome) -> list[bpy.types.Action]:
    chosen, recordings, unticked = [], [], []
    for action in rig_actions(rig.object):
        if is_fire_layer(action):
            outcome.notes.append(f"{action.name}: was left out, since it holds only differences, for Blender's NLA")
        elif is_recording(action) and not settings.recordings:
            recordings.append(action.name)
        elif not (settings.unticked or getattr(action, "aimstride_ticked", True)):
            unticked.append(action.name)
        else:
            chosen.append(action)
    if unticked and not chosen:
        raise AimstrideError("no clip is ticked. Tick some in the Clips panel, or turn on Unticked (--unticked).")
    for names, kind in ((recordings, "recordings"), (unticked, "unticked")):
        if names:
            outcome.notes.append(f"Left out {listed(names)}. To include such clips, turn on {kind.title()} (--{kind}).")
    return chosen


def _with_edits(rig: Rig, recipe: Recipe, action: bpy.types.Action, clip: Clip) -> Clip:
    bake, record = clip.baked, peek_bake_record(action)
    names, warnings = recipe.bake.curve_names(), list(bake.warnings)
    fresh = record is None or known_state(rig, recipe, action) == "baked"
    outdated = () if record is None or fresh else record.curve_names.values()
    curves = {names[standard]: values for standard, values in bake.curves.items()}
    curves |= {name: values for name, values in property_curves(rig, action).items() if name not in outdated}

    timing = Timing(known_start(rig, action), rig.rate)
    own = [timing.marker(pin) for pin in read_pins(action) if pin[0] not in FEET]
    inside = [marker for marker in own if -1e-6 <= marker.time <= clip.duration + 1e-6]
    if outside := [marker.name for marker in own if marker not in inside]:
        warnings.append(f"Markers outside its frames were left out: {listed(outside)}. Move them, or extend the clip.")
    markers = tuple(sorted([*bake.markers, *inside], key=lambda marker: (marker.time, marker.name)))
    return replace(clip, bake=replace(bake, curves=curves, markers=markers, warnings=tuple(warnings)))
