from dataclasses import replace
from functools import cache
from itertools import groupby, islice

import numpy as np
import pytest

from aimstride.addon.offline.posing.feet import foot_points
from aimstride.runtime import Inputs, MovementSettings, PlaySettings, Simulation
from aimstride.runtime.compile.rig import foot_roll, knee_hinges
from aimstride.runtime.maths import angles, quaternions, vectors
from aimstride.runtime.model.body import SIDES
from aimstride.runtime.posing.kinematics import ray_of, to_model, turn_joints
from aimstride.runtime.posing.legs import Legs
from aimstride.runtime.sim.legs.limits import knee_poles
from aimstride.runtime.sim.states import STATE_NAMES
from tests.oracles.foot_slide import step_slides
from tests.runtime.packs import IDLES, mannequin_pack, random_inputs

FORWARD_ONLY = (*IDLES, "Jog_Fwd", "Walk_Fwd")
AHEAD, BACK, STILL = Inputs(move=(0, 1)), Inputs(move=(0, -1)), Inputs()


def play(simulation, *legs):
    """Each leg is inputs and ticks. Gives the status and the leading clip of every tick."""
    rows = []
    for inputs, ticks in legs:
        for _ in range(ticks):
            simulation.step(inputs)
            rows.append((simulation.status(), simulation.playing()[0]))
    return rows


def curve_at(simulation, playing, name="Distance"):
    clip = simulation.pack.clips[playing.clip]
    return np.interp(playing.time, clip.times, clip.baked.curves[name])


@cache
def there_and_back():
    simulation = Simulation(mannequin_pack())
    return simulation, play(simulation, (AHEAD, 70), (BACK, 70), (STILL, 70), (Inputs(jump=True), 60))


@cache
def restless_crowd(slots):
    """Model poses of every other tick, frames last, with where each character was and what it aimed at."""
    pack, count = mannequin_pack(slots), 24
    simulation, frames = Simulation(pack, count), []
    simulation.configure(play=PlaySettings(kick=False, weapon_lag=0.0))  # its looks are fast enough to trail
    for tick, inputs in enumerate(islice(random_inputs(count, seed=5), 240)):
        simulation.step(replace(inputs, weapon=None))
        if tick % 2:
            frames.append((simulation.model_pose(), simulation.status()))
    return pack, frames


def test_a_run_goes_through_lyras_states_and_clips():
    _, rows = there_and_back()
    assert [key for key, _ in groupby((str(status.state[0]), now.clip[9:]) for status, now in rows)] == [
        ("start", "Jog_Fwd_Start"),
        ("cycle", "Jog_Fwd"),
        ("pivot", "Jog_Fwd_Pivot"),
        ("cycle", "Jog_Bwd"),
        ("stop", "Jog_Bwd_Stop"),
        ("idle", "Idle_Hipfire"),
        ("jump_start", "Jump_Start"),
        ("jump_start_loop", "Jump_Start_Loop"),
        ("jump_apex", "Jump_Apex"),
        ("fall_loop", "Jump_Fall_Loop"),
        ("fall_land", "Jump_Fall_Land"),
        ("idle", "Idle_Hipfire"),
    ]


def test_clips_show_the_distance_that_the_character_really_covers():
    simulation, rows = there_and_back()
    y = np.array([status.position[1, 0] for status, _ in rows])
    for tick, (status, playing) in enumerate(rows):
        state = status.state[0]
        if state == "start":
            assert curve_at(simulation, playing) == pytest.approx(-y[tick], abs=0.01)
        elif state == "pivot":
            assert abs(curve_at(simulation, playing)) == pytest.approx(y[tick] - y.min(), abs=0.015)
        elif state == "stop":
            assert curve_at(simulation, playing) == pytest.approx(y[tick] - y[-1], abs=0.01)
        elif state == "fall_land":
            assert curve_at(simulation, playing, "GroundDistance") == pytest.approx(-status.position[2, 0], abs=0.01)
        if status.predicting[0]:
            assert status.predicted[1, 0] == pytest.approx(y[-1] if state == "stop" else y.min(), abs=0.01)


