"""Reads exported files with readers that are not ours, and gives what they find in Blender's axes and in metres."""

import importlib.util
import json
import os
import shutil
import subprocess
import sys
from pathlib import Path

import numpy as np
import pytest

HERE = Path(__file__).parent


def read_export(path, shares=(0.0, 1.0)):
    """Each take is sampled at these shares of its length."""
    command = _fbx_command() if path.suffix == ".fbx" else _gltf_command()
    done = subprocess.run([*command, str(path), json.dumps(shares)], capture_output=True, text=True, timeout=300)
    assert done.returncode == 0, done.stderr
    found = json.loads(done.stdout)
    assert found["problems"] == []
    names = [take["name"] for take in found["takes"]]
    assert len(set(names)) == len(names)
    found["takes"] = dict(zip(names, found["takes"], strict=True))
    axes = {
        ("POSITIVE_Z", "NEGATIVE_Y"): np.eye(3),
        ("POSITIVE_Y", "POSITIVE_Z"): np.array([[1, 0, 0], [0, 0, 1], [0, -1, 0]]),
    }
    turn = axes[found["up"], found["front"]]
    place = turn * found["metres_per_unit"]
    for node in found["nodes"].values():
        node["position"] = node["position"] @ place
    for sample in (sample for take in found["takes"].values() for sample in take["samples"]):
        sample["y"] = {name: node["y"] @ (turn * 1.0) for name, node in sample["nodes"].items()}
        sample["nodes"] = {name: node["position"] @ place for name, node in sample["nodes"].items()}
        sample["meshes"] = {name: list(points.values()) @ place for name, points in sample["meshes"].items() if points}
    return found


def _fbx_command():
    if importlib.util.find_spec("ufbx") is None:
        pytest.skip("reading FBX needs ufbx: pip install ufbx")
    return [sys.executable, "-P", str(HERE / "fbx_reader.py")]


def _gltf_command():
    modules = os.environ.get("AIMSTRIDE_NODE_MODULES", "")
    if not (
        shutil.which("node") and modules and all(Path(modules, name).is_dir() for name in ("three", "gltf-validator"))
    ):
        pytest.skip("reading glTF needs node, and AIMSTRIDE_NODE_MODULES naming a folder with three and gltf-validator")
    return ["node", str(HERE / "gltf_reader.mjs")]
