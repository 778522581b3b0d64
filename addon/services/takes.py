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
from ...runtime.model.clip import Clip, TravelSource
from ..bridge.action_names import NAME_BYTES, fitted
from ..bridge.actions import clip_range
from ..bridge.reading import ClipReader
from ..bridge.rig import Rig, open_rig
from ..bridge.root_bone import add_root_bone
from ..bridge.stored_bake import read_pins, write_pins
from ..bridge.stored_recipe import write_recipe
from ..bridge.writing import ClipWriter
from .bake import read_baked, store_bake
from .bake_summary import counted, describe
from .outcome import Outcome
from .work import Progress, Work

Actions = Sequence[bpy.types.Action]
_ROOT_SUFFIXES: dict[TravelSource, str] = {
    "root": "_RootMotion",
    "object": "_ObjectMotion",
    "hips": "_HipsMotion",
    "none": "_InPlace",
}


def straighten_takes(rig: Rig, recipe: Recipe, actions: Actions) -> Work[Outcome]:
    return _copies(rig, recipe, actions, lambda clip: [straightened(rig.body, clip)], "_Straight", same_frames=True)


def split_takes(rig: Rig, recipe: Recipe, actions: Actions) -> Work[Outcome]:
    return _copies(rig, recipe, actions, lambda clip: split_into_moves(rig.body, clip), "", same_frames=False)


def loop_takes(rig: Rig, recipe: Recipe, actions: Actions) -> Work[Outcome]:
    return _copies(rig, recipe, actions, lambda clip: [trimmed_to_loop(rig.body, clip)], "_Loop", same_frames=False)


def move_root_motion(rig: Rig, recipe: Recipe, actions: Actions, where: TravelSource) -> Work[Outcome]:
    """A rig that has no root bone to carry the travel is given one."""
    notes = []
    if where == "root" and "root" not in rig.body.humanoid.joints:
        name = add_root_bone(rig)
        notes.append(f'Added the bone "{name}" above all others, since the rig had no root bone')
        rig = open_rig(rig.object, recipe.rig)

    def moved(clip: Clip) -> list[Clip]:
        bake = clip.baked
        if bake.source == "none" and bake.belt is None:
            raise AimstrideError(f'clip "{clip.name}" has no travel, and its feet imply none, so it needs no copy.')
        return [with_root_motion(rig.body, clip, where)]

    outcome = yield from _copies(rig, recipe, actions, moved, _ROOT_SUFFIXES[where], same_frames=True)
    outcome.notes[:0] = notes
    return outcome


def _copies(
    rig: Rig, recipe: Recipe, actions: Actions, tool: Callable[[Clip], list[Clip]], suffix: str, same_frames: bool
) -> Work[Outcome]:
    """A copy with the `same_frames` keeps its source's frame numbers, corrections and other markers."""
    require_feet(rig.body)
    outcome, made = Outcome(), 0
    with ClipReader(rig) as reader, ClipWriter(rig) as writer:
        for done, source in enumerate(actions):
            yield Progress(done, len(actions), f"Copying {source.name}")
            try:
                for copy in tool(read_baked(rig, recipe, reader, source)):
                    name = _free_name(source.name, copy.name.removeprefix(source.name) + suffix)
                    first_frame = clip_range(source, rig.object)[0] if same_frames else 1
                    action = writer.write(replace(copy, name=name), first_frame)
                    recipe = _carry_over(rig, recipe, source, action) if same_frames else recipe
                    record = store_bake(rig, recipe, action, read_baked(rig, recipe, reader, action))
                    outcome.notes.append(f"{action.name}: {describe(record)}")
                    made += 1
            except AimstrideError as error:
                outcome.failures.append(str(error))
    outcome.headline = f"Made {counted(made, 'clip')}"
    return outcome


def _carry_over(rig: Rig, recipe: Recipe, source: bpy.types.Action, copy: bpy.types.Action) -> Recipe:
    write_pins(copy, [pin for pin in read_pins(source) if pin[0] not in FEET])
    if source.name in recipe.clips:
        recipe = replace(recipe, clips=recipe.clips | {copy.name: recipe.clips[source.name]})
        write_recipe(rig.object, recipe)
    return recipe


def _free_name(stem: str, suffix: str) -> str:
    """An earlier copy may have been edited since, so it is never replaced."""
    name = fitted(stem, NAME_BYTES - len(suffix) - 5) + suffix
    names = (name, *(f"{name}_{number}" for number in range(2, len(bpy.data.actions) + 3)))
    return next(each for each in names if each not in bpy.data.actions)
