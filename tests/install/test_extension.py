"""The built zip, in the bpy module."""

import importlib.util
import json
import os
import subprocess
import sys
import zipfile

import pytest

needs_bpy = pytest.mark.skipif(importlib.util.find_spec("bpy") is None, reason="needs the bpy module")

INSTALL_AND_USE = """
import json, os, sys
import bpy
from bl_pkg.bl_extension_cli import cli_extension_handler

report = {"validate": cli_extension_handler(["validate", sys.argv[1]])}
bpy.ops.extensions.package_install_files(filepath=sys.argv[1], repo="user_default", enable_on_install=True)
bpy.ops.wm.read_homefile(use_empty=True)
report["results"] = [*bpy.ops.aimstride.add_demo_character(), *bpy.ops.aimstride.bake(), *bpy.ops.aimstride.aim()]
report["poses"] = sum("aim_yaw" in action for action in bpy.data.actions)
report["absolute imports"] = [name for name in sys.modules if name.split(".")[0] == "aimstride"]
bpy.ops.preferences.addon_disable(module="bl_ext.user_default.aimstride")
report["left behind"] = [name for name in dir(bpy.types) if name.startswith("AIMSTRIDE")]
bpy.ops.preferences.addon_enable(module="bl_ext.user_default.aimstride")
report["settings kept"] = len(bpy.data.objects["Mannequin"].aimstride.aim) > 0
print("REPORT", json.dumps(report), flush=True)
os._exit(0)
"""


def test_the_zip_holds_the_product_and_nothing_else(extension_zip):
    names = zipfile.ZipFile(extension_zip).namelist()
    assert {name.split("/")[0] for name in names} == {
        *("__init__.py", "blender_manifest.toml", "LICENSE"),
        *("addon", "runtime"),
    }
    assert not [name for name in names if name.endswith((".pyc", ".whl"))]


@needs_bpy
def test_the_zip_validates_installs_works_and_turns_off_cleanly(extension_zip, tmp_path):
    done = subprocess.run(
        [sys.executable, "-c", INSTALL_AND_USE, str(extension_zip)],
        env=os.environ | {"BLENDER_USER_RESOURCES": str(tmp_path)},
        capture_output=True,
        text=True,
        timeout=600,
    )
    assert "REPORT" in done.stdout, done.stdout + done.stderr
    report = json.loads(done.stdout.partition("REPORT")[2].splitlines()[0])
    assert report.pop("poses") >= 18
    assert report == {
        "validate": 0,
        "results": ["FINISHED"] * 3,
        "absolute imports": [],
        "left behind": [],
        "settings kept": True,
    }
