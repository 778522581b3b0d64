"""Which clips and objects go into an export, and what never does."""

import tempfile
import zipfile
from dataclasses import replace
from pathlib import Path

import bpy
import numpy as np
import pytest

from aimstride.addon.bridge.reading.clips import read_clip
from aimstride.addon.bridge.rig.rig import open_rig
from aimstride.addon.bridge.stored.played import RECORDED
from aimstride.addon.bridge.stored.recipe import read_recipe, write_recipe
from aimstride.addon.bridge.writing.clips import write_clip
from aimstride.addon.offline.aiming.settings import AimSettings
from aimstride.addon.offline.writing.toml import save_weapon
from aimstride.addon.services.work import finish
from aimstride.runtime import AimstrideError, load_pack
from aimstride.runtime.formats.sidecar import load_sidecar
from aimstride.runtime.formats.weapon import load_weapon
from tests.blender import rigs
from tests.blender.exporting import add_box, add_skin, misses, shipped, start_export
from tests.blender.services.export.cases import record_swap, textured


@pytest.mark.parametrize("engine", ["unity", "runtime"])
def test_the_sidecar_gives_the_speed_that_play_uses(tmp_path, engine):
    rig = rigs.base_rig()
    rigs.walk(rig, "Jog")  # at 2 m/s, which plays at one and a half times that at most
    finish(start_export(rig, tmp_path, engine))
    assert load_sidecar(tmp_path / "hero.aimstride.json")["movement"]["jog_speed"] == pytest.approx(3.0, abs=0.05)


@pytest.mark.parametrize("engine", ["unity", "runtime"])
def test_recordings_and_unticked_clips_are_exported_only_when_asked_for(tmp_path, engine):
    rig = rigs.base_rig()
    idle = rigs.idle(rig)
    rigs.walk(rig).aimstride_ticked = False
    rigs.walk(rig, "course")[RECORDED] = True

    def exported(**settings):
        finish(start_export(rig, tmp_path, engine, **settings))
        clips = set(load_sidecar(tmp_path / "hero.aimstride.json")["clips"])
        assert engine != "runtime" or set(load_pack(tmp_path / "hero.aimpack").clips) == clips
        return {name for name in clips if "_A" not in name}

    assert exported() == {"Idle"}
    assert exported(unticked=True) == {"Idle", "Walk"}
    assert exported(recordings=True) == {"Idle", "course"}
    idle.aimstride_ticked = False
    with pytest.raises(AimstrideError, match="no clip is ticked"):
        exported()


def test_a_keyed_delta_transform_exports_the_same_from_any_frame(tmp_path):
    rig = rigs.base_rig()
    add_skin(rig)
    idle, walk = rigs.idle(rig), rigs.walk(rig, travel="none")
    rigs.key(walk, rig, None, "delta_location", [1, 31], [(0, 0, 0), (0, -2, 0)])
    rigs.key(walk, rig, None, "delta_rotation_euler", [1, 31], [(0, 0, 0), (0, 0, 0.3)])
    rigs.play(rig, walk)
    listings = []
    for frame in (1, 20):
        bpy.context.scene.frame_set(frame)
        found = shipped(rig, tmp_path / str(frame), "unity")
        listings.append(found["sidecar"]["export"])
    assert listings[0] == listings[1]

    opened = open_rig(rig, read_recipe(rig).rig)
    written = write_clip(opened, read_clip(opened, idle))
    assert max(misses(found["takes"]["Walk"]["samples"][1], rig, walk, 31)) < 0.01
    # A clip that we write says where the deltas are, so the walk leaves nothing behind in it.
    assert np.all(np.array(misses(found["takes"]["Idle"]["samples"][0], rig, written, 1)) < (1e-4, 0.01, 2e-4))


def collection(name, parent, *things):
    made = bpy.data.collections.new(name)
    parent.children.link(made)
    for thing in things:
        bpy.context.scene.collection.objects.unlink(thing)
        made.objects.link(thing)
    return made


