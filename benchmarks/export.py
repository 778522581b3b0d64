"""Export's accuracy as other readers see it, and its speed against Blender's own FBX exporter."""

import tempfile
from pathlib import Path

import bpy
import numpy as np
import pytest

from aimstride.addon import registration
from aimstride.addon.bridge.quiet import quietly
from aimstride.addon.services.work import finish
from tests.blender.exporting import misses, shipped, start_export

from .figure import Figure, best_time


def measure() -> list[Figure]:
    registration.register()
    bpy.ops.wm.read_homefile(use_empty=True)
    bpy.context.scene.render.fps = 30
    with quietly():
        bpy.ops.aimstride.add_demo_character()
        bpy.ops.aimstride.blockout()
    armature = bpy.data.objects["Mannequin"]
    with tempfile.TemporaryDirectory() as folder:
        return [
            _speed(armature, Path(folder)),
            *(_accuracy(armature, Path(folder), each) for each in ("unreal", "godot")),
        ]


def _speed(armature: bpy.types.Object, folder: Path) -> Figure:
    def stock() -> None:
        with quietly():
            bpy.ops.export_scene.fbx(
                filepath=str(folder / "stock.fbx"), bake_anim_simplify_factor=0, add_leaf_bones=False
            )

    ours, theirs = best_time(lambda: finish(start_export(armature, folder, "unreal")), 1), best_time(stock, 1)
    work = f"Bake and export the mannequin's {len(bpy.data.actions)} clips as FBX"
    return Figure(work, f"{ours:.1f} s ({theirs / ours:.1f}× faster)", f"{theirs:.1f} s, Blender's exporter alone")


def _accuracy(armature: bpy.types.Object, folder: Path, engine: str) -> Figure:
    reader = "FBX read by ufbx" if engine == "unreal" else "glTF read by three.js"
    try:
        takes = shipped(armature, folder, engine, shares=(1.0,))["takes"]
    except pytest.skip.Exception as reason:
        return Figure(reader, f"not measured: {reason}")
    actions = list(bpy.data.actions)[::4]
    found = [misses(takes[each.name]["samples"][0], armature, each, each.frame_range[1]) for each in actions]
    bone, angle, vertex = np.max(found, axis=0)
    measured = f"bones {bone * 1000:.3f} mm and {angle:.3f}°, vertices {vertex * 1000:.3f} mm"
    return Figure(f"{reader}: worst difference", measured, "Blender's evaluation", "0.1 mm", bool(bone < 1e-4))
