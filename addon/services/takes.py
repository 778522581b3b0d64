"""Tools that make game clips from takes. Each writes new actions, and leaves its source as it was."""

from collections.abc import Callable, Sequence
from dataclasses import replace

import bpy

from ...runtime.bake.motion import FEET
from ...runtime.bake.root_motion import with_root_motion
from ...runtime.bake.takes import split_into_moves, straightened, trimmed_to_loop
from ...runtime.errors import AimstrideError
from ...runtime.formats.recipe import Recipe
from ...runtime.mapping.needs import require_feet
from ...runtime.mapping.standing import is_upright
from ...runtime.model.body import Body
from ...runtime.model.clip import Clip, TravelSource
from ...runtime.posing.kinematics import to_model
from ...runtime.wording import counted
from ..bridge.action_names import NAME_BYTES, fitted, free_name
from ..bridge.actions import clip_range, rig_actions
from ..bridge.home import is_users
from ..bridge.reading import ClipReader
from ..bridge.rig import Rig, open_rig
from ..bridge.root_bone import add_root_bone
from ..bridge.stored_bake import read_pins, write_pins
from ..bridge.stored_recipe import write_recipe
from ..bridge.writing import ClipWriter
from .bake import read_baked, store_bake
from .bake_summary import describe
from .outcome import Outcome
from .work import Progress, Work

Actions = Sequence[bpy.types.Action]
Tool = Callable[[Body, Clip], list[Clip]]
_ROOT_SUFFIXES: dict[TravelSource, str] = {
    "root": "_RootMotion",
    "object": "_ObjectMotion",
    "hips": "_HipsMotion",
    "none": "_InPlace",
}


def straighten_takes(rig: Rig, recipe: Recipe, actions: Actions) -> Work[Outcome]:
    return _squared(rig, recipe, actions, lambda body, clip: [straightened(body, clip)], "_Straight", same_frames=True)


def split_takes(rig: Rig, recipe: Recipe, actions: Actions) -> Work[Outcome]:
    return _squared(rig, recipe, actions, split_into_moves, "", same_frames=False)


def loop_takes(rig: Rig, recipe: Recipe, actions: Actions) -> Work[Outcome]:
    return _squared(rig, recipe, actions, lambda body, clip: [trimmed_to_loop(body, clip)], "_Loop", same_frames=False)


def move_root_motion(rig: Rig, recipe: Recipe, actions: Actions, where: TravelSource) -> Work[Outcome]:
    """A rig that has no root bone to carry the travel is given one."""
    notes = []
    if where == "root" and "root" not in rig.body.humanoid.joints:
        name = add_root_bone(rig)
        notes.append(f'Added the bone "{name}" above all others, since the rig had no root bone')
        rig = open_rig(rig.object, recipe.rig)

    def moved(body: Body, clip: Clip) -> list[Clip]:
        bake = clip.baked
        if bake.source == "none" and bake.belt is None:
            raise AimstrideError(f'clip "{clip.name}" has no travel, and its feet imply none, so it needs no copy.')
        return [with_root_motion(body, clip, where)]

    outcome = yield from _copies(rig, recipe, actions, moved, _ROOT_SUFFIXES[where], same_frames=True)
    outcome.notes[:0] = notes
    return outcome


def _squared(rig: Rig, recipe: Recipe, actions: Actions, tool: Tool, suffix: str, same_frames: bool) -> Work[Outcome]:
    """Copies that run along an axis of the scene."""
    if not _faces_by_chance(rig):
        return (yield from _copies(rig, recipe, actions, tool, suffix, same_frames))
    recipe = replace(recipe, rig=replace(recipe.rig, facing="-Y"))
    outcome = yield from _copies(open_rig(rig.object, recipe.rig), recipe, actions, tool, suffix, same_frames)
    if outcome.notes:
        outcome.notes.append("The rig's facing is now set to -Y. Before, it was the slant at which its takes begin")
    return outcome


def _faces_by_chance(rig: Rig) -> bool:
    """A rig whose rest pose does not stand faces where its takes begin. Once we have made clips for that, it stays."""
    skeleton = rig.body.skeleton
    if rig.placement.facing % 90 == 0 or is_upright(rig.body.humanoid, to_model(skeleton, skeleton.rest)):
        return False
    return all(map(is_users, rig_actions(rig.object)))


def _copies(rig: Rig, recipe: Recipe, actions: Actions, tool: Tool, suffix: str, same_frames: bool) -> Work[Outcome]:
    """A copy with the `same_frames` keeps its source's frame numbers, corrections and other markers."""
    require_feet(rig.body)
    outcome, made = Outcome(), 0
    with ClipReader(rig) as reader, ClipWriter(rig) as writer:
        for done, source in enumerate(actions):
            yield Progress(done, len(actions), f"Copying {source.name}")
            try:
                for copy in tool(rig.body, read_baked(rig, recipe, reader, source)):
                    name = _copy_name(source.name, copy.name.removeprefix(source.name) + suffix)
                    first_frame = clip_range(source, rig.object)[0] if same_frames else 1
                    action = writer.write(replace(copy, name=name), first_frame)
                    recipe = _carry_over(recipe, source, action) if same_frames else recipe
                    write_recipe(rig.object, recipe)
                    record = store_bake(rig, recipe, action, read_baked(rig, recipe, reader, action))
                    outcome.notes.append(f"{action.name}: {describe(record)}")
                    made += 1
            except AimstrideError as error:
                outcome.failures.append(str(error))
    outcome.headline = f"Made {counted(made, 'clip')}"
    return outcome


def _carry_over(recipe: Recipe, source: bpy.types.Action, copy: bpy.types.Action) -> Recipe:
    write_pins(copy, [pin for pin in read_pins(source) if pin[0] not in FEET])
    if source.name in recipe.clips:
        return replace(recipe, clips=recipe.clips | {copy.name: recipe.clips[source.name]})
    return recipe


def _copy_name(stem: str, suffix: str) -> str:
    """An earlier copy may have been edited since, so it is never replaced."""
    return free_name(fitted(stem, NAME_BYTES - len(suffix) - 5) + suffix, bpy.data.actions.keys())
