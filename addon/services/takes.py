"""Tools that make game clips from takes. Each writes new actions, and leaves its source as it was."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass, replace

import bpy
import numpy as np

from ...runtime.errors import AimstrideError
from ...runtime.maths.arrays import Floats, Ints
from ...runtime.model.body import Body
from ...runtime.model.clip import DISTANCE, Clip, TravelSource
from ...runtime.model.slots import MOVES
from ...runtime.posing.kinematics import to_model
from ..bridge.actions.curve_copies import copy_curve, copy_own_curves
from ..bridge.actions.curves import clip_frames, clip_range, curve_path, fcurves, rig_actions
from ..bridge.actions.names import NAME_BYTES, fitted, free_name
from ..bridge.blend import action_names
from ..bridge.reading.clips import ClipReader
from ..bridge.rig.home import is_users
from ..bridge.rig.rig import Rig, open_rig
from ..bridge.rig.root_bone import add_root_bone
from ..bridge.stored.bake import peek_bake_record, read_pins, write_pins, write_taken_out
from ..bridge.stored.curve_edits import edited_curves
from ..bridge.stored.recipe import write_recipe
from ..bridge.writing.clips import ClipWriter
from ..offline.bake.clip import UNCORRECTED
from ..offline.bake.motion import FEET
from ..offline.bake.root_track import HIPS_TURN
from ..offline.mapping.needs import require_feet
from ..offline.mapping.standing import is_upright
from ..offline.recipe import Recipe
from ..offline.takes.root_motion import travel_taken_out, with_root_motion
from ..offline.takes.tools import loop_frames, moves_to_split, split_into_moves, straightened, trimmed_to_loop
from ..offline.wording import counted
from .bake import read_baked, store_bake
from .bake_summary import describe
from .outcome import Outcome
from .work import Progress, Work

Actions = Sequence[bpy.types.Action]
_ROOT_SUFFIXES: dict[TravelSource, str] = {
    "root": "_RootMotion",
    "object": "_ObjectMotion",
    "hips": "_HipsMotion",
    "none": "_InPlace",
}


@dataclass(frozen=True, eq=False)
class _Copy:
    clip: Clip
    suffix: str
    frames: Ints | None = None  # of the take, unless it has them all
    taken_out: Floats | None = None  # the travel that an in-place copy had
    pivot_time: float | None = None  # of a pivot that turned round: in place, its path does not double back


Tool = Callable[[Body, Clip], list[_Copy]]


def straighten_takes(rig: Rig, recipe: Recipe, actions: Actions) -> Work[Outcome]:
    return _squared(rig, recipe, actions, lambda body, clip: [_Copy(straightened(body, clip), "_Straight")])


def split_takes(rig: Rig, recipe: Recipe, actions: Actions) -> Work[Outcome]:
    def pieces(body: Body, clip: Clip) -> list[_Copy]:
        return [
            _Copy(piece, piece.name.removeprefix(clip.name), np.arange(first, last + 1))
            for piece, (_, first, last) in zip(split_into_moves(body, clip), moves_to_split(body, clip), strict=True)
        ]

    return _squared(rig, recipe, actions, pieces)


def loop_takes(rig: Rig, recipe: Recipe, actions: Actions) -> Work[Outcome]:
    return _squared(
        rig, recipe, actions, lambda body, clip: [_Copy(trimmed_to_loop(body, clip), "_Loop", loop_frames(body, clip))]
    )


def move_root_motion(rig: Rig, recipe: Recipe, actions: Actions, where: TravelSource) -> Work[Outcome]:
    """A rig that has no root bone to carry the travel is given one."""
    notes = []
    if where == "root" and "root" not in rig.body.humanoid.joints:
        name = add_root_bone(rig)
        notes.append(f'Added the bone "{name}" above all others, since the rig had no root bone')
        rig = open_rig(rig.object, recipe.rig)

    def moved(body: Body, clip: Clip) -> list[_Copy]:
        bake = clip.baked
        if bake.source == "none" and bake.treadmill is None:
            raise AimstrideError(f'clip "{clip.name}" has no travel, and its feet imply none, so it needs no copy.')
        taken_out = travel_taken_out(bake) if where == "none" and bake.kind in MOVES else None
        turns_round = taken_out is not None and bake.kind == "pivot" and abs(bake.turn) > HIPS_TURN
        pivot_time = float(np.interp(0, bake.curves[DISTANCE], clip.times)) if turns_round else None
        return [_Copy(with_root_motion(body, clip, where), _ROOT_SUFFIXES[where], None, taken_out, pivot_time)]

    outcome = yield from _copies(rig, recipe, actions, moved)
    outcome.notes[:0] = notes
    return outcome


def _squared(rig: Rig, recipe: Recipe, actions: Actions, tool: Tool) -> Work[Outcome]:
    """Copies that run along an axis of the scene."""
    if not _faces_by_chance(rig):
        return (yield from _copies(rig, recipe, actions, tool))
    recipe = replace(recipe, rig=replace(recipe.rig, facing="-Y"))
    outcome = yield from _copies(open_rig(rig.object, recipe.rig), recipe, actions, tool)
    if outcome.notes:
        outcome.notes.append("The rig's facing is now set to -Y. Before, it was the slant at which its takes begin")
    return outcome


def _faces_by_chance(rig: Rig) -> bool:
    """A rig whose rest pose does not stand faces where its takes begin. Once we have made clips for that, it stays."""
    skeleton = rig.body.skeleton
    if rig.placement.facing % 90 == 0 or is_upright(rig.body.humanoid, to_model(skeleton, skeleton.rest)):
        return False
    return all(map(is_users, rig_actions(rig.object)))


def _copies(rig: Rig, recipe: Recipe, actions: Actions, tool: Tool) -> Work[Outcome]:
    require_feet(rig.body)
    outcome, made = Outcome(), 0
    with ClipReader(rig) as reader, ClipWriter(rig) as writer:
        for done, source in enumerate(actions):
            yield Progress(done, len(actions), f"Copying {source.name}")
            try:
                for copy in tool(rig.body, read_baked(rig, recipe, reader, source)):
                    first_frame = clip_range(source, rig.object)[0] if copy.frames is None else 1
                    action = writer.write(replace(copy.clip, name=_copy_name(source.name, copy.suffix)), first_frame)
                    recipe = _carry_over(rig, recipe, source, action, copy)
                    write_recipe(rig.object, recipe)
                    record = store_bake(rig, recipe, action, read_baked(rig, recipe, reader, action))
                    if copy.frames is None:
                        _carry_edits(rig, source, action)
                    outcome.notes.append(f"{action.name}: {describe(record)}")
                    made += 1
            except AimstrideError as error:
                outcome.failures.append(str(error))
    outcome.headline = f"Made {counted(made, 'clip')}"
    return outcome


def _carry_over(rig: Rig, recipe: Recipe, source: bpy.types.Action, action: bpy.types.Action, copy: _Copy) -> Recipe:
    """The user's own curves. A copy of all the frames also keeps its source's corrections and other markers."""
    frames, record = clip_frames(source, rig.object), peek_bake_record(source)
    baked = set(map(curve_path, record.curve_names.values())) if record else set()
    copy_own_curves(rig.object, source, action, frames if copy.frames is None else frames[copy.frames], baked)
    if copy.taken_out is not None:
        write_taken_out(action, copy.taken_out, rig.body.leg_length)
    if copy.frames is not None:
        return recipe
    write_pins(action, [pin for pin in read_pins(source) if pin[0] not in FEET])
    own = recipe.clips.get(source.name, UNCORRECTED)
    if copy.pivot_time is not None:
        own = replace(own, kind="pivot", zero_time=copy.pivot_time)
    return recipe if own == UNCORRECTED else replace(recipe, clips=recipe.clips | {action.name: own})


def _carry_edits(rig: Rig, source: bpy.types.Action, action: bpy.types.Action) -> None:
    """Edited baked curves take the place of the copy's fresh ones, and count as edited there too."""
    curves, frames = fcurves(action, rig.object), clip_frames(action, rig.object)
    for curve in edited_curves(source, rig.object, peek_bake_record(source)).values():
        if fresh := curves.find(curve.data_path):
            curves.remove(fresh)
        copy_curve(curve, curves, (frames, frames) if curve.modifiers else None)


def _copy_name(stem: str, suffix: str) -> str:
    """An earlier copy may have been edited since, so it is never replaced."""
    return free_name(fitted(stem, NAME_BYTES - len(suffix) - 5) + suffix, action_names())
