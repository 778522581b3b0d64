"""Generated clips against what people do. Bands are from force-plate trials and the ACCAD captures."""

from dataclasses import replace
from functools import cache

import numpy as np
import pytest

from aimstride.addon.offline.bake.clip import bake_clip
from aimstride.addon.offline.blockout.generate import Sources, generate_clips
from aimstride.addon.offline.check.body_rules import body_findings
from aimstride.addon.offline.check.settings import CheckSettings
from aimstride.addon.offline.mannequin.clips import mannequin_clips
from aimstride.addon.offline.maths.rotations import heading_of
from aimstride.runtime.maths import quaternions
from aimstride.runtime.maths.angles import pitch_of, unwrap, yaw_of
from aimstride.runtime.model.clip import Clip
from aimstride.runtime.model.slots import SLOTS
from aimstride.runtime.posing.kinematics import ray_of, to_local, to_model
from aimstride.runtime.sim.movement.settings import Movement
from tests.mannequin import mannequin_muzzle
from tests.oracles import gait

from .test_blockout import BODY, at, clip, soles

WALK_TRUNK = {"pelvis_turn": (9, 18), "pelvis_list": (7, 11), "shoulder_turn": (4, 9), "arm_swing": (26, 40)}
RUN_TRUNK = {"pelvis_turn": (14, 23), "pelvis_list": (11, 24), "shoulder_turn": (10, 18), "arm_swing": (60, 85)}
BANDS = {
    1.2: {"cadence": (105, 116), "knee_bend": (65, 76), "bounce": (0.022, 0.042), **WALK_TRUNK},
    3.0: {"cadence": (155, 171), "knee_bend": (90, 108), "bounce": (0.06, 0.1), **RUN_TRUNK},
    4.0: {"cadence": (164, 182), "knee_bend": (105, 121), "bounce": (0.06, 0.1), **RUN_TRUNK},
    5.0: {"cadence": (180, 201), "knee_bend": (110, 131), "bounce": (0.05, 0.1), **RUN_TRUNK},
}


def tracks(made):
    positions = to_model(BODY.skeleton, made.pose).positions.astype(float)
    return {role: positions[:, joint] for role, joint in BODY.humanoid.joints.items()}


@cache
def unarmed(slot, **movement):
    return generate_clips(BODY, Movement(**movement), slots=[slot])[slot]


def lean(made):
    """Degrees of the trunk, forward and to the right."""
    x, y, z = at(made, "neck_01") - at(made, "pelvis")
    return np.degrees(np.arctan2([-y, -x], z))


def head_turn(made):
    rotations = to_model(BODY.skeleton, made.pose).rotations[:, BODY.humanoid.joints["head"]]
    return quaternions.multiply(rotations, quaternions.inverse(rotations[:, :1]))


def barrel(made):
    return ray_of(to_model(BODY.skeleton, made.pose), mannequin_muzzle())[1]


@pytest.mark.parametrize("speed", BANDS)
def test_cycles_fall_within_the_measured_bands(speed):
    made = unarmed("Jog_Fwd", jog_speed=speed)
    found = gait.figures(tracks(made), made.rate, made.duration / 2)
    assert {key: found[key] for key, (low, high) in BANDS[speed].items() if not low <= found[key] <= high} == {}
    assert found["shoulders_with_pelvis"] < -0.5


def test_no_joint_is_faster_than_a_persons():
    for slot in SLOTS:
        ground = clip(slot).baked.root.positions[2] < 1e-4
        assert (gait.peaks(tracks(clip(slot)), 30, ground, BODY.leg_length) < gait.LIMITS).all(), slot


def test_side_steps_never_cross_the_ankles_and_a_faster_strafe_turns_the_hips():
    for slot in SLOTS.values():
        if slot.cardinal in ("Left", "Right") and slot.gait != "Jog":
            assert (at(clip(slot.name), "foot_l") - at(clip(slot.name), "foot_r"))[0].min() > 0.09, slot.name
    for slot, sign in (("Jog_Left", -1), ("Jog_Right", 1)):
        assert sign * (yaw_of(at(clip(slot), "thigh_r") - at(clip(slot), "thigh_l")).mean() - 90) > 45


def test_side_steps_spread_the_feet_less_than_a_leg_is_long():
    for slot, most in (("Walk_Left", 0.75), ("Walk_Right", 0.75), ("Crouch_Walk_Left", 0.83)):
        assert (at(clip(slot), "foot_l") - at(clip(slot), "foot_r"))[0].max() < most, slot


