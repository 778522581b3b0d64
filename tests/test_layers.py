"""Imports point one way, and stay relative so that one tree runs as an extension and as a package."""

import ast
import graphlib
import re
import sys
import tomllib
from collections import Counter
from functools import cache
from pathlib import Path

import pytest

from aimstride.addon.version import VERSION

TOP = Path(__file__).resolve().parents[1]
SOURCES = [
    path.relative_to(TOP)
    for part in ("runtime", "addon")
    for path in sorted((TOP / part).rglob("*.py"))
    if path.parent.name != "engines"
]
LAYERS = [
    ["runtime.errors", "runtime.limits", "addon.version"],
    ["runtime.arguments"],
    ["runtime.settings"],
    ["runtime.maths"],
    ["runtime.model"],
    ["runtime.weapons"],
    ["runtime.posing", "runtime.sim"],
    ["runtime.play"],
    ["runtime.compile"],
    ["runtime.formats"],
    ["runtime.__init__"],
    ["addon.offline"],
    ["addon.bridge"],
    ["addon.services"],
    ["addon.preview"],
    ["addon.operators"],
    ["addon.ui"],
    ["addon.registration"],
    ["addon.commands"],
    ["addon.cli", "addon.__init__"],
]
RANK = {name: rank for rank, names in enumerate(LAYERS) for name in names}
BLENDER = {"bpy", "bpy_extras", "bmesh", "mathutils", "gpu"}
BLENDER_DATA = r"\bbpy\.(?!types\b)\w+|\.(?:animation_data|pose\.bones|matrix_world|frame_set|use_fake_user)\b|action\["


def text(path):
    return (TOP / path).read_text(encoding="utf-8")


def more_than(most, things):
    return [thing for thing, count in Counter(things).items() if count > most]


@cache
def tree(path):
    return ast.parse(text(path))


def imports(path):
    """Each import's dotted name, and whether it was relative."""
    for node in ast.walk(tree(path)):
        if isinstance(node, ast.Import):
            yield from ((alias.name, False) for alias in node.names)
        elif isinstance(node, ast.ImportFrom):
            base = [*(path.parts[: -node.level] if node.level else ()), *filter(None, [node.module])]
            yield from ((".".join([*base, alias.name]), node.level > 0) for alias in node.names)


def layer(name):
    return ".".join(name.split(".")[:2])


def test_imports_point_one_way():
    wrong = [
        (path.as_posix(), layer(name))
        for path in SOURCES
        for own in [layer(".".join(path.with_suffix("").parts))]
        for name, relative in imports(path)
        if relative and layer(name) != own and RANK.get(layer(name), RANK["runtime.__init__"]) >= RANK[own]
    ]
    assert set(wrong) == {("runtime/play/pack.py", "runtime.compile")}  # when first needed, for a pack made in code


def test_no_modules_import_each_other_in_a_circle():
    """Imports inside a function or under TYPE_CHECKING count too."""
    modules = {".".join(path.with_suffix("").parts): path for path in SOURCES}
    needs = {
        module: {name if name in modules else name.rpartition(".")[0] for name, relative in imports(path) if relative}
        for module, path in modules.items()
    }
    graphlib.TopologicalSorter(needs).prepare()


def test_offline_code_needs_no_blender():
    offline = [path for path in SOURCES if path.parts[1] == "offline"]
    assert not [(p, name) for p in offline for name, _ in imports(p) if name.split(".")[0] in BLENDER]


def test_services_reach_blenders_data_only_through_the_bridge():
    """They may name `bpy.types`, in annotations."""
    services = [path for path in SOURCES if path.parts[1] == "services"]
    assert not [
        (p, name) for p in services for name, _ in imports(p) if name.split(".")[0] in BLENDER and name != "bpy"
    ]
    assert not [(p, use) for p in services for use in re.findall(BLENDER_DATA, text(p))]


def test_folders_stay_small_and_a_shared_prefix_is_a_folder():
    files = [path for path in SOURCES if path.stem != "__init__"]
    assert not more_than(25, (path.parent for path in files))
    assert not more_than(2, (path.parent / path.stem.split("_")[0] for path in files))


def test_no_public_class_name_is_used_twice():
    names = [name for path in SOURCES for name in re.findall(r"^class ([A-Z]\w*)", text(path), re.MULTILINE)]
    assert not more_than(1, names)


def test_the_runtime_stays_small_enough_to_port():
    assert sum(text(path).count("\n") for path in SOURCES if path.parts[0] == "runtime") < 11_850


def test_the_project_never_imports_itself_by_name():
    assert not [(p, name) for p in SOURCES for name, rel in imports(p) if not rel and name.startswith("aimstride")]


def test_the_runtime_needs_only_numpy_and_has_no_clock_or_global_randomness():
    allowed = (sys.stdlib_module_names | {"numpy"}) - {"time", "datetime", "random", "pickle"}
    runtime = [path for path in SOURCES if path.parts[0] == "runtime"]
    assert not [(p, name) for p in runtime for name, rel in imports(p) if not rel and name.split(".")[0] not in allowed]
    assert not [path for path in runtime if re.search(r"np\.random\.", text(path))]


@pytest.mark.parametrize("file", ["pyproject.toml", "blender_manifest.toml"])
def test_versions_agree(file):
    table = tomllib.loads((TOP / file).read_text(encoding="utf-8"))
    assert table.get("project", table)["version"] == VERSION


def test_every_package_is_shipped():
    listed = tomllib.loads((TOP / "pyproject.toml").read_text(encoding="utf-8"))["tool"]["setuptools"]["packages"]
    assert set(listed) == {".".join(["aimstride", *path.parent.parts]) for path in SOURCES}