@pytest.mark.parametrize(
    ("inputs", "clip", "speed"),
    [
        (Inputs(move=(1, 0), ads=True), "Walk_Right", 1.5),
        (Inputs(move=(-1, 1), walk=True), "Walk_Fwd", 1.5),
        (Inputs(move=(-1, 0), crouch=True, ads=True), "Crouch_Walk_Left", 1.2),
        (Inputs(move=(0, -0.5), yaw=70.0), "Jog_Bwd", 2.0),
    ],
)
def test_gait_and_direction_pick_the_cycle(inputs, clip, speed):
    simulation = Simulation(mannequin_pack())
    simulation.advance(1.5, inputs)
    status = simulation.status()
    assert (simulation.playing()[0].clip, status.speed[0]) == (f"MM_Rifle_{clip}", pytest.approx(speed, abs=0.01))
    assert angles.wrap(angles.yaw_of(status.velocity) - inputs.yaw) == pytest.approx(
        np.degrees(np.arctan2(*inputs.move))
    )


@pytest.mark.parametrize("wait", range(0, 40, 10))
def test_a_change_of_gait_keeps_the_phase_between_markers(wait):
    simulation = Simulation(mannequin_pack())
    simulation.advance(1 + wait / 60, AHEAD)
    simulation.step(Inputs(move=(0, 1), walk=True))

    def since_left_landed(playing):
        clip = simulation.pack.clips[playing.clip]
        return (playing.time - next(each.time for each in clip.baked.markers if each.name == "L")) / clip.duration

    new, old = map(since_left_landed, simulation.playing()[:2])
    assert (new - old + 0.5) % 1 - 0.5 == pytest.approx(0, abs=0.04)


@pytest.mark.parametrize("slots", [None, FORWARD_ONLY])
def test_planted_feet_stay_put_whatever_the_player_does(slots):
    pack, frames = restless_crowd(slots)
    slides = []
    for side in ("left", "right"):
        floors = foot_points(pack.body, to_model(pack.body.skeleton, pack.body.standing), side)[2, :, 0]
        points = np.array([foot_points(pack.body, model, side) for model, _ in frames])
        assert points[:, 2].min() > -0.005
        slides += [slide for tracks in points.transpose(3, 2, 0, 1).tolist() for slide in step_slides(tracks, floors)]
    assert len(slides) > 150 and np.percentile(slides, 90) < 0.003


@pytest.mark.parametrize("slots", [None, FORWARD_ONLY])
def test_no_transition_makes_a_joint_jump(slots):
    """A jogging foot moves 18 cm a frame against the body. A switch with no blend would move it by a metre."""
    _, frames = restless_crowd(slots)
    against_body = np.array([model.positions - status.position[:, None] for model, status in frames])
    assert np.linalg.norm(np.diff(against_body, axis=0), axis=1).max() < 0.36


@pytest.mark.parametrize("slots", [None, FORWARD_ONLY])
def test_the_barrel_and_the_support_hand_keep_their_figures_while_running(slots):
    pack, frames = restless_crowd(slots)
    grid, joints = pack.grids["rifle"], pack.body.humanoid.joints
    hand = joints["right_hand"]
    for model, status in frames:
        view = angles.direction(status.aim_yaw + status.recoil_yaw, status.aim_pitch + status.recoil_pitch)
        assert vectors.angle_between(ray_of(model, grid.muzzle)[1], view).max() < 0.1
        grip = model.positions[:, hand] + quaternions.rotate(model.rotations[:, hand], grid.grip.position)
        assert vectors.length(model.positions[:, joints["left_hand"]] - grip).max() < 0.005


def test_a_hundred_thousand_random_ticks_give_no_nan_and_no_stuck_state():
    count, seen = 250, set()
    simulation = Simulation(mannequin_pack(), count)
    for tick, inputs in enumerate(islice(random_inputs(count, seed=9), 400)):
        simulation.step(inputs)
        loco = simulation.save().state.locomotion
        seen.update(loco.state.tolist())
        lasting = np.isin(np.take(STATE_NAMES, loco.state), ("idle", "cycle"))
        assert (simulation.time - loco.entered)[~lasting].max(initial=0) < 2
        if tick % 40 == 0:
            assert np.isfinite(simulation.model_pose().positions).all()
    assert len(seen) == len(STATE_NAMES)
    simulation.advance(3.0, Inputs(yaw=inputs.yaw))
    status = simulation.status()
    assert (status.state == "idle").all() and status.planted.all() and not status.turning.any()


