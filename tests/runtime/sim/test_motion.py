"""Speeds that a person could reach, stops on either foot, sprints, and an upper body that lives."""

from dataclasses import replace
from functools import cache

import numpy as np
import pytest

from aimstride.addon.offline.bake.clip import bake_clip
from aimstride.runtime import AnimationSet, Inputs, MovementSettings, Pack, PlaySettings, Simulation
from aimstride.runtime.maths import angles, quaternions, vectors
from aimstride.runtime.model.clip import Clip
from aimstride.runtime.posing.kinematics import ray_of, to_local, to_model, turn_joints
from aimstride.runtime.sim.inertialization import Inertia
from tests.runtime import manoeuvres
from tests.runtime.packs import IDLES, mannequin_pack

FORWARD_ONLY = (*IDLES, "Jog_Fwd", "Walk_Fwd")
ONE_SIDED = (*FORWARD_ONLY, "Jog_Left", "Jog_Left_Stop", "Jog_Left_Pivot", "Walk_Fwd_Stop", "Walk_Fwd_Pivot")
CASES = manoeuvres.manoeuvres(gaits=("jog", "walk"), phases=1)
SPRINT = Inputs(move=(0, 1), sprint=True)


@pytest.mark.parametrize("slots", [None, FORWARD_ONLY])
def test_knees_thighs_and_hips_keep_to_their_limits(slots):
    played = manoeuvres.play(mannequin_pack(slots), CASES)
    assert played.knee_speeds().max() < manoeuvres.KNEE_LIMIT
    assert played.thigh_speeds().max() < manoeuvres.THIGH_LIMIT
    assert played.hips_accelerations().max() < manoeuvres.HIPS_LIMIT
    assert played.ninetieth_slide() < 0.01
    assert played.leg_gaps().min() > manoeuvres.LEAST_GAP


@pytest.mark.slow
def test_with_locking_off_good_clips_hardly_slide_and_a_wrong_pace_shows():
    unlocked = PlaySettings(foot_locking=False)
    assert manoeuvres.play(mannequin_pack(), CASES, unlocked).ninetieth_slide() < 0.03
    walking = manoeuvres.play(mannequin_pack(), manoeuvres.manoeuvres(("stop",), ("walk",), phases=2), unlocked)
    assert np.percentile([max(slides) for slides in walking.slides()], 75) < 0.03
    unmatched = replace(unlocked, distance_matching=False, orientation_warping=False)
    assert manoeuvres.play(mannequin_pack(), CASES[:16], unmatched).ninetieth_slide() > 0.1


@pytest.mark.parametrize(
    ("slots", "phases"),
    [(None, 2), *(pytest.param(slots, 12, marks=pytest.mark.slow) for slots in (None, FORWARD_ONLY, ONE_SIDED))],
)
def test_no_stop_or_pivot_hops_or_takes_a_leg_through_the_other_or_overbends_an_ankle(slots, phases):
    pack, cases = mannequin_pack(slots), manoeuvres.manoeuvres(("stop", "pivot"), phases=phases)
    played = manoeuvres.play(pack, cases)
    assert [cases[who] for who in np.flatnonzero(np.any(manoeuvres.hops(pack, cases, played), axis=0))] == []
    assert played.leg_gaps().min() > manoeuvres.LEAST_GAP and played.ankle_flexions().max() < 60


def test_with_no_sideways_clips_a_sideways_pivot_does_not_wring_the_hips_round():
    simulation, yaws = Simulation(mannequin_pack(FORWARD_ONLY)), []
    simulation.advance(1.0, Inputs(move=(1, 0)))
    for _ in range(12):
        left, right = simulation.model_pose().positions[:, simulation.pack.body.humanoid.either("thigh"), 0].T
        yaws.append(angles.yaw_of(right - left))
        simulation.advance(0.1, Inputs(move=(-1, 0)))
    assert np.ptp(np.unwrap(yaws, period=360)) < 30


