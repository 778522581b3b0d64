import json
from dataclasses import asdict, replace
from functools import cache
from html.parser import HTMLParser

import numpy as np
import pytest

from aimstride.addon.offline.aiming.layout import grid_codes
from aimstride.addon.offline.aiming.settings import AimSettings
from aimstride.addon.offline.aiming.solve import solve_grid
from aimstride.addon.offline.bake.clip import bake_clip
from aimstride.addon.offline.bake.settings import BakeSettings, ClipSettings
from aimstride.addon.offline.check.aim_rules import aim_findings
from aimstride.addon.offline.check.clip_rules import clip_findings
from aimstride.addon.offline.check.findings import Audit, Finding, audit_from_plain, graded
from aimstride.addon.offline.check.pack_rules import all_findings
from aimstride.addon.offline.check.settings import CheckSettings, Severities
from aimstride.addon.offline.check.subject import Subject
from aimstride.addon.offline.mannequin.clips import mannequin_clips
from aimstride.addon.offline.mannequin.holds import hold_pose
from aimstride.addon.offline.mannequin.skeleton import mannequin_body
from aimstride.addon.offline.reports.audit import write_report
from aimstride.addon.offline.takes.root_motion import with_root_motion
from aimstride.runtime.maths import quaternions
from aimstride.runtime.maths.angles import RIGHT, yaw_rotation
from aimstride.runtime.model.clip import Clip, Marker
from aimstride.runtime.model.pose import Pose
from aimstride.runtime.model.slots import SLOTS
from aimstride.runtime.posing.kinematics import to_local, to_model
from aimstride.runtime.posing.travel import in_place
from aimstride.runtime.sim.movement.settings import Movement
from tests.mannequin import mannequin_muzzle

BODY, SETTINGS = mannequin_body(), CheckSettings()
clips = cache(mannequin_clips)


def found(clip, rule, movement=None, **facts):
    findings = clip_findings(Subject(BODY, clip, **facts), SETTINGS, movement or Movement())
    return [each for each in findings if each.rule == rule]


def nudged(clip, role, axis, frames, metres):
    """Baked anew, with a joint and all below it moved."""
    model = to_model(BODY.skeleton, clip.pose)
    joints = BODY.skeleton.subtree(BODY.humanoid.joints[role])
    model.positions[axis, joints] += np.interp(np.arange(clip.frames), frames, metres).astype(np.float32)
    return bake_clip(BODY, Clip(clip.name, to_local(BODY.skeleton, model), clip.rate))


def audit_of(file, *baked, **fields):
    facts = tuple(Subject(BODY, clip).summary(SETTINGS.slide) for clip in baked)
    return Audit(file, clips=facts, **{"leg_length": BODY.leg_length, "skeleton": "same"} | fields)


def among(rule, *audits):
    return [each for each in all_findings(audits, SETTINGS) if each.rule == rule]


def test_a_whole_clean_set_raises_nothing():
    subjects = [Subject(BODY, clip, slots=(slot,)) for slot, clip in clips().items()]
    assert [each for subject in subjects for each in clip_findings(subject, SETTINGS, Movement())] == []
    assert all_findings([audit_of("a", *clips().values(), sets={"default": tuple(SLOTS)})], SETTINGS) == []


@pytest.mark.parametrize("frames", [1, 3, 10])
@pytest.mark.parametrize("axis", [0, 1])
def test_report_6_a_planted_foot_drifts_8_cm_in_a_stop(axis, frames):
    stop = clips()["Jog_Fwd_Stop"]
    held = Clip(stop.name, Pose.joined([stop.pose, stop.pose.take(-1).repeated(20)]), stop.rate)
    start = stop.frames + 2
    (slide,) = found(nudged(held, "right_foot", axis, [start, start + frames], [0, 0.08]), "foot-slide", first_frame=5)
    assert (slide.clip, slide.foot) == (stop.name, "R")
    assert slide.value == pytest.approx(0.08, abs=0.003)
    assert slide.frames[0] <= start + 5 and start + 5 + frames <= slide.frames[1]
    assert "right foot slides 8." in slide.message


