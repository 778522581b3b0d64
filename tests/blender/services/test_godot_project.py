"""The files of a Godot project, and what they leave alone. tests/godot/game plays them."""

import re

import pytest

from aimstride.addon.bridge.export.gltf_takes import Glb
from aimstride.addon.offline.godot.scenes import character_scene
from aimstride.runtime import AimstrideError
from tests.blender import playback
from tests.godot.game.game import write


def contents(folder):
    return {path: (path.read_bytes(), path.stat().st_mtime_ns) for path in folder.rglob("*") if path.is_file()}


@pytest.mark.slow
def test_a_project_is_whole_and_a_second_run_keeps_what_the_user_has_changed(tmp_path):
    rig = playback.mannequin()
    assert "press F5" in write(rig, tmp_path).notes[-1]
    assert 'run/main_scene="res://hero_course.tscn"' in (tmp_path / "project.godot").read_text()
    for file in (*tmp_path.rglob("*.tscn"), *tmp_path.rglob("*.gd")):
        for path in re.findall(r'(?: path=|preload\(|^extends )"(.+?)"', file.read_text("utf-8"), re.MULTILINE):
            assert (file.parent / path).is_file(), (file, path)
    assert (tmp_path / "addons/aimstride/LICENSE").read_text().startswith("MIT")
    assert "animations" not in Glb((tmp_path / "hero_model.glb").read_bytes()).document

    for name in ("project.godot", "hero.tscn", "hero_model.glb.import", "hero.glb"):
        (tmp_path / name).write_text("; the user's own\n")
    before, outcome = contents(tmp_path), write(rig, tmp_path)
    changed = {path.name for path, now in contents(tmp_path).items() if now != before.get(path)}
    assert changed == {"hero.aimpack", "hero.aimstride.json", "hero_model.glb", "hero.make.receipt"}
    assert "press F6" in outcome.notes[-1] and not outcome.warnings


def test_the_users_own_scene_of_that_name_is_not_replaced(tmp_path):
    (tmp_path / "hero.tscn").write_text("[gd_scene format=3]\n")
    before = contents(tmp_path)
    with pytest.raises(AimstrideError, match=r"hero\.tscn would be replaced"):
        write(playback.mannequin(), tmp_path)
    assert contents(tmp_path) == before


def test_names_stay_text_in_a_scene():
    text = character_scene('a"] \\ NodePath(é', "b.glb", 0.3, 1.8)
    assert 'path="a\\"] \\\\ NodePath(é.aimpack"' in text and 'name="a_] \\\\ NodePath(é"' in text
