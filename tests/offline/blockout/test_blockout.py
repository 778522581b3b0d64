from dataclasses import replace
from functools import cache

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

from aimstride.addon.offline.bake.clip import bake_clip
from aimstride.addon.offline.blockout.anatomy import Anatomy
from aimstride.addon.offline.blockout.footwork import ankle_of, channels_of, foot_turn
from aimstride.addon.offline.blockout.generate import Blockout, Sources, generate_clips
from aimstride.addon.offline.blockout.settings import BlockoutSettings
from aimstride.addon.offline.mannequin.clips import mannequin_clips
from aimstride.addon.offline.mannequin.holds import hold_pose
from aimstride.addon.offline.mannequin.skeleton import mannequin_body, mannequin_eye
from aimstride.addon.offline.posing.feet import foot_points
from aimstride.runtime.errors import AimstrideError
from aimstride.runtime.maths import quaternions
from aimstride.runtime.maths.angles import wrap
from aimstride.runtime.model.body import SIDES, HumanoidMap
from aimstride.runtime.model.clip import DISTANCE, Clip
from aimstride.runtime.model.pose import Pose
from aimstride.runtime.model.slots import CARDINAL_YAWS, IDLES, MOVES, OPPOSITES, SLOTS, move_slot
from aimstride.runtime.posing.kinematics import ray_of, to_model
from aimstride.runtime.posing.travel import in_place
from aimstride.runtime.sim.movement.settings import Movement, MovementSettings
from tests.mannequin import mannequin_muzzle
from tests.oracles import footfalls

BODY = mannequin_body()
MOVING = [slot for slot in SLOTS.values() if slot.kind in MOVES]
CYCLES = [slot.name for slot in MOVING if slot.kind == "cycle"]
JOG = ["Jog_Fwd_Start", "Jog_Fwd", "Jog_Fwd_Stop", "Jog_Fwd_Pivot"]


@cache
def rifle():
    return Blockout(BODY, Movement(), BlockoutSettings(), Sources({}, hold_pose("rifle"), hold_pose("rifle", True)), 30)


@cache
def clip(slot):
    return rifle().clip(slot, slot)


def at(made, name):
    return to_model(BODY.skeleton, made.pose).positions[:, BODY.skeleton.index(name)]


def soles(made, body=BODY):
    model = to_model(body.skeleton, made.pose)
    return [foot_points(body, model, side)[:, [0, 2]].transpose(1, 2, 0).tolist() for side in SIDES]


def assert_planted(made, body=BODY):
    for points in soles(made, body):
        assert max(footfalls.slides(points), default=0) < 0.01, made.name
        assert footfalls.sink(points) < 0.005, made.name


def still(made):
    return in_place(BODY, made.pose, made.baked.root)


def apart(a, b):
    """The metres between two in-place poses' furthest joints, for each column of the second."""
    return np.linalg.norm(to_model(BODY.skeleton, a).positions - to_model(BODY.skeleton, b).positions, axis=0).max(0)


def without(*roles):
    joints = {role: joint for role, joint in BODY.humanoid.joints.items() if role not in roles}
    return replace(BODY, humanoid=HumanoidMap(joints, BODY.humanoid.spine))


def test_the_mannequin_has_fingers_and_a_persons_proportions():
    assert len(BODY.skeleton) > 50
    assert {"pelvis", "spine_03", "ball_l", "thumb_03_r", "pinky_01_l"} < set(BODY.skeleton.names)
    assert BODY.leg_length == pytest.approx(0.85, abs=1e-3)


@pytest.mark.parametrize("gun", ["rifle", "pistol"])
def test_barrels_point_ahead_and_ads_puts_the_eye_over_them(gun):
    for ads in (False, True):
        model = to_model(BODY.skeleton, hold_pose(gun, ads))
        muzzle, way = ray_of(model, mannequin_muzzle(gun))
        assert way[:, 0] == pytest.approx([0, -1, 0], abs=1e-4)
    eye, _ = ray_of(model, mannequin_eye())
    assert (eye - muzzle)[[0, 2], 0] == pytest.approx([0, {"rifle": 0.075, "pistol": 0.026}[gun]], abs=1e-3)