def test_a_cycle_that_stands_in_for_a_pivot_turns_on_a_planted_foot():
    simulation, turns_at = Simulation(mannequin_pack(FORWARD_ONLY), 12), 60 + 3 * np.arange(12)
    planted = np.zeros(12, bool)
    for tick in range(120):
        simulation.step(Inputs(move=(np.zeros(12), np.where(tick < turns_at, 1, -1))))
        status = simulation.status()
        planted |= status.planted.any(axis=0) & (status.state == "pivot") & (status.velocity[1] > 0)
    assert planted.all()


def test_a_cycle_that_stands_in_for_a_stop_and_then_a_start_does_not_fling_a_foot():
    simulation, resumes_at = Simulation(mannequin_pack(FORWARD_ONLY), 12), 64 + np.arange(12)
    feet = []
    for tick in range(90):
        simulation.step(Inputs(move=(np.zeros(12), (tick < 60) | (tick >= resumes_at))))
        feet.append(simulation.status().feet)
    assert np.linalg.norm(np.diff(feet[55:], 2, axis=0), axis=1).max() < 0.1


def test_a_set_with_forward_cycles_only_plays_them_backward_and_says_so():
    simulation = Simulation(mannequin_pack(FORWARD_ONLY))
    times = [playing.time for _, playing in play(simulation, (BACK, 30))]
    assert np.median(np.diff(times)) < 0
    notes = " ".join(simulation.pack.notes())
    assert "Jog Bwd, Left, Right" in notes and "12 stop" in notes
    assert mannequin_pack().notes() == []


def test_a_set_with_no_crouch_clips_still_crouches():
    simulation, hips = Simulation(mannequin_pack(("Idle_Hipfire",))), mannequin_pack().body.humanoid.joints["hips"]
    standing = simulation.model_pose().positions[2, hips]
    simulation.advance(0.5, Inputs(crouch=True))
    assert simulation.model_pose().positions[2, hips] < standing - 0.2 and simulation.status().planted.all()


def test_standing_at_ease_shows_the_idle_as_it_was_made():
    pack = mannequin_pack()
    simulation, idle = Simulation(pack), pack.clips["MM_Rifle_Idle_Hipfire"]
    simulation.configure(play=PlaySettings(aim_correction=False))
    simulation.advance(0.5)
    made = to_model(pack.body.skeleton, idle.pose.take(15))
    assert abs(simulation.model_pose().positions - made.positions).max() < 0.002


def test_leg_ik_obeys_the_disable_curve():
    simulation = Simulation(mannequin_pack())
    simulation.configure(play=PlaySettings(push_off=False))  # which shapes a jump with IK
    simulation.advance(0.55, Inputs(jump=True))
    saved, before = simulation.save(), simulation.pose()
    feet = replace(saved.state.feet, feet=saved.state.feet.feet + 0.2)
    for ik, changes in ((saved.state.feet.ik, False), (np.ones(1), True)):
        simulation.restore(replace(saved, state=replace(saved.state, feet=replace(feet, ik=ik))))
        assert np.allclose(simulation.pose().rotations, before.rotations) != changes


def test_the_body_leans_into_a_curve():
    hips, sideways = mannequin_pack().body.humanoid.joints["hips"], []
    for lean in (0.0, 1.0):
        simulation = Simulation(mannequin_pack())
        simulation.configure(play=PlaySettings(lean=lean))
        play(simulation, *((Inputs(move=(0, 1), yaw=tick * 2.0), 1) for tick in range(40)))
        sideways.append(to_model(simulation.pack.body.skeleton, simulation.pose(travel=False)).positions[0, hips, 0])
    assert 0.04 < sideways[0] - sideways[1] < 0.12  # the character's right is -X