def test_no_ankle_bends_further_than_the_captures():
    """They reach 55° forward. Sideways it is 35°, but for one stumble."""
    standing = to_model(BODY.skeleton, BODY.standing).rotations
    for slot in SLOTS:
        model = to_model(BODY.skeleton, clip(slot).pose)
        for leg in BODY.humanoid.legs():
            undo = quaternions.multiply(standing[:, leg.end], quaternions.inverse(model.rotations[:, leg.end]))
            shin = quaternions.rotate(undo, model.positions[:, leg.lower] - model.positions[:, leg.end])
            assert np.degrees(np.arctan2(-shin[1], shin[2])).max() < 50, slot
            assert np.degrees(np.arcsin(abs(shin[0]) / np.linalg.norm(shin, axis=0))).max() < 35, slot


@pytest.mark.parametrize("slot", ["Jog_Left_Start", "Jog_Right_Start", "Jog_Left_Pivot", "Jog_Right_Stop"])
def test_a_free_hand_stays_out_of_the_thigh_that_the_trunk_leans_over(slot):
    made, along = unarmed(slot), np.linspace(0, 1, 9)[:, None, None]
    for side in "lr":
        hip, knee, knuckle = (at(made, f"{bone}_{side}") for bone in ("thigh", "calf", "middle_01"))
        assert np.linalg.norm(hip + (knee - hip) * along - knuckle, axis=1).min() > 0.1


def test_a_stop_plants_a_foot_ahead_leans_back_sinks_and_settles():
    stop, idle = clip("Jog_Fwd_Stop"), clip("Idle_Hipfire")
    pelvis = at(stop, "pelvis")
    lowest = pelvis[2].argmin()
    assert pelvis[1, lowest] - at(stop, "foot_l")[1, lowest] > 0.25
    assert np.array(soles(stop))[0, :, lowest, 2].min() < 1e-3
    assert lean(stop)[0].min() < lean(idle)[0, 0] - 6
    assert pelvis[2, lowest] < pelvis[2, -1] - 0.08
    assert abs(np.diff(pelvis[:, -3:])).max() < 0.003


@pytest.mark.parametrize("slot", ["Jog_Fwd_Stop", "Walk_Fwd_Stop"])
def test_the_hips_do_not_back_away_in_a_stop(slot):
    assert np.diff(at(clip(slot), "pelvis")[1]).max() * 30 < 0.1


def test_every_stop_begins_on_one_foot():
    for slot in (each.name for each in SLOTS.values() if each.kind == "stop"):
        assert (np.array(soles(clip(slot)))[:, :, 0, 2].min(axis=1) < 1e-3).sum() == 1, slot


@pytest.mark.parametrize(("slot", "sign"), [("Jog_Left_Pivot", 1), ("Jog_Right_Pivot", -1)])
def test_a_sideways_pivot_leans_the_new_way_with_its_feet_under_it(slot, sign):
    made = clip(slot)
    turning = int(abs(made.baked.curves["Distance"]).argmin())
    pushing = slice(turning + 2, turning + 8)
    feet = np.array([at(made, f"foot_{side}")[:, pushing] for side in "lr"])
    assert abs(feet[0, 0] - feet[1, 0]).max() < 0.85 and feet[:, 2].max() < 0.3
    assert (sign * lean(made)[1, pushing]).max() > 12


def test_a_jump_pushes_through_knees_and_ankles_and_a_landing_gives_by_its_speed():
    start = clip("Jump_Start")
    off = int(np.argmax(at(start, "root")[2] > 0)) - 1
    knees, (heel, ball) = gait.knee_bends(tracks(start)).mean(axis=0), np.array(soles(start))[0, :, off, 2]
    assert knees[:off].max() > knees[off] + 20 and heel > 0.08 and ball < 1e-3
    for slot in ("Jump_Fall_Land", "Jump_RecoveryAdditive"):
        soft, hard = (at(unarmed(slot, jump_speed=speed), "pelvis")[2] for speed in (2.5, 4.2))
        assert hard[-1] - hard.min() > 2 * (soft[-1] - soft.min()) > 0.05


def test_a_turn_leads_with_the_head_and_keeps_each_foot_on_its_side():
    for slot in (each for each in SLOTS.values() if each.kind == "turn"):
        made = clip(slot.name)
        ahead = np.sign(slot.turn) * (unwrap(heading_of(head_turn(made))) - made.baked.root.yaws)
        assert ahead[6] > 20 and ahead.min() > -0.5, slot.name
        across = (at(made, "thigh_l") - at(made, "thigh_r"))[:2]
        apart = ((at(made, "foot_l") - at(made, "foot_r"))[:2] * across / np.linalg.norm(across, axis=0)).sum(axis=0)
        assert apart.min() > 0.1, slot.name


@pytest.mark.parametrize("behind", [-0.15, 0.15])
def test_a_turn_never_crosses_the_legs_of_a_narrow_stance_that_is_off_the_root(behind):
    model = to_model(BODY.skeleton, BODY.standing.repeated(30))
    model.positions[1, BODY.skeleton.subtree(BODY.humanoid.joints["hips"])] += behind
    idle = bake_clip(BODY, Clip("Idle", to_local(BODY.skeleton, model), 30.0))
    turns = ["TurnLeft_90", "TurnRight_180"]
    for made in generate_clips(BODY, Movement(), slots=turns, sources=Sources({"Idle_Hipfire": idle})).values():
        assert body_findings(BODY, made, CheckSettings()) == []


