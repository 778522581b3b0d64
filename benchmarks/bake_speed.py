"""A bake against the script that a technical animator would write: `frame_set`, then `keyframe_insert`."""

from typing import Any

import bpy
import numpy as np

from aimstride.addon.bridge.actions import assign, rig_actions
from aimstride.addon.bridge.files import open_input
from aimstride.addon.bridge.rig import find_armature, open_rig
from aimstride.addon.bridge.writing import ClipWriter
from aimstride.addon.services.bake import bake_clips
from aimstride.addon.services.work import finish
from aimstride.runtime.blockout.generate import generate_clips
from aimstride.runtime.formats.recipe import Recipe
from tests.blender import rigs

from .figure import SAMPLE_DATA, Figure, best_time

QUATERNIUS = SAMPLE_DATA / "rigs" / "quaternius_ual" / "AnimationLibrary_Godot_Standard.gltf"
RIGIFY_SLOTS = [f"{gait}_Fwd{part}" for gait in ("Walk", "Jog") for part in ("", "_Start", "_Stop", "_Pivot")]
SKIN_VERTICES = 20_000


def bake(armature: Any) -> None:
    recipe = Recipe()
    outcome = finish(bake_clips(open_rig(armature, recipe.rig), recipe))
    assert not outcome.failures, outcome.failures


def plain_script(armature: Any, bones: list[str]) -> None:
    """It only keys the distance that the hips travel, and looks at the feet."""
    scene: Any = bpy.context.scene
    for action in rig_actions(armature):
        assign(armature, action)
        first, last = map(round, action.frame_range)
        places = []
        for frame in range(first, last + 1):
            scene.frame_set(frame)
            places.append([armature.matrix_world @ armature.pose.bones[name].head for name in bones])
        for frame, (hips, *_) in enumerate(places, start=first):
            armature["Scripted"] = (hips - places[0][0]).length
            armature.keyframe_insert('["Scripted"]', frame=frame)


def compare(work: str, armature: Any, target: float) -> Figure:
    body = open_rig(armature, Recipe().rig).body
    bones = [body.skeleton.names[body.humanoid.joints[role]] for role in ("hips", "left_foot", "right_foot")]
    ours, theirs = best_time(lambda: bake(armature), 3), best_time(lambda: plain_script(armature, bones), 2)
    measured = f"{ours:.2f} s, {theirs / ours:.1f}× faster"
    return Figure(work, measured, f"script: {theirs:.2f} s", f"{target:g}× faster", theirs / ours >= target)


def skin(armature: Any) -> None:
    """A cloud of vertices, each weighted to three deforming bones."""
    random = np.random.default_rng(0)
    mesh: Any = bpy.data.objects.new("Skin", bpy.data.meshes.new("Skin"))
    faces = np.arange(SKIN_VERTICES).reshape(-1, 4).tolist()
    mesh.data.from_pydata(random.uniform(0, 1, (SKIN_VERTICES, 3)).tolist(), [], faces)
    names = [bone.name for bone in armature.data.bones if bone.use_deform]
    owners = random.integers(len(names), size=(SKIN_VERTICES, 3))
    for index, name in enumerate(names):
        mesh.vertex_groups.new(name=name).add(np.flatnonzero((owners == index).any(axis=1)).tolist(), 1 / 3, "REPLACE")
    mesh.modifiers.new("Armature", "ARMATURE").object = armature
    armature.users_collection[0].objects.link(mesh)


def rigify_with_clips() -> Any:
    bpy.ops.wm.read_homefile(use_empty=True)
    armature = rigs.rigify_human(face=True)
    skin(armature)
    rig = open_rig(armature, Recipe().rig)
    with ClipWriter(rig) as writer:
        for clip in generate_clips(rig.body, Recipe().movement.for_body(rig.body), slots=RIGIFY_SLOTS).values():
            writer.write(clip)
    return armature


def measure() -> list[Figure]:
    figures = []
    if QUATERNIUS.exists():
        open_input(QUATERNIUS)
        figures.append(compare("Bake the 46 Quaternius clips, skinned", find_armature(), 8))
    return [*figures, compare(f"Bake {len(RIGIFY_SLOTS)} clips on a skinned Rigify human", rigify_with_clips(), 2)]
