"""A whole day by real clicks: a rig, a gun and sixty clips of another skeleton go in, and a pack comes out."""

import os

import pytest

from aimstride.runtime import load_pack
from tests.window.clips import write_clips
from tests.window.conftest import BLENDER, install, sidebar_window

pytestmark = pytest.mark.slow

PLAYING = "rig().animation_data.action.name"
# A job that redoes an action changes its bake record, or replaces it.
RECORDS = """read = module('addon.bridge.stored.bake').peek_bake_record
{each.name: [each.session_uid, str(read(each))] for each in bpy.data.actions}"""


@pytest.fixture
def window(data, tmp_path):
    """On $BLENDER_5 where that is set, so that the two window tests cover two versions."""
    blender = os.environ.get("BLENDER_5") or BLENDER
    (tmp_path / "user").mkdir()
    with sidebar_window(blender, tmp_path, install(blender, tmp_path / "user")) as window:
        yield window


def test_a_workday(window, data, tmp_path):
    window.screenshot("day_1_empty")
    bring_in(window, data, tmp_path)
    make(window, tmp_path)
    play(window)
    look_at_a_finding(window)
    edit_one_clip(window)


def states(window):
    return {title: state for title, (state, _) in window.ask("steps()").items()}


def bring_in(window, data, folder):
    window.press_button("import_character(")
    window.choose_file(data / "rigs", "pab_arnaud_mesh.fbx")
    assert list(states(window).values()) == ["done", *["todo"] * 5]
    assert window.ask("steps()['Export'][1]") == "Save the .blend file first"
    window.screenshot("day_2_character")

    window.drop(folder / "clips", write_clips(data / "mocap", folder / "clips"))
    window.wait_until_idle()
    assert window.ask("steps()['Clips']") == ["done", "60 clips, all baked"]
    window.drop(data / "guns", ["quaternius_assault_rifle.glb"])
    window.screenshot("day_3_drop")
    window.do("key", "h")  # Hold Gun
    window.wait_until_idle()
    assert window.ask("steps()['Weapon']") == ["done", "quaternius_assault_rifle"]
    window.do("key", "ctrl+s")
    window.choose_file(folder, "hero.blend")


def make(window, folder):
    window.click_below("aimstride.make(", 39)  # the engines
    window.do("key", "r")
    assert window.ask("rig().aimstride.export.engine") == "runtime"
    window.press_button("aimstride.make(")
    window.screenshot("day_4_making")
    window.wait_until_idle()
    assert not window.ask("outcome().failures") and "todo" not in states(window).values()
    assert load_pack(folder / "aimstride-out" / "hero.aimpack").weapons
    window.screenshot("day_5_made")


def play(window):
    assert not window.ask("bpy.ops.aimstride.keep_action.poll()")
    window.press_button("aimstride.preview()", across=0.65)
    window.wait_for("preview() is not None")
    window.do("keydown", "w", "mousedown", 1)
    window.wait_for("preview().controller.simulation.status().state[0] == 'cycle'")
    window.screenshot("day_6_playing")
    window.do("keyup", "w", "mouseup", 1, "key", "Escape")
    window.wait_for("preview() is None")
    window.open_step("Play")
    window.press_button("keep_action(")
    window.wait_until_idle()
    assert window.ask("list(module('addon.ui.lookups').recording_names(rig()))") == ["Take_01"]
    window.screenshot("day_7_recording")


def look_at_a_finding(window):
    window.open_step("Check")
    window.press_button("show_finding(index=0")
    clip, frames = window.ask(
        "first = module('addon.operators.check').Last.checked.findings[0]\nfirst.clip, first.frames"
    )
    assert window.ask(f"{PLAYING}, bpy.context.scene.frame_current") == [clip, frames[0]]
    assert window.ask("is_in_view('Head') and is_in_view('LeftFoot')")
    window.screenshot("day_8_finding")


def edit_one_clip(window):
    """One of the sixty, from the end of the table, gets a key on its head."""
    window.open_step("Clips")
    x, y = window.find_button("tick_clips(", across=0.13)
    window.do("mousemove", x + 60, y + 160)
    for notches in (130, 20):  # a busy window drops a few
        window.do("click", "--repeat", notches, "--delay", 2, 5)
    window.do("click", 1)
    clip = window.ask(PLAYING)
    assert clip.startswith("Studio_Capture_Walk_Take")
    before = window.ask(RECORDS)
    window.ask("head = rig().pose.bones['Head']\nhead.rotation_quaternion.x += 0.05\nNone")
    window.ask("head.keyframe_insert('rotation_quaternion')")
    window.wait_for("steps()['Clips'][1].endswith(', 1 to bake')", seconds=60)
    assert states(window)["Export"] == "todo"
    window.wait_until_idle()
    window.screenshot("day_9_edited")

    window.press_button("aimstride.make(")
    window.wait_until_idle()
    after = window.ask(RECORDS)
    assert after.keys() == before.keys() and [name for name in after if after[name] != before[name]] == [clip]
    assert states(window)["Clips"] == states(window)["Export"] == "done"
    window.screenshot("day_10_redone")