@pytest.mark.parametrize("way", [(0, 1), (-1, 0), (1, 0)])
def test_a_stop_on_either_foot_ends_in_the_idles_stance(way):
    simulation, stops_at = Simulation(mannequin_pack(), 8), 70 + 5 * np.arange(8)
    standing, played = simulation.status().feet, set()
    for tick in range(220):
        simulation.step(Inputs(move=np.outer(way, tick < stops_at)))
        played |= set(simulation._state.locomotion.clip[tick == stops_at + 2])
    status = simulation.status()
    assert len(played) == 2
    assert vectors.length(status.feet - status.position[:, None] - standing).max() < 0.07


def test_weights_go_on_smoothly_however_often_they_are_switched():
    random, inertia, one = np.random.default_rng(2), Inertia.none(1, 4, 1), np.zeros(1, int)

    def shares(playing, now):
        weights = inertia.weights_at(now, one)[:, 0]
        return np.bincount([playing, *inertia.sources[0, :, 0].astype(int)], [1 - weights.sum(), *weights], 200)

    now = 0.0
    for playing in range(199):
        now += random.integers(1, 12) / 60
        before = shares(playing, now)
        inertia = inertia.switched(one, np.full((1, 1), playing), now, 0.2)
        assert abs(shares(playing + 1, now) - before).max() < 0.125  # what a blend itself moves in a tick
        assert before.min() > -1e-6
    assert shares(199, now + 0.2001)[199] == 1


def test_no_transition_waits_for_another():
    simulation = Simulation(mannequin_pack())
    for tick in range(30):
        simulation.step(Inputs(move=(0, 1 - tick % 2)))
        assert simulation.status().state == ("start", "stop")[tick % 2]


@cache
def turns_over_a_stride(ads):
    simulation, inputs = Simulation(mannequin_pack()), Inputs(move=(0, 1), ads=ads, walk=True)
    humanoid, turns, barrels = simulation.pack.body.humanoid, [], []
    simulation.advance(2.0, inputs)
    for _ in range(20):
        simulation.advance(0.05, inputs)
        joints = [humanoid.spine[-1], humanoid.joints["head"], humanoid.joints["right_hand"]]
        turns.append(simulation.model_pose().rotations[:, joints, 0])
        barrels.append(simulation.muzzle()[1])
    turns = np.stack(turns, axis=-1)
    assert vectors.angle_between(np.hstack(barrels), angles.FORWARD[:, None]).max() < 0.1
    return quaternions.angle_between(turns[..., None], turns[..., None, :]).max(axis=(1, 2))


def test_chest_head_and_weapon_ride_the_stride_and_less_in_ads():
    assert turns_over_a_stride(False).min() > 1
    assert (turns_over_a_stride(True) < 0.7 * turns_over_a_stride(False)).all()


def test_no_two_characters_breathe_in_time_and_each_breathes_as_it_would_alone():
    crowd, alone = Simulation(mannequin_pack(), 50), Simulation(mannequin_pack(), first=7)
    for simulation in (crowd, alone):
        simulation.advance(0.5)
    assert np.diff(sorted(crowd.playing(who)[0].time for who in range(50))).min() > 0.02
    assert abs(crowd.model_pose().positions[..., 7] - alone.model_pose().positions[..., 0]).max() < 1e-4


def test_side_steps_do_not_cross_the_ankles_at_any_phase_of_a_pivot():
    cases = [case for case in manoeuvres.manoeuvres(("pivot",), ("walk",), directions=4, phases=12) if case[2] % 180]
    left, right = manoeuvres.play(mannequin_pack(), cases).feet[0, 1]
    assert (left - right).min() > 0.03


def test_feet_come_to_rest_in_a_stance_that_is_narrower_than_a_step_passes():
    pack = mannequin_pack(("Jog_Fwd",))
    body, thighs = pack.body, pack.body.humanoid.either("thigh")
    model = to_model(body.skeleton, body.standing.repeated(30))
    for thigh, degrees in zip(thighs, (5.0, -5.0), strict=True):
        turn = quaternions.about(-angles.FORWARD, np.full(1, degrees))
        turn_joints(model, body.skeleton.subtree(thigh), turn, model.positions[:, thigh].copy())
    assert np.ptp(model.positions[0, body.humanoid.either("foot"), 0]) < 0.08
    idle = bake_clip(body, Clip("Narrow", to_local(body.skeleton, model), 30.0))
    slots = pack.sets["default"].slots | {"Idle_Hipfire": idle.name}
    narrow = Pack(body, pack.clips | {idle.name: idle}, {"default": AnimationSet(slots)})
    played = manoeuvres.play(narrow, [("stop", "jog", way, 0.5 + way / 900) for way in range(0, 360, 30)])
    assert played.down()[:, -15:].all()