def test_a_game_can_move_the_character_itself():
    leader, follower = Simulation(mannequin_pack()), Simulation(mannequin_pack())
    states = []
    for status, _ in play(leader, (AHEAD, 60), (STILL, 70)):
        follower.step(Inputs(position=status.position, velocity=status.velocity))
        states.append(follower.status().state[0])
    assert [state for state, _ in groupby(states)] == ["start", "cycle", "stop", "idle"]
    assert abs(follower.model_pose().positions - leader.model_pose().positions).max() < 0.02


def test_running_against_a_wall_is_no_stuck_start():
    simulation = Simulation(mannequin_pack())
    simulation.advance(0.5, Inputs(move=(0, 1), position=(0, 0, 0), velocity=(0, 0, 0)))
    assert simulation.status().state == "cycle"


def test_a_default_speed_gives_way_to_a_slow_cycle_but_a_chosen_one_does_not():
    simulation = Simulation(mannequin_pack(("Idle_Hipfire", "Walk_Fwd")))
    simulation.advance(0.5, AHEAD)
    assert simulation.status().speed < 2.5 and "jog_speed" in simulation.pack.notes()[-1]
    simulation.configure(movement=MovementSettings(jog_speed=4.0))
    simulation.advance(0.5, AHEAD)
    assert simulation.status().speed == pytest.approx(4)


@pytest.mark.parametrize("degrees_a_tick", [-3, -7, 3, 7])
def test_made_up_turn_steps_alternate(degrees_a_tick):
    simulation, lifted = Simulation(mannequin_pack(IDLES)), []
    for tick in range(150):
        simulation.step(Inputs(yaw=np.clip(degrees_a_tick * tick, -180, 180)))
        lifted.append(simulation.save().state.feet.step[:, 0])
    _, feet = np.nonzero(np.diff(lifted, axis=0) < -0.5)
    assert len(feet) >= 2 and np.diff(feet).all()


@pytest.mark.parametrize("kicked_back", [0, 90, 150])
def test_leg_ik_does_not_spin_a_thigh_as_its_foot_passes_under_the_hip(kicked_back):
    body, count = mannequin_pack().body, 200
    model, limbs = to_model(body.skeleton, body.standing.repeated(count)), tuple(map(body.humanoid.leg, SIDES))
    legs = Legs(body, limbs, knee_hinges(body, model))
    back = quaternions.about(np.array([1.0, 0, 0]), np.full(count, kicked_back))
    for limb in limbs:
        turn_joints(model, body.skeleton.subtree(limb.upper), back, model.positions[:, limb.upper].copy())
    path = np.array([np.full(count, 0.05), np.linspace(0.8, -0.8, count), np.full(count, -0.2)])
    ankles = model.positions[:, legs.thighs] + path[:, None]
    poles = knee_poles(vectors.unit(path)[:, None], np.zeros((2, count)), 0.0)
    rotations = legs.solve(model, ankles, model.rotations[:, legs.feet], poles)
    thighs = rotations[:, legs.thighs]
    assert quaternions.angle_between(thighs[..., 1:], thighs[..., :-1]).max() < 6


def test_empty_hands_swing_against_the_legs_of_a_weapons_cycle():
    simulation, running = Simulation(mannequin_pack()), Inputs(move=(0, 1), weapon="")
    simulation.advance(1.5, running)
    joints, leads = simulation.pack.body.humanoid.joints, []
    for _ in range(60):
        simulation.step(running)
        along = simulation.model_pose().positions[1, :, 0]
        leads.append([along[joints[f"left_{end}"]] - along[joints[f"right_{end}"]] for end in ("hand", "foot")])
    assert np.corrcoef(np.transpose(leads))[0, 1] < -0.9 and np.ptp(leads, axis=0)[0] > 0.5


def test_a_foot_that_turns_upside_down_moves_its_ankle_smoothly():
    roll, pitches = foot_roll(mannequin_pack().body), np.linspace(0, 200, 201)
    tilt = quaternions.about(np.array([[1.0], [0], [0]]), pitches)[:, None].repeat(2, axis=1)
    ankles, _ = roll.ankles(np.zeros((2, 2, 201)), np.zeros((2, 201)), np.zeros((2, 201)), tilt)
    assert np.linalg.norm(np.diff(ankles), axis=0).max() < 0.01