def test_an_idle_whose_foot_creeps():
    idle = clips()["Idle_Hipfire"]
    crept = nudged(idle, "left_foot", 0, [0, idle.frames - 1], [0, 0.08])
    (slide,) = found(bake_clip(BODY, crept, own=ClipSettings(kind="idle")), "foot-slide")
    assert slide.value == pytest.approx(0.08, abs=0.003)


def test_jitter_that_goes_nowhere_is_no_slide():
    stop = clips()["Jog_Fwd_Stop"]
    held = Clip(stop.name, Pose.joined([stop.pose, stop.pose.take(-1).repeated(60)]), stop.rate)
    frames = np.arange(held.frames)
    shaky = nudged(held, "right_foot", 0, frames, 0.001 * (-1) ** frames)
    assert max(step.slide for step in Subject(BODY, shaky).steps) > 0.1
    assert found(shaky, "foot-slide") == []


def test_an_in_place_clip_is_judged_against_its_own_ground_speed():
    walk = bake_clip(BODY, with_root_motion(BODY, clips()["Walk_Fwd"], "none"))
    assert walk.baked.treadmill is not None and found(walk, "foot-slide") == []
    (slide,) = found(nudged(walk, "left_foot", 0, [5, 8, 21, 26], [0, 0.08, 0.08, 0]), "foot-slide")
    assert slide.value == pytest.approx(0.08, abs=0.01) and "own ground speed" in slide.problem


def test_a_slow_drift_is_not_hidden_by_the_heel_that_rises_against_it():
    start = clips()["Walk_Fwd_Start"]
    step = Subject(BODY, start).steps[-3]
    (first, last), foot = step.frames, {"L": "left_foot", "R": "right_foot"}[step.foot]
    drifting = nudged(start, foot, 1, [first + 1, last - 1, last + 2, last + 8], [0, 0.08, 0.08, 0])
    assert [each.value for each in found(drifting, "foot-slide")] == [pytest.approx(0.08, abs=0.02)]


def test_a_drift_is_not_hidden_by_a_capture_that_drifts_the_other_way_in_every_step():
    def drifting(odd):
        clip = clips()["Walk_Fwd_Start"]
        steps = Subject(BODY, clip).steps
        for step in steps:
            (first, last), foot = step.frames, {"L": "left_foot", "R": "right_foot"}[step.foot]
            metres = (odd if step is steps[-3] else -0.035) * (1 if step.foot == "L" else -1)  # outward
            clip = nudged(clip, foot, 0, [first + 1, last - 1, last + 2, last + 8], [0, metres, metres, 0])
        return found(clip, "foot-slide")

    assert drifting(-0.035) == []
    assert [each.value for each in drifting(0.045)] == [pytest.approx(0.045, abs=0.005)]


def test_a_foot_through_the_floor():
    (sunk,) = found(
        nudged(clips()["Walk_Fwd"], "left_foot", 2, [4, 5, 7, 8], [0, -0.06, -0.06, 0]), "foot-through-floor"
    )
    assert (sunk.foot, sunk.frames, sunk.value) == ("L", (5, 7), pytest.approx(0.06, abs=0.002))


def test_a_brief_dip_in_every_step_is_capture_noise_but_a_sunken_clip_is_not():
    start = dipped = clips()["Walk_Fwd_Start"]
    for step in Subject(BODY, start).steps:
        foot, middle = {"L": "left_foot", "R": "right_foot"}[step.foot], sum(step.frames) // 2
        dipped = nudged(dipped, foot, 2, [middle - 1, middle, middle + 1], [0, -0.05, 0])
    assert found(dipped, "foot-through-floor") == []
    assert len(found(nudged(start, "hips", 2, [0], [-0.05]), "foot-through-floor")) == 2