@pytest.mark.parametrize("engine", ["unity", "godot"])
def test_hidden_meshes_stay_behind_but_every_weapon_goes(tmp_path, engine):
    rig, top = rigs.base_rig(), bpy.context.scene.collection
    rigs.idle(rig)
    names = ["Backup", "Unreleased", "Twice", "Off", "Pistol", "Slide", "Cutter"]
    boxes = {name: add_box(name, (-0.8, 0, 1.4), (0.1, 0.1, 0.1), rig, "hand_r") for name in names}
    collection("Old", top, boxes["Backup"], boxes["Twice"])
    bpy.context.view_layer.layer_collection.children["Old"].exclude = True
    collection("Inner", skins := collection("Skins", top), boxes["Unreleased"])
    skins.hide_render = True
    top.objects.link(boxes["Twice"])
    for name in ("Slide", "Cutter"):
        boxes[name].parent, boxes[name].parent_type = boxes["Pistol"], "OBJECT"
    boxes["Cutter"].display_type = "WIRE"
    for name in ("Off", "Pistol", "Slide", "Cutter"):
        boxes[name].hide_render = True
    write_recipe(rig, replace(read_recipe(rig), aim={"pistol": AimSettings("Idle", muzzle="Pistol")}))
    found = shipped(rig, tmp_path, engine)
    assert found["nodes"].keys() & names == {"Twice", "Pistol", "Slide"}
    (note,) = [each for each in found["outcome"].notes if "disabled in renders" in each]
    assert "Backup" in note and "Off" in note


@pytest.mark.parametrize("engine", ["unreal", "godot", "runtime"])
def test_no_export_holds_a_path_of_this_machine(tmp_path, engine):
    home = tmp_path / "private_client"
    rig = rigs.base_rig()
    rigs.idle(rig)
    body, pictures = add_skin(rig), []
    body.data.uv_layers.new()
    for index, folder in enumerate((home / "a", home / "b")):
        image = bpy.data.images.new("skin", 2, 2)
        image.pixels = [index / 2] * 16
        image.save(filepath=str(folder / "skin.png"))
        pictures.append((folder / "skin.png").read_bytes())
        body.data.materials.append(textured(bpy.data.images.load(str(folder / "skin.png"))))
    packed = bpy.data.images.new("C:\\private_client\\eye.png", 2, 2)
    packed.pack()
    packed.filepath_raw = packed.name
    body.data.materials.append(textured(packed))
    body.data.polygons[1].material_index, body.data.polygons[2].material_index = 1, 2
    save_weapon(home / "vandal.toml", replace(load_weapon("rifle"), name="vandal"))
    write_recipe(rig, replace(read_recipe(rig), weapon=str(home / "vandal.toml")))
    bpy.ops.wm.save_as_mainfile(filepath=str(home / "hero.blend"))
    finish(start_export(rig, home / "out", engine))
    if engine != "runtime":
        (home / "vandal.toml").unlink()  # its warning names the file
        model = home / "out" / shipped(rig, home / "out", engine)["sidecar"]["export"]["file"]
        assert all(picture in model.read_bytes() for picture in pictures)
    for path in filter(Path.is_file, (home / "out").rglob("*")):
        data = path.read_bytes()
        if zipfile.is_zipfile(path):
            with zipfile.ZipFile(path) as archive:
                data = b"".join(map(archive.read, archive.namelist())).replace(b"\0", b"")
        assert b"private_client" not in data and tempfile.gettempdir().encode() not in data, path.name


@pytest.mark.parametrize("engine", ["unity", pytest.param("godot", marks=pytest.mark.one_blender)])
def test_a_recording_shows_the_weapon_that_is_held(tmp_path, engine):
    rig = rigs.base_rig()
    recording = record_swap(rig, tmp_path)
    for frame, shown in ((1, ["Rifle"]), (30, ["Pistol"]), (2, ["Rifle"]), (31, ["Pistol"])):
        bpy.context.scene.frame_set(frame)
        for hidden in ("hide_render", "hide_viewport"):
            assert [name for name in ("Rifle", "Pistol") if not getattr(bpy.data.objects[name], hidden)] == shown

    takes = shipped(rig, tmp_path, engine, recordings=True)["takes"]
    assert takes["swap"]["samples"][1]["meshes"].keys() == {"Rifle", "Pistol"}
    if engine == "unity":
        assert [each["hidden"] for each in takes["swap"]["samples"]] == [["Pistol"], ["Rifle"]]
        assert [each["hidden"] for each in takes["Idle"]["samples"]] == [["Pistol"], ["Pistol"]]
        assert shipped(rig, tmp_path, engine)["takes"]["Idle"]["samples"][0]["hidden"] == ["Pistol"]
    assert misses(takes["swap"]["samples"][1], rig, recording, 31)[0] < 1e-4
    pistol = takes["swap"]["samples"][1] | {"meshes": {"Pistol": takes["swap"]["samples"][1]["meshes"]["Pistol"]}}
    assert misses(pistol, rig, recording, 31)[2] < 2e-4