def test_a_half_turn_does_not_cross_the_ankles_however_fast_the_camera_goes():
    speeds = np.outer([1, -1], [120, 180, 240, 360, 480, 720, 20000]).ravel()
    crowd, gaps = Simulation(mannequin_pack(), len(speeds)), []
    joints = crowd.pack.body.humanoid.joints
    for tick in range(130):
        crowd.step(Inputs(yaw=np.clip(speeds * tick / 60, -170, 170)))
        at = crowd.model_pose().positions[:2]
        hips, ankles = (at[:, joints[f"left_{part}"]] - at[:, joints[f"right_{part}"]] for part in ("thigh", "foot"))
        gaps.append((ankles * vectors.unit(hips)).sum(axis=0))
    assert np.min(gaps) > 0


@pytest.mark.parametrize("slots", [None, FORWARD_ONLY])
def test_crouching_down_is_no_faster_than_falling(slots):
    simulation, heads = Simulation(mannequin_pack(slots and slots[:2] + slots[3:])), []
    for _ in range(40):
        heads.append(simulation.model_pose().positions[2, simulation.pack.body.humanoid.joints["head"], 0])
        simulation.step(Inputs(crouch=True))
    drops = heads[0] - np.array(heads)
    assert (drops <= 9.8 / 2 * (np.arange(40) / 60) ** 2 + 0.01).all() and drops[-1] > 0.2


@pytest.mark.parametrize(
    ("change", "speed"),
    [
        ({}, 5.6),
        ({"move": (1, 1)}, 5.6),
        ({"move": (1, 0)}, 4),
        ({"move": (0, -1)}, 4),
        ({"fire": True}, 4),
        ({"ads": True}, 1.5),
        ({"crouch": True}, 1.2),
    ],
)
def test_a_sprint_goes_forward_only_and_gives_way(change, speed):
    simulation = Simulation(mannequin_pack())
    simulation.advance(1.0, SPRINT)
    simulation.advance(1.0, replace(SPRINT, **change))
    assert simulation.status().speed == pytest.approx(speed, abs=0.01)
    assert (simulation.status().gait == "Sprint") == ("Sprint" in simulation.playing()[0].clip) == (speed > 5)


def test_a_sprints_speed_follows_the_jogs_unless_it_is_set():
    assert MovementSettings(jog_speed=5.0).for_leg().sprint_speed == 7
    simulation = Simulation(mannequin_pack(FORWARD_ONLY))
    simulation.configure(movement=MovementSettings(sprint_speed=6.5))
    simulation.advance(1.0, SPRINT)
    assert simulation.status().speed == pytest.approx(6.5)


@pytest.mark.parametrize("weapon", ["rifle", "pistol"])
def test_a_set_with_no_lowered_pose_lowers_its_weapon_and_fire_raises_it(weapon):
    simulation = Simulation(mannequin_pack(FORWARD_ONLY))
    joints, muzzle = simulation.pack.body.humanoid.joints, simulation.pack.grids[weapon].muzzle

    def barrel_pitch_and_hands_gap(inputs, seconds):
        simulation.advance(seconds, replace(inputs, weapon=weapon))
        model = simulation.model_pose()
        gap = vectors.length(model.positions[:, joints["left_hand"]] - model.positions[:, joints["right_hand"]])
        return angles.pitch_of(ray_of(model, muzzle)[1])[0], gap[0]

    _, gap = barrel_pitch_and_hands_gap(Inputs(), 2.0)
    pitch, lowered_gap = barrel_pitch_and_hands_gap(SPRINT, 1.0)
    assert -60 < pitch < -25 and lowered_gap == pytest.approx(gap, abs=0.005)
    simulation.step(replace(SPRINT, fire=True))
    assert abs(barrel_pitch_and_hands_gap(SPRINT, 0.3)[0]) < 4