@pytest.mark.parametrize("drift", [False, True])
def test_a_pop_at_the_loop(drift):
    walk, head = clips()["Walk_Fwd"], BODY.humanoid.joints["head"]
    pose = walk.pose.copy()
    angles = np.interp(np.arange(walk.frames), [0 if drift else walk.frames - 2, walk.frames - 1], [0, 15])
    pose.rotations[:, head] = quaternions.multiply(pose.rotations[:, head], quaternions.about(RIGHT, angles))
    (pop,) = found(bake_clip(BODY, Clip("Walk", pose, 30)), "loop-pop")
    assert pop.value == pytest.approx(15, abs=0.1) and pop.frames == (walk.frames - 1,) * 2
    assert '"head"' in pop.problem


def test_a_loop_without_its_repeated_frame_and_a_take_do_not_pop():
    walk = clips()["Walk_Fwd"]
    assert found(bake_clip(BODY, Clip("Walk_Loop", walk.pose.take(slice(0, -1)), 30)), "loop-pop") == []
    part = walk.pose.take(slice(0, -8))
    assert found(bake_clip(BODY, Clip("Walk", part, 30)), "loop-pop") == []
    assert found(bake_clip(BODY, Clip("Walk_Loop", part, 30)), "loop-pop")


@pytest.mark.parametrize(("names", "frames"), [("LRRL", (6, 12)), ("LRL", (0, 12)), ("LR", None)])
def test_markers_must_alternate_across_the_seam_too(names, frames):
    markers = tuple(Marker(name, 0.2 * place) for place, name in enumerate(names))
    findings = found(clips()["Walk_Fwd"], "marker-order", stored_markers=(*markers, Marker("MagOut", 0.1)))
    assert [each.frames for each in findings] == [frames] * bool(frames)


def test_flat_and_stale_curves():
    walk = clips()["Walk_Fwd"]
    distance = walk.baked.curves["Distance"]
    assert found(walk, "stale-curve", stored_curves={"Distance": distance}) == []
    (stale,) = found(walk, "stale-curve", stored_curves={"Distance": distance / 2})
    assert stale.value == pytest.approx(distance[-1] / 2)
    assert found(walk, "stale-curve", stale=True)
    assert "Bake" in found(walk, "flat-curve", stored_curves={"Distance": distance * 0})[0].fix
    standing = Clip("Standing", clips()["Idle_Hipfire"].pose.take(0).repeated(30), 30.0)
    assert "kind" in found(bake_clip(BODY, standing, own=ClipSettings(kind="stop")), "flat-curve")[0].fix


def test_speed_and_stop_against_the_game():
    game = Movement(jog_speed=6.0, braking_friction=0.0, braking_deceleration=7.5)
    (speed,) = found(clips()["Jog_Fwd"], "clip-speed", game, slots=("Jog_Fwd",))
    assert speed.value == pytest.approx(4.0, abs=0.05) and "150%" in speed.problem
    (stop,) = found(clips()["Jog_Fwd_Stop"], "short-stop", game, slots=("Jog_Fwd_Stop",))
    assert "in 2.40 m" in stop.problem  # v² / 2a
    assert stop.value == pytest.approx(-clips()["Jog_Fwd_Stop"].baked.curves["Distance"][0])


@pytest.mark.parametrize("convention", ["lyra", "unreal"])
def test_mixed_conventions_across_files(convention):
    odd = bake_clip(BODY, clips()["Jog_Fwd"], BakeSettings(markers=convention))
    usual = audit_of("a", clips()["Walk_Fwd"], clips()["Walk_Bwd"])
    (mixed,) = among("marker-convention", usual, audit_of("b", odd))
    assert (mixed.file, mixed.clip) == ("b", odd.name) and convention in mixed.problem.lower()
    assert among("marker-convention", usual, audit_of("b", odd, skeleton="another")) == []