@given(st.floats(-170, 170), st.floats(-60, 120), st.floats(-30, 30), st.floats(0, 0.4))
def test_a_foots_channels_can_be_read_back(yaw, pitch, roll, height):
    leg, channels = Anatomy(BODY).legs["left"], np.array([[0.3], [-1.0], [height], [yaw], [pitch], [roll]])
    assert channels_of(leg, ankle_of(leg, channels), foot_turn(channels)) == pytest.approx(channels, abs=2e-3)


@given(st.floats(-40, 60), st.floats(-20, 20))
def test_a_planted_foot_tips_about_a_point_that_stays_still(pitch, roll):
    leg, channels = Anatomy(BODY).legs["left"], np.array([[0.0], [0.0], [0.0], [0.0], [pitch], [roll]])
    pivot = (leg.ball if pitch > 0 else leg.heel)[:, None]
    moved = ankle_of(leg, channels) + quaternions.rotate(foot_turn(channels), pivot) - pivot
    assert abs(pitch) < 1e-3 or moved[:, 0] == pytest.approx([0, 0, leg.ankle_height], abs=1e-6)


def test_planted_feet_hold_and_swinging_feet_clear_the_floor():
    for slot in SLOTS:
        assert_planted(clip(slot))
        assert all(lift > 0.02 for points in soles(clip(slot)) for lift in footfalls.lifts(points)), slot


def test_the_baker_finds_each_kind_direction_and_planned_step():
    for slot in SLOTS.values():
        bake = clip(slot.name).baked
        assert (bake.kind, rifle().overruled) == (slot.kind, {})
        if slot.kind == "turn":
            assert bake.turn == pytest.approx(slot.turn, abs=0.1)
        if slot.cardinal:
            assert abs(wrap(bake.direction - CARDINAL_YAWS[slot.cardinal])) < 1
    for slot in MOVING:
        found = clip(slot.name).baked
        lap = clip(slot.name).duration if found.loop else np.inf
        planned = [step for step in rifle().take(slot).steps if step.down is not None]
        planned = [step for step in planned if found.loop or step.down > 1 / 30]
        downs = [step for step in found.contacts if step.down is not None]
        for step in planned:
            miss = min(abs(each.down - step.down) for each in downs if each.foot == step.foot)
            assert min(miss, abs(lap - miss)) < 0.07, slot.name
        assert len(downs) - len(planned) in (0, 1, 2), slot.name  # a clip may begin or end on the frame of a landing


def test_cycles_close_in_pose_and_in_speed():
    for slot in (*CYCLES, *IDLES.values(), "Jump_Start_Loop", "Jump_Fall_Loop"):
        points = to_model(BODY.skeleton, still(clip(slot))).positions
        moves = np.diff(points)
        assert abs(points[..., 0] - points[..., -1]).max() < 1e-4
        assert abs(moves[..., 0] - moves[..., -1]).max() <= 1.3 * abs(np.diff(moves)).max() + 1e-5, slot


def test_transitions_begin_and_end_in_their_neighbours():
    for slot in (each for each in MOVING if each.kind != "cycle"):
        pose, idle = still(clip(slot.name)), still(clip(IDLES[slot.gait])).take(0)
        own, back = (
            still(clip(move_slot(slot.gait, way, "cycle"))) for way in (slot.cardinal, OPPOSITES[slot.cardinal])
        )
        before, after = {"start": (idle, own.take(0)), "stop": (own, idle), "pivot": (own, back.take(0))}[slot.kind]
        assert apart(pose.take(0), before).min() < 1e-3, slot.name
        assert apart(pose.take(-1), after).min() < 1e-3, slot.name
        assert quaternions.angle_between(pose.rotations[..., 1:], pose.rotations[..., :-1]).max() < 50, slot.name


def test_clips_travel_as_the_game_does():
    speed, travelled = 4.0, 0.0
    while speed > 0:  # Lyra's braking, in tiny steps
        speed -= (3 * speed + 14) * 1e-5
        travelled += speed * 1e-5
    assert clip("Jog_Left_Stop").baked.curves[DISTANCE][0] == pytest.approx(-travelled, abs=1e-3)
    assert clip("Jog_Fwd_Start").baked.curves[DISTANCE][3] == pytest.approx(20.48 * 0.1**2 / 2, abs=1e-3)
    assert clip("Jog_Bwd").baked.speed == pytest.approx(4.0, abs=1e-3)
    assert at(clip("Jump_Apex"), "root")[2].max() == pytest.approx(4.2**2 / 2 / 9.8, abs=0.005)