def test_a_crouch_lowers_the_head_by_about_a_third_and_keeps_the_knees_off_the_floor():
    assert 0.29 < 1 - at(clip("Crouch_Idle"), "head")[2, 0] / at(clip("Idle_Hipfire"), "head")[2, 0] < 0.37
    for slot in (each.name for each in SLOTS.values() if each.gait == "Crouch"):
        assert min(at(clip(slot), f"calf_{side}")[2].min() for side in "lr") > 0.09, slot


def test_a_long_trunk_stoops_less_so_that_its_head_stays_over_its_feet():
    standing = BODY.standing.copy()
    standing.positions[:, [*BODY.humanoid.spine, BODY.humanoid.joints["head"]]] *= 3
    for made in generate_clips(replace(BODY, standing=standing), Movement(), slots=["Crouch_Walk_Fwd"]).values():
        assert (at(made, "root") - at(made, "head"))[1].max() < 0.6


def test_an_idle_shifts_its_weight():
    assert 0.04 < np.ptp(at(clip("Idle_Hipfire"), "pelvis")[0]) < 0.09


def test_the_head_and_the_weapon_ride_a_jog_and_less_a_walk():
    def ridden(made):
        return np.array([np.ptp(angle) for angle in (yaw_of(barrel(made)), heading_of(head_turn(made)))])

    jog, walk = ridden(clip("Jog_Fwd")), ridden(clip("Walk_Fwd"))
    assert (jog > 2.5).all() and (walk > 1).all() and (walk < 0.75 * jog).all()


def test_a_sprint_lowers_the_weapon_and_keeps_its_grip():
    sprint, idle = clip("Sprint_Fwd"), clip("Idle_Hipfire")
    assert pitch_of(barrel(sprint)).max() < -25
    grips = [np.linalg.norm(at(each, "hand_l") - at(each, "hand_r"), axis=0) for each in (sprint, idle)]
    assert grips[0] == pytest.approx(grips[1][0], abs=0.005)


def test_a_side_step_sways_the_trunk_and_spreads_the_arms():
    made = unarmed("Walk_Left")
    assert np.ptp(lean(made)[1]) > 8
    assert np.ptp((at(made, "hand_l") - at(made, "hand_r"))[0]) > 0.15


def test_a_jump_dips_and_leaves_on_straight_knees():
    knees = gait.knee_bends(tracks(clip("Jump_Start"))).max(axis=0)
    off = int(np.argmax(at(clip("Jump_Start"), "root")[2] > 0))
    assert knees[:off].max() > 70 and knees[off] < 25


def test_a_held_arm_never_snaps_straight():
    made = mannequin_clips("pistol", ["Crouch_TurnRight_180"])["Crouch_TurnRight_180"]
    for side in "lr":
        shoulder, elbow, wrist = (at(made, f"{bone}_{side}") for bone in ("upperarm", "lowerarm", "hand"))
        bones = np.linalg.norm(elbow - shoulder, axis=0) + np.linalg.norm(wrist - elbow, axis=0)
        assert (np.linalg.norm(wrist - shoulder, axis=0) / bones).max() < 0.99


def test_transitions_take_neither_pops_nor_stretch_nor_haste_from_a_cartoon_cycle():
    own = unarmed("Jog_Fwd")
    pose, joints = own.pose.take(np.arange(own.frames)), BODY.humanoid.joints
    pose.positions[:, joints["left_shin"], 13:19] *= 1 + 0.6 * np.sin(np.linspace(0.4, 2.7, 6))
    arm = pose.rotations[:, joints["left_upper_arm"]]
    arm[:, 8] = quaternions.multiply(arm[:, 8], quaternions.about(np.ones(3) / 3**0.5, 70.0))
    own = bake_clip(BODY, replace(own, pose=pose, bake=None))
    assert {each.rule for each in body_findings(BODY, own, CheckSettings())} == {"joint-pop", "bone-stretch"}
    most = np.maximum(gait.LIMITS, gait.peaks(tracks(own), 30, np.ones(own.frames, bool), BODY.leg_length))
    slots = ["Jog_Fwd_Start", "Jog_Fwd_Stop", "Jog_Bwd_Pivot"]
    for slot, made in generate_clips(BODY, Movement(), slots=slots, sources=Sources({"Jog_Fwd": own})).items():
        assert body_findings(BODY, made, CheckSettings()) == [], slot
        assert (gait.peaks(tracks(made), 30, np.ones(made.frames, bool), BODY.leg_length) <= most).all(), slot
