import json

import bpy
import numpy as np
import pytest

from aimstride.addon import cli
from aimstride.addon.bridge.actions.curves import fcurves, fingerprint
from aimstride.addon.bridge.files import open_input
from aimstride.addon.bridge.rig.rig import find_armature, open_rig
from aimstride.addon.offline.recipe import Recipe
from aimstride.addon.operators.check import Last
from aimstride.addon.services.check import audit_rig
from aimstride.addon.services.import_clips import import_clips
from aimstride.addon.services.work import finish

from .. import rigs
from .test_import_clips import export, start_afresh


def sliding_walk(rig, name="Slides"):
    """Frames 11 to 71. The root skids 8 cm sideways while only the left foot is down."""
    action = rigs.walk(rig, name, travel="hips", first=11, last=71)
    rigs.key_moves(
        action, rig, "root", range(11, 72), [(x, 0, 0) for x in np.interp(range(11, 72), [47, 52], [0, 0.08])]
    )
    return action


def findings(rule):
    return [each for each in Last.checked.findings if each.rule == rule]


def test_report_6_the_panel_names_the_slide_and_jumps_to_it(tmp_path):
    rig = rigs.base_rig()
    slides, clean = sliding_walk(rig), rigs.walk(rig)
    clean.use_fake_user = False
    before = [(fingerprint(action, rig), list(action.keys()), len(action.pose_markers)) for action in bpy.data.actions]

    assert bpy.ops.aimstride.check(directory=str(tmp_path)) == {"FINISHED"}
    (slide,) = findings("foot-slide")
    assert (slide.clip, slide.foot, slide.value) == ("Slides", "L", pytest.approx(0.08, abs=0.005))
    assert 41 <= slide.frames[0] <= 47 and 52 <= slide.frames[1] <= 60
    assert "Slides" in (tmp_path / "report.html").read_text("utf-8")
    assert rig.animation_data.action == clean
    assert before == [
        (fingerprint(action, rig), list(action.keys()), len(action.pose_markers)) for action in bpy.data.actions
    ]

    bpy.context.window_manager.aimstride_check.index = Last.checked.findings.index(slide)
    assert (rig.animation_data.action, bpy.context.scene.frame_current) == (slides, slide.frames[0])
    assert clean.users > 0


def test_edits_after_a_bake_are_found():
    rig = rigs.base_rig()
    walk = rigs.walk(rig)
    bpy.ops.aimstride.bake()
    bpy.ops.aimstride.check()
    assert not findings("stale-curve") and not findings("marker-order")
    walk.pose_markers.remove(next(marker for marker in walk.pose_markers if marker.name == "R"))
    for curve in fcurves(walk, rig):
        if curve.data_path == 'pose.bones["root"].location':
            curve.keyframe_points[-1].co.y *= 1.05
    bpy.ops.aimstride.check()
    assert [each.value for each in findings("stale-curve")] == [pytest.approx(0.1, abs=0.005)]
    assert [each.foot for each in findings("marker-order")] == ["L"]


def test_arms_with_no_legs_are_no_error():
    rig = rigs.base_rig(without=[f"{part}_{side}" for part in ("ball", "foot", "calf", "thigh") for side in "lr"])
    rigs.idle(rig)
    bpy.ops.aimstride.check()
    assert Last.checked.findings == [] and len(Last.checked.audit.clips) == 1


@pytest.mark.one_blender
@pytest.mark.slow
def test_the_command_gathers_files_and_sets_the_exit_status(tmp_path):
    folder, out = tmp_path / "clips", tmp_path / "out"
    folder.mkdir()
    sliding_walk(rigs.base_rig())
    bpy.ops.wm.save_as_mainfile(filepath=str(folder / "a.blend"), copy=True)

    def check(*options):
        status = cli.main(["check", str(folder), "--out", str(out), *map(str, options)])
        rows = json.loads((out / "report.json").read_text())["findings"]
        return status, {row["rule"]: (row["severity"], row["file"]) for row in rows}

    status, rules = check()
    assert (status, rules["foot-slide"]) == (0, ("warning", str(folder / "a.blend")))
    (recipe := tmp_path / "ci.toml").write_text(
        'format = 1\n[check.severities]\nfoot_slide = "error"\nempty_slots = "off"\n'
    )
    status, rules = check("--recipe", recipe)
    assert (status, rules["foot-slide"][0]) == (1, "error") and "empty-slots" not in rules
    (folder / "b.bvh").write_text("HIERARCHY")
    status, rules = check()
    assert (status, rules["unreadable"]) == (1, ("error", str(folder / "b.bvh"))) and "foot-slide" in rules


@pytest.mark.one_blender
def test_clean_motion_capture_does_not_slide_or_pop(data):
    for path in sorted(data.glob("*/*.bvh")):
        open_input(path)
        audit = finish(audit_rig(open_rig(find_armature(), Recipe().rig), Recipe()))
        assert len(audit.clips) == 1
        body_rules = {"joint-pop", "legs-cross", "limb-through-body", "bone-stretch"}
        assert not {each.rule for each in audit.findings} & {"foot-slide", "loop-pop", "unreadable", *body_rules}, path


def test_a_clip_that_was_imported_from_another_frame_rate_is_named(tmp_path):
    for name, fps in (("a", 30), ("b", 30), ("fast", 60)):
        export(tmp_path / f"{name}.bvh", fps)
    start_afresh()
    armature = rigs.base_rig()
    finish(import_clips(open_rig(armature, Recipe().rig), Recipe(), tmp_path))
    bpy.ops.aimstride.check()
    assert [(each.clip, each.value) for each in findings("mixed-rates")] == [("fast", 60)]