def test_a_jog_flies_and_a_walk_rolls_from_heel_to_toe():
    def heights(slot):
        return np.array(soles(clip(slot)))[..., 2]

    assert (heights("Jog_Fwd").min(axis=(0, 1)) > 0.01).mean() > 0.15
    assert heights("Walk_Fwd").min(axis=(0, 1)).max() < 1e-3
    heel, ball = heights("Walk_Fwd")[0]
    assert ball[0] > 0.04 > heel[0] and heel[np.flatnonzero(ball < 1e-3)[-1]] > 0.08


def test_a_jog_lifts_its_knee_little_more_than_runners_do():
    """Captured runs at 4 and 4.9 m/s reach 34° and 47°."""
    _, behind, above = at(clip("Jog_Fwd"), "calf_l") - at(clip("Jog_Fwd"), "thigh_l")
    assert 35 < np.degrees(np.arctan2(-behind, -above)).max() < 58


def test_an_animators_crouch_sets_the_depth_of_the_crouched_walk():
    deep = generate_clips(BODY, Movement(), BlockoutSettings(crouch_depth=0.5), ["Crouch_Idle", "Crouch_Walk_Left"])
    around = generate_clips(
        BODY, Movement(), slots=["Crouch_Walk_Left"], sources=Sources({"Crouch_Idle": deep["Crouch_Idle"]})
    )
    heights = [at(each["Crouch_Walk_Left"], "pelvis")[2].mean() for each in (deep, around)]
    assert heights[0] == pytest.approx(heights[1], abs=0.02)


def test_free_arms_swing_against_the_legs_and_starts_lean():
    walk = mannequin_clips("unarmed", ["Walk_Fwd"])["Walk_Fwd"]
    hand, foot = (at(walk, name)[1] - at(walk, "root")[1] for name in ("hand_l", "foot_l"))
    assert np.corrcoef(hand, foot)[0, 1] < -0.85
    leans = [(at(clip(slot), "pelvis") - at(clip(slot), "neck_01"))[1].max() for slot in ("Jog_Fwd_Start", "Jog_Fwd")]
    assert leans[0] > leans[1] + 0.05


def test_legs_never_pass_through_each_other():
    along = np.linspace(0, 1, 7)[:, None, None]
    for slot in SLOTS:
        legs = []
        for side in "lr":
            hip, knee, ankle = (at(clip(slot), f"{bone}_{side}") for bone in ("thigh", "calf", "foot"))
            legs.append(np.concatenate([hip + (knee - hip) * along, knee + (ankle - knee) * along]))
        assert np.linalg.norm(legs[0][:, None] - legs[1], axis=2).min() > 0.11, slot


def test_the_weapon_stays_level_and_gripped_and_all_holds_share_their_legs():
    for slot in ("Jog_Left", "Crouch_Walk_Right_Pivot", "Walk_Fwd_Stop"):
        model = to_model(BODY.skeleton, clip(slot).pose)
        assert ray_of(model, mannequin_muzzle())[1][1].max() < -0.995
        assert np.ptp(np.linalg.norm(at(clip(slot), "hand_l") - at(clip(slot), "hand_r"), axis=0)) < 0.005
        for hold in ("pistol", "unarmed"):
            other = mannequin_clips(hold, [slot])[slot]
            assert all(abs(at(other, bone) - at(clip(slot), bone)).max() < 1e-4 for bone in ("calf_l", "ball_r"))


@pytest.mark.parametrize(
    ("settings", "rate"),
    [
        (MovementSettings(preset="lyra"), 30),
        (MovementSettings(preset="unreal"), 24),
        (
            MovementSettings(acceleration=2.0, braking_deceleration=2.0, braking_friction=0.0, ground_friction=0.0),
            29.97,
        ),
        (MovementSettings(), 60),
    ],
)
def test_other_movement_and_frame_rates(settings, rate):
    slots = [*JOG, "Walk_Left_Stop", "Crouch_Walk_Right_Pivot", "Jog_Bwd_Stop"]
    blockout = Blockout(BODY, settings.for_body(BODY), BlockoutSettings(), Sources(), rate)
    for slot in slots:
        assert_planted(blockout.clip(slot, slot))
    assert not blockout.overruled