def test_a_loop_that_leads_with_the_other_foot():
    jog = clips()["Jog_Fwd"]
    lap = jog.frames - 1
    shifted = in_place(BODY, jog.pose, jog.baked.root).take((np.arange(jog.frames) + lap // 2) % lap)
    odd = bake_clip(BODY, Clip("MM_Rifle_Jog_B", shifted, 30))
    (leading,) = among("leading-foot", audit_of("a", odd, jog, clips()["Walk_Fwd"]))
    assert (leading.clip, leading.value) == ("MM_Rifle_Jog_B", pytest.approx(0.5, abs=0.06))


def test_mixed_rates_and_scales_and_slots_across_files():
    walk = clips()["Walk_Fwd"]
    giant = bake_clip(BODY, Clip("Giant", Pose(walk.pose.rotations, walk.pose.positions * 2), 30))
    audits = (
        audit_of("a", walk, giant, sets={"default": ("Walk_Fwd",)}),
        audit_of("b", walk, sets={"default": ("Jog_Fwd",)}),
        audit_of("c", bake_clip(BODY, replace(walk, rate=60.0)), metres_per_unit=0.01),
    )
    assert [(each.file, each.value) for each in among("mixed-rates", *audits)] == [("c", 60)]
    assert [(each.file, each.value) for each in among("mixed-scales", *audits)] == [
        ("a", pytest.approx(2, abs=0.001)),
        ("c", 0.01),
    ]
    assert [each.value for each in among("empty-slots", *audits)] == [len(SLOTS) - 2]


def test_aim_error_in_a_pose_and_between_poses():
    grid = solve_grid(BODY, hold_pose("rifle"), AimSettings(), mannequin_muzzle("rifle"))
    grid = replace(grid, clips=grid_codes(grid), frames=(0,) * 9)
    (between,) = aim_findings(BODY, "rifle", grid, AimSettings(), "unreal", SETTINGS)
    assert between.value == pytest.approx(14.0, abs=0.3)  # that of an ideal rigid gun in a triangulated 3×3 grid
    for smooth in ("unreal_grid", None):
        assert list(aim_findings(BODY, "rifle", grid, AimSettings(), smooth, SETTINGS)) == []
    bent = grid.additive.copy()
    bent.rotations[:, :, 4] = quaternions.multiply(yaw_rotation(3.0), bent.rotations[:, :, 4])
    (pose,) = aim_findings(BODY, "rifle", replace(grid, additive=bent), AimSettings(), "unreal_grid", SETTINGS)
    assert (pose.clip, pose.value) == ("CC", pytest.approx(3.0, abs=0.05))


def test_severities_come_from_the_settings():
    findings = [Finding(rule, "", "") for rule in ("foot-slide", "loop-pop", "unreadable")]
    result = graded(findings, Severities(foot_slide="info", loop_pop="off"))
    assert [(each.rule, each.severity) for each in result] == [("foot-slide", "info"), ("unreadable", "error")]


class Page(HTMLParser):
    def __init__(self, text):
        super().__init__()
        self.tags, self.attributes, self.text = [], [], ""
        self.feed(text)

    def handle_starttag(self, tag, attrs):
        self.tags.append(tag)
        self.attributes += attrs

    def handle_data(self, data):
        self.text += data


def test_the_report_keeps_names_as_text_and_fetches_nothing(tmp_path):
    name = "</title><img src=x onerror=go()>\"'&歩く</script>"
    slid = replace(nudged(clips()["Walk_Fwd"], "left_foot", 0, [5, 8, 21, 26], [0, 0.08, 0.08, 0]), name=name)
    findings = tuple(replace(each, file=name, problem=name) for each in found(slid, "foot-slide"))
    audit = audit_of(name, slid, clips()["TurnLeft_90"], findings=findings, about=(name,))
    assert audit_from_plain(json.loads(json.dumps(asdict(audit)))) == audit

    page = Page(write_report(tmp_path, [audit], findings).read_text("utf-8"))
    assert name in page.text and "img" not in page.tags
    assert (page.tags.count("script"), page.tags.count("svg")) == (1, 4)
    assert not [
        key for key, value in page.attributes if key in ("src", "onerror") or (key == "href" and value[0] != "#")
    ]
    report = json.loads((tmp_path / "report.json").read_text("utf-8"))
    (row,) = report["findings"]
    assert report["format"] == 1 and {"rule", "severity", "file", "clip", "frames", "value", "message"} <= row.keys()
    assert (row["rule"], row["clip"], row["value"]) == ("foot-slide", name, pytest.approx(0.08, abs=0.003))
