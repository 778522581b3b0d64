"""The bake against the script that an animator would write, and its growth with the size of the job."""

import tracemalloc
from typing import Any

import bpy

from aimstride.addon import registration
from aimstride.addon.bridge.actions import assign, rig_actions
from aimstride.addon.bridge.files import open_input
from aimstride.addon.bridge.rig import find_armature, open_rig
from aimstride.addon.bridge.stored_recipe import read_recipe
from aimstride.addon.services.bake import bake_clips
from aimstride.addon.services.work import finish
from tests.blender import rigs

from .figure import SAMPLE_DATA, Figure, best_time

QUATERNIUS = SAMPLE_DATA / "rigs" / "quaternius_ual" / "AnimationLibrary_Godot_Standard.gltf"


def measure() -> list[Figure]:
    registration.register()
    figures = []
    if QUATERNIUS.exists():
        open_input(QUATERNIUS)
        figures.append(_against_script("the 46 Quaternius clips, skinned", find_armature(), "DEF-foot", 8))
    figures.append(_against_script("12 clips on a skinned Rigify rig", _rigify(), "DEF-foot", 2))
    return [*figures, _growth("frames in one take", 2_000, _take), _growth("clips", 60, _clips)]


def _bake(armature: Any) -> None:
    recipe = read_recipe(armature)
    outcome = finish(bake_clips(open_rig(armature, recipe.rig), recipe))
    assert not outcome.failures, outcome.failures


def _script(armature: Any, foot: str) -> None:
    """Distance from the root, and a marker wherever a foot comes near the floor."""
    scene, bones = bpy.context.scene, armature.pose.bones
    for action in rig_actions(armature):
        assign(armature, action)
        first, last = map(round, action.frame_range)
        before, down, armature["Script"] = None, {}, 0.0
        distance = 0.0
        for frame in range(first, last + 1):
            scene.frame_set(frame)
            root = (armature.matrix_world @ bones["root"].head).xy
            distance += (root - before).length if before else 0.0
            before, armature["Script"] = root, distance
            armature.keyframe_insert('["Script"]', frame=frame)
            for side in "LR":
                was, down[side] = down.get(side), (armature.matrix_world @ bones[f"{foot}.{side}"].head).z < 0.12
                if down[side] and was is False:
                    action.pose_markers.new(f"Script {side}").frame = frame


def _against_script(work: str, armature: Any, foot: str, target: float) -> Figure:
    ours, script = best_time(lambda: _bake(armature), 3), best_time(lambda: _script(armature, foot), 2)
    measured = f"{ours:.2f} s, {script / ours:.1f}× faster"
    return Figure(f"Bake {work}", measured, f"{script:.2f} s with frame_set", f"{target}×", script / ours >= target)


def _rigify() -> Any:
    """Walks on the IK feet, under a mesh of about 8,000 vertices."""
    bpy.ops.wm.read_homefile(use_empty=True)
    rig = rigs.rigify_human()
    bpy.ops.mesh.primitive_uv_sphere_add(segments=128, ring_count=64, location=(0, 0, 1))
    skin = bpy.context.object
    deforming = [bone.name for bone in rig.data.bones if bone.use_deform]
    for index, name in enumerate(deforming):
        vertices = [each for each in range(len(skin.data.vertices)) if (each - index) % len(deforming) < 3]
        skin.vertex_groups.new(name=name).add(vertices, 1 / 3, "REPLACE")
    skin.modifiers.new("Armature", "ARMATURE").object = rig
    frames = [1, 11, 21, 31, 41]
    step = [(0, 0, 0), (0, 0.2, 0), (0, 0, 0.1), (0, -0.2, 0), (0, 0, 0)]
    for number in range(12):
        action = rigs.key_moves(rigs.new_action(f"Walk {number}"), rig, "root", [1, 41], [(0, 0, 0), (0, -0.8, 0)])
        rigs.key_moves(action, rig, "foot_ik.L", frames, step)
        rigs.key_moves(action, rig, "foot_ik.R", frames, step[2:] + step[1:3])
    return rig


def _take(rig: Any, frames: int) -> None:
    rigs.walk(rig, travel="hips", last=frames, metres=frames / 30, cycles=frames / 30 + 0.3)


def _clips(rig: Any, count: int) -> None:
    walk = rigs.walk(rig)
    for _ in range(count - 1):
        walk.copy().use_fake_user = True


def _growth(what: str, usual: int, build: Any) -> Figure:
    seconds, peaks = [], []
    for size in (usual, 10 * usual):
        bpy.ops.wm.read_homefile(use_empty=True)
        bpy.context.scene.render.fps = 30
        rig = rigs.base_rig()
        build(rig, size)
        seconds.append(best_time(lambda rig=rig: _bake(rig), 2))
        tracemalloc.start()
        _bake(rig)
        peaks.append(tracemalloc.get_traced_memory()[1])
        tracemalloc.stop()
    slower, larger = seconds[1] / seconds[0], peaks[1] / peaks[0]
    measured = f"{seconds[1]:.2f} s: {slower:.1f}× the time, {larger:.1f}× the memory"
    return Figure(
        f"Bake {10 * usual:,} {what}",
        measured,
        f"{seconds[0]:.2f} s for {usual:,}",
        "about 10×",
        max(slower, larger) < 12,
    )