@pytest.mark.parametrize("roles", [("root",), ("left_toe", "right_toe"), ("neck", "head", "left_hand", "right_hand")])
def test_bodies_that_lack_parts(roles):
    body = without(*roles)
    for slot, made in generate_clips(body, Movement(), slots=[*JOG, "Walk_Left", "TurnLeft_90"]).items():
        assert_planted(made, body)
        assert made.baked.kind == SLOTS[slot].kind


def animators_cycle(slot):
    """In place, slower than the game, with a tilted head, and not starting on a landing."""
    made = generate_clips(BODY, Movement(jog_speed=3.0, walk_speed=1.1), slots=[slot])[slot]
    pose = still(made).take((np.arange(made.frames) + 5) % (made.frames - 1))
    head = BODY.skeleton.index("head")
    pose.rotations[:, head] = quaternions.multiply(pose.rotations[:, head], quaternions.about(np.eye(3)[2], 25.0))
    return bake_clip(BODY, Clip("Mine", Pose(quaternions.continuous(pose.rotations), pose.positions), 30.0))


@pytest.mark.parametrize("slot", ["Jog_Fwd", "Walk_Fwd"])
def test_transitions_are_made_from_the_animators_cycle(slot):
    own = animators_cycle(slot)
    made = generate_clips(
        BODY, Movement(), slots=[f"{slot}_{kind}" for kind in ("Start", "Stop", "Pivot")], sources=Sources({slot: own})
    )
    start, stop, pivot = (still(each) for each in made.values())
    assert max(apart(pose, own.pose).min() for pose in (start.take(-1), stop.take(0), pivot.take(0))) < 1e-3
    assert max(apart(start.take(frame), own.pose).min() for frame in range(-12, 0)) < 0.04
    for each in made.values():
        assert_planted(each)


def test_a_cycle_with_no_steps_is_reported_and_not_followed():
    blockout = Blockout(BODY, Movement(), BlockoutSettings(), Sources({"Jog_Fwd": clip("Idle_ADS")}), 30)
    assert blockout.clip("Jog_Fwd_Start", "Start").baked.kind == "start"
    assert "no whole stride" in blockout.notes[0]


def test_one_side_is_mirrored_for_the_other():
    own = mannequin_clips("unarmed", ["Jog_Left"])
    copy = generate_clips(BODY, Movement(), slots=["Jog_Right"], sources=Sources(own))["Jog_Right"]
    for bone in ("ball", "calf", "index_03"):
        assert at(copy, f"{bone}_r") == pytest.approx(at(own["Jog_Left"], f"{bone}_l") * [[-1], [1], [1]], abs=1e-3)
    declined = Blockout(BODY, Movement(), BlockoutSettings(mirror=False), Sources(own), 30)
    assert declined.mirror_source("Jog_Right") is None


@pytest.mark.parametrize("slot", ["Jog_Left", "TurnLeft_90"])
def test_a_mirrored_copy_keeps_the_weapon_in_its_hand(slot):
    twin = slot.replace("Left", "Right")
    copy = generate_clips(BODY, Movement(), slots=[twin], sources=Sources({slot: clip(slot)}))[twin]
    model = to_model(BODY.skeleton, still(copy))
    assert ray_of(model, mannequin_muzzle())[1][1].max() < -0.995
    assert copy.baked.turn == pytest.approx(-clip(slot).baked.turn, abs=0.1)
    assert_planted(copy)


def test_bad_requests_say_what_to_change():
    with pytest.raises(AimstrideError, match="left_thigh"):
        generate_clips(without("left_thigh"), Movement())
    with pytest.raises(AimstrideError, match=r"jog_speed is 30 m/s, but legs of 0.85 m"):
        generate_clips(BODY, Movement(jog_speed=30.0))
    with pytest.raises(AimstrideError, match="acceleration is so low"):
        generate_clips(BODY, Movement(acceleration=0.01))


def test_with_no_pose_to_follow_the_arms_hang_and_the_fingers_curl_inward():
    idle = generate_clips(BODY, Movement(), slots=["Idle_Hipfire"])["Idle_Hipfire"]
    for side in "lr":
        hand, knuckle, tip = (at(idle, f"{bone}_{side}")[:, 0] for bone in ("hand", "middle_01", "middle_03"))
        assert hand[2] < 0.95 and 0.2 < abs(hand[0]) < 0.35
        assert abs(tip[0]) < abs(knuckle[0]) - 0.02
