"""Blender translates the names of new data. The bpy module has no translations, so this needs the application."""

import json
import os
import shutil
import subprocess
from pathlib import Path

import bpy
import pytest

from tests.blender import rigs

BLENDER = os.environ.get("BLENDER") or shutil.which("blender")
SOURCE = Path(__file__).resolve().parents[2]
SCRIPT = """
import json, os, pathlib, sys
import bpy

folder = pathlib.Path(sys.argv[-1])
sys.path.insert(0, str(folder))
from aimstride.addon import registration
from aimstride.addon.bridge.files import open_input

registration.register()
# Some builds ship no languages, so Blender is given a catalogue of its default names.
texts, results = bpy.app.translations, {}
names = "Action Armature Bone Collection Empty Group Layer Marker Material NlaTrack Object Scene Slot ViewLayer".split()
contexts = {"*", *filter(None, texts.contexts)}
texts.register("test", {texts.locale: {(context, name): "新" + name[::-1] for context in contexts for name in names}})
for translated in (False, True):
    bpy.context.preferences.view.use_translate_new_dataname = translated
    open_input(folder / "Walk.glb")
    bpy.ops.aimstride.import_clips(directory=str(folder / "clips"))
    bpy.ops.aimstride.bake()
    bpy.ops.object.empty_add()
    clips = {
        action.name: [[(marker.name, marker.frame) for marker in action.pose_markers], action["aimstride_bake"]]
        for action in bpy.data.actions
    }
    results[translated] = {"new object": bpy.context.object.name, "clips": clips}
(folder / "results.json").write_text(json.dumps(results))
"""


@pytest.mark.one_blender
@pytest.mark.skipif(not BLENDER, reason="no Blender application; set BLENDER to one")
def test_a_translated_blender_gives_the_same_clips(tmp_path):
    rigs.walk(rigs.base_rig())
    (tmp_path / "clips").mkdir()
    bpy.ops.export_scene.gltf(filepath=str(tmp_path / "Walk.glb"))
    bpy.ops.export_scene.fbx(filepath=str(tmp_path / "clips" / "Jog.fbx"))
    for package in ("addon", "runtime"):
        shutil.copytree(
            SOURCE / package, tmp_path / "aimstride" / package, ignore=shutil.ignore_patterns("__pycache__")
        )
    (tmp_path / "script.py").write_text(SCRIPT)
    options = ["--background", "--factory-startup", "--python-exit-code", "1", "--python", tmp_path / "script.py"]
    environment = os.environ | {"BLENDER_USER_RESOURCES": str(tmp_path / "user")}
    subprocess.run([BLENDER, *options, "--", tmp_path], check=True, timeout=300, env=environment)
    english, translated = json.loads((tmp_path / "results.json").read_text()).values()
    assert translated["new object"] != english["new object"]
    assert list(english["clips"]) == ["Jog", "Walk"]
    assert translated["clips"] == english["clips"]
