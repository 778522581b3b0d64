"""Plays a scenario on a rig, and keeps it as an action."""

from dataclasses import replace
from pathlib import Path

import bpy

from ...runtime.play.scenario import Scenario
from ..bridge.actions.curves import assign
from ..bridge.blend import action_named, action_names, first_frame, fit_timeline
from ..bridge.held_weapon import key_weapons
from ..bridge.rig.rig import Rig
from ..bridge.stored.played import is_as_recorded, mark_recorded
from ..bridge.writing.clips import action_name, write_clip
from ..offline.recipe import Recipe
from ..offline.recording.frames import Recording, frame_count, record
from ..offline.wording import counted
from .aim.build import stale_sets
from .hold.weapons import starting_weapon
from .level import named_level
from .outcome import Outcome
from .pack.gather import build_pack
from .slots import slot_problems
from .weapon.edit import named_weapon
from .work import Progress, Work


def simulate(
    rig: Rig, recipe: Recipe, scenario: Scenario, name: str, folder: Path | None = None, rate: float = 60.0
) -> Work[tuple[Recording, Outcome]]:
    """`folder` is where the scenario's weapon files are. The action is left assigned."""
    yield Progress(0, 1, "Reading clips")
    first = starting_weapon(recipe) if scenario.weapon is None else scenario.weapon
    weapons = {each: named_weapon(rig.object, recipe, each, folder) for each in (first, *scenario.weapons) if each}
    warnings = stale_sets(rig.object, recipe)
    level = named_level(rig, recipe, scenario.level) if scenario.level else None
    pack = build_pack(rig, recipe, weapons, scenario.idle, scenario.muzzle, warnings)
    frames = frame_count(scenario, rig.rate)
    playing = record(pack, scenario, name, rig.rate, rate, level)
    while True:
        try:
            yield Progress(next(playing), frames, f"Playing {name}")
        except StopIteration as end:
            recording: Recording = end.value
            break
    action = _keep(rig, recording)
    shots = counted(recording.shots.count, "shot")
    outcome = Outcome(f'Recorded "{action.name}": {frames} frames, {shots}', warnings=warnings)
    if action.name != action_name(name):
        outcome.warnings.append(
            f'the action "{name}" is your own, was edited or is another rig\'s, '
            f'so the recording is called "{action.name}".'
        )
    if level and (out := [level.is_left_at(now.position[2, 0]) for now in recording.statuses])[-1]:
        outcome.warnings.append(
            f'by {out.index(True) / rig.rate:.1f} s the character has fallen off "{scenario.level}".'
        )
    outcome.warnings += slot_problems(recipe, action_names())
    if any(entry.jump or entry.crouch or any(entry.move or ()) for entry in scenario.at):
        outcome.notes += pack.notes()  # what the sets lack matters only to a character that leaves its spot
    return recording, outcome


def _keep(rig: Rig, recording: Recording) -> bpy.types.Action:
    """This rig's earlier recording of this name is replaced, unless it was edited. Any other action is not."""
    clip = recording.clip
    name, number = action_name(clip.name), 1
    while name in action_names() and not is_as_recorded(action_named(name), rig.object):
        number += 1
        name = action_name(f"{clip.name}_{number}")
    start = first_frame(rig.object)
    action = write_clip(rig, replace(clip, name=name), start)
    key_weapons(rig.object, action, [str(status.held_set[0]) for status in recording.statuses], start)
    mark_recorded(action, rig.object)
    assign(rig.object, action)
    fit_timeline(rig.object, clip.frames)
    return action
