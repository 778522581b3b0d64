"""The simulation's promises: the same results however it is run, layers, montages, replication and bad input."""

import json
from concurrent.futures import ThreadPoolExecutor
from dataclasses import fields, replace
from itertools import islice

import numpy as np
import pytest

from aimstride import runtime
from aimstride.addon.offline.posing.travel import travelling
from aimstride.runtime import AimstrideError, AnimationSet, Inputs, LinkedLayerChanged, Pack, Replica, Simulation
from aimstride.runtime.maths import quaternions, vectors
from aimstride.runtime.model.clip import RootTrack
from aimstride.runtime.posing.kinematics import to_model
from tests.runtime.packs import mannequin_pack, random_inputs

BUSY = Inputs(move=(0.4, 1), yaw=30.0, pitch=10.0, fire=True)


def same_pose(a, b):
    return np.array_equal(a.rotations, b.rotations) and np.array_equal(a.positions, b.positions)


def largest_jolt(simulation, ticks, inputs):
    """The most that any joint's movement changes from one tick to the next, starting from rest. A pop is its length."""
    poses = [simulation.model_pose().positions] * 2
    for _ in range(ticks):
        simulation.step(inputs)
        poses.append(simulation.model_pose().positions)
    return np.linalg.norm(np.diff(poses, 2, axis=0), axis=1).max()


def only(inputs, characters):
    given = {each.name: getattr(inputs, each.name) for each in fields(inputs)}
    return Inputs(**{name: value[..., characters] for name, value in given.items() if isinstance(value, np.ndarray)})


def test_the_contracts_example():
    crowd = Simulation(mannequin_pack(), count=1000, seed=1)
    events = crowd.advance(1 / 60, Inputs(move=(0, 1), yaw=30.0, pitch=0.0, fire=True))
    pose = crowd.pose()
    assert len(events.shots) == 1000 and events.shots.yaw == pytest.approx(30, abs=1)
    assert pose.rotations.shape == (4, len(crowd.pack.body.skeleton), 1000)
    assert pose.rotations.dtype == pose.positions.dtype == np.float32
    assert all(getattr(runtime, name) for name in runtime.__all__)


def test_results_do_not_depend_on_the_frame_rate_or_on_reading_the_pose():
    results = []
    for rate in (7, 30, 240):
        simulation, shots = Simulation(mannequin_pack(), seed=4), []
        for _ in range(rate):
            shots += simulation.advance(1 / rate, BUSY).shots.yaw.tolist()
            if rate == 30:
                simulation.pose().rotations[:] = 0
        results.append((simulation.tick, shots, simulation.pose()))
    assert all(each[:2] == (60, results[0][1]) and same_pose(each[2], results[0][2]) for each in results)


def test_a_click_between_two_ticks_still_fires():
    simulation = Simulation(mannequin_pack())
    assert sum(len(simulation.advance(1 / 240, Inputs(fire=frame == 1)).shots) for frame in range(8)) == 1


def test_a_character_acts_the_same_alone_in_a_crowd_and_on_a_worker_thread():
    ticks = list(islice(random_inputs(40, seed=2), 100))

    def run(characters):
        simulation = Simulation(mannequin_pack(), characters.stop - characters.start, seed=3, first=characters.start)
        for inputs in ticks:
            simulation.step(only(inputs, characters))
        return simulation.status(), simulation.pose()

    parts = [slice(0, 40), slice(7, 8), slice(8, 40)]
    status, pose = run(parts[0])
    with ThreadPoolExecutor(3) as workers:
        threaded = list(workers.map(run, parts))
    assert same_pose(threaded[0][1], pose)
    for part, (part_status, part_pose) in zip(parts, threaded, strict=True):
        assert (part_status.state == status.state[part]).all()
        for name in ("position", "feet", "body_yaw", "recoil_yaw"):
            assert getattr(part_status, name) == pytest.approx(getattr(status, name)[..., part], abs=1e-9)
        assert quaternions.angle_between(part_pose.rotations, pose.rotations[..., part]).max() < 0.05


def test_a_saved_state_replays_exactly_and_inputs_are_copied():
    simulation, yaw = Simulation(mannequin_pack(), 2), np.array([10.0, 20.0])
    simulation.advance(0.31, replace(BUSY, yaw=yaw))
    saved, before = simulation.save(), simulation.pose()
    yaw += 50
    simulation.advance(0.5, Inputs(move=(-1, 0), jump=True))
    other = Simulation(mannequin_pack(), 2)
    other.restore(saved)
    assert same_pose(other.pose(), before)
    other.advance(0.5, Inputs(move=(-1, 0), jump=True))
    assert same_pose(other.pose(), simulation.pose())


def test_travel_is_keyed_as_the_bake_would_key_it():
    simulation = Simulation(mannequin_pack())
    simulation.advance(0.5, BUSY)
    status, body = simulation.status(), simulation.pack.body
    expected = travelling(body, simulation.pose(travel=False), RootTrack(status.position, status.aim_yaw))
    assert abs(to_model(body.skeleton, expected).positions - simulation.model_pose().positions).max() < 1e-4


def test_the_barrel_passes_through_a_near_target():
    simulation, target = Simulation(mannequin_pack()), np.array([[-1.5], [1.0], [0.6]])
    for _ in range(3):
        simulation.advance(0.2, Inputs(target=target))
        origin, along = simulation.muzzle()
        assert vectors.angle_between(along, target - origin) < 0.1


def test_a_weapon_links_its_set_with_an_event_and_no_pop():
    simulation = Simulation(mannequin_pack(), 2)
    inputs = Inputs(weapon=["rifle", "pistol"])
    assert simulation.step(inputs).links == (LinkedLayerChanged(1, "pistol", 0.0),)
    assert largest_jolt(simulation, 30, inputs) < 0.03
    assert simulation.playing(1)[0].clip == "MM_Pistol_Idle_Hipfire"
    simulation.advance(1.0, Inputs(move=(0, 1)))
    assert simulation.playing(1)[0].clip == "MM_Rifle_Jog_Fwd" and simulation.aim_weights(1)[0] == "pistol"


def test_with_nothing_linked_the_reference_pose_shows():
    simulation, inputs = Simulation(mannequin_pack()), Inputs(yaw=40.0, pitch=20.0)
    simulation.step(inputs)
    simulation.unlink()
    assert simulation.step(inputs).links[0].set_name == ""
    assert largest_jolt(simulation, 70, inputs) < 0.07
    body = simulation.pack.body
    assert abs(simulation.model_pose().positions - to_model(body.skeleton, body.standing).positions).max() < 0.005


def test_a_program_can_override_one_layer():
    simulation, plain = Simulation(mannequin_pack()), Simulation(mannequin_pack())
    hips = simulation.pack.body.humanoid.joints["hips"]
    lower = plain.pack.body.standing.positions[:, hips] * 0.5

    def low_cycle(pose, status):
        pose.positions[:, hips] = lower
        return pose

    simulation.override_layer("cycle", low_cycle)
    heights = []
    for _ in range(80):
        simulation.step(BUSY)
        heights.append(simulation.model_pose().positions[2, hips, 0])
    assert heights[10] > 0.8 and heights[-1] < 0.5 and abs(np.diff(heights)).max() < 0.06
    simulation.override_layer("cycle", None)
    plain.advance(80 / 60, BUSY)
    assert same_pose(simulation.pose(), plain.pose())


@pytest.mark.parametrize(("layer", "role"), [("aiming", "head"), ("left_hand", "left_hand"), ("additives", "head")])
def test_a_stage_layer_replaces_the_built_in_stage(layer, role):
    simulation = Simulation(mannequin_pack())
    joint, odd = simulation.pack.body.humanoid.joints[role], np.array([[0.8], [0.6], [0], [0]])

    def turn_joint(pose, status):
        pose.rotations[:, joint] = odd
        return pose

    simulation.override_layer(layer, turn_joint)
    assert quaternions.angle_between(simulation.pose().rotations[:, joint], odd) < 0.5


@pytest.mark.parametrize(
    ("slot", "clip", "mask", "moved", "kept"),
    [
        ("upper_body", "MM_Unarmed_Idle_Hipfire", None, "left_hand", "left_foot"),
        ("upper_body", "MM_Unarmed_Idle_Hipfire", {"upperarm_l": 1.0}, "left_hand", "right_hand"),
        ("full_body", "MM_Rifle_Crouch_Idle", None, "hips", "root"),
        ("additive", "MM_Rifle_Jump_RecoveryAdditive", None, "hips", "root"),
    ],
)
def test_a_montage_moves_its_bones_and_blends_both_ways(slot, clip, mask, moved, kept):
    simulation, plain = (Simulation(mannequin_pack(), 2) for _ in range(2))
    simulation.play_montage(clip, slot, who=0, mask=mask, blend_in=0.25)

    def apart(role):
        plain.advance(simulation.time - plain.time)
        gaps = simulation.model_pose().positions - plain.model_pose().positions
        assert abs(gaps[..., 1]).max() < 1e-5
        return np.linalg.norm(gaps[:, simulation.pack.body.humanoid.joints[role], 0])

    assert largest_jolt(simulation, 16, Inputs()) < 0.07
    assert apart(moved) > 0.05 and apart(kept) < 0.005
    simulation.stop_montage(slot)
    assert largest_jolt(simulation, 16, Inputs()) < 0.07
    assert apart(moved) < 1e-5 and not simulation.save().state.montages


def test_a_replica_and_a_late_joiner_show_the_same_set_and_aim():
    def sent(messages):
        return json.loads(json.dumps(messages))

    server = Simulation(mannequin_pack(), 3)
    early, late = (Replica(Simulation(mannequin_pack(), 3)) for _ in range(2))
    for tick in range(60):
        weapons = ["rifle", "pistol" if tick > 5 else "rifle", "pistol" if tick > 35 else ""]
        events = server.step(Inputs(yaw=np.array([-170.0, 20, 100]) + tick, pitch=-25.0, weapon=weapons))
        messages = sent([*runtime.link_messages(events), runtime.aim_message(server)])
        if tick == 20:
            late.receive(sent(runtime.join_messages(server)))
        for replica in (early, late)[: 1 + (tick >= 20)]:
            replica.receive(messages)
            replica.advance(1 / 60)
            assert list(replica.simulation.status().linked) == list(server.status().linked)
    assert list(server.status().linked) == ["default", "pistol", "pistol"]
    for replica in (early, late):
        assert vectors.angle_between(replica.simulation.muzzle()[1], server.muzzle()[1]).max() < 0.02


@pytest.mark.parametrize(
    ("act", "words"),
    [
        (lambda s: s.step(Inputs(yaw=np.array([0, np.nan, 0]))), "Inputs.yaw is nan for character 1"),
        (lambda s: s.step(Inputs(pitch=[1, 2])), "Inputs.pitch has the shape"),
        (lambda s: s.step(Inputs(move=(0, 1, 0, 0))), "Inputs.move"),
        (lambda s: s.step(Inputs(fire="yes")), "Inputs.fire"),
        (lambda s: s.step(Inputs(weapon="pistl")), 'Did you mean "pistol"'),
        (lambda s: s.step(Inputs(weapon=7)), "no weapon number 7"),
        (lambda s: s.step(Inputs(position=(0, 0, 0))), "go together"),
        (lambda s: s.step(Inputs(weapon=0.5)), "no weapon number 0.5"),
        (lambda s: s.step(Inputs(fire=np.nan)), "Inputs.fire is nan"),
        (lambda s: s.play_montage("MM_Rifle_Jog_Fwd", blend_in=np.inf), "blend times"),
        (lambda s: s.advance("soon"), "dt is .soon., but must be a number"),
        (lambda s: s.advance(-1.0), "time step"),
        (lambda s: s.advance(float("nan")), "time step"),
        (lambda s: s.link("pistl"), 'Did you mean "pistol"'),
        (lambda s: s.link("pistol", who=9), "among 3"),
        (lambda s: s.override_layer("cycl", print), 'Did you mean "cycle"'),
        (lambda s: s.play_montage("MM_Rifle_Jog_Fwd", mask={"spine": 1}), 'no bone "spine"'),
        (lambda s: s.play_montage("MM_Rifle_Jog_Fwd", rate=0), "rate above 0"),
        (lambda s: s.restore(Simulation(s.pack).save()), "another count"),
        (lambda s: Simulation(s.pack, 0), "count is 0"),
        (lambda s: Replica(s).receive([{"format": 1, "kind": "aim"}]), "not a replication message"),
        (lambda s: Pack(s.pack.body, {}, {"default": AnimationSet({"Jog_Fwd": "Run"})}), 'clip "Run"'),
        (lambda s: Pack(s.pack.body, {}, {"default": AnimationSet(parent="default")}), "inherits from itself"),
        (lambda s: AnimationSet({"Jog_Fwrd": "Run"}), 'Did you mean "Jog_Fwd"'),
    ],
)
def test_bad_input_is_named_and_changes_nothing(act, words):
    simulation = Simulation(mannequin_pack(), 3)
    before = simulation.save().state
    with pytest.raises(AimstrideError, match=words):
        act(simulation)
    assert simulation.save().state is before


def test_a_row_for_each_character_is_taken_too():
    simulation = Simulation(mannequin_pack(), 3)
    simulation.advance(0.3, Inputs(move=[(0, 1), (1, 0), (0, 0)]))
    assert pytest.approx(np.array([(0, -4), (-4, 0), (0, 0)]), abs=0.01) == simulation.status().velocity[:2].T


def test_an_empty_pack_still_moves_and_aims():
    body = mannequin_pack().body
    simulation, head = Simulation(Pack(body, {}, {"default": AnimationSet()})), body.humanoid.joints["head"]
    before = simulation.model_pose().rotations[:, head]
    simulation.advance(0.2, Inputs(yaw=60.0))
    assert quaternions.angle_between(simulation.model_pose().rotations[:, head], before) > 40
    simulation.advance(0.5, BUSY)
    assert simulation.status().speed > 3.9 and simulation.muzzle() is None


def test_characters_and_slots_are_checked_where_they_are_named():
    simulation = Simulation(mannequin_pack(), 2)
    simulation.link("pistol", [])
    assert simulation.step().links == ()
    assert simulation.aim_weights(-1)[0] == simulation.aim_weights(1)[0]
    huge = runtime.aim_message(simulation) | {"yaw": [10**30] * 2}
    for call, mistake in (
        (simulation.playing, 2),
        (simulation.aim_weights, 2),
        (simulation.stop_montage, "upper"),
        (Replica(simulation).receive, [huge]),
    ):
        with pytest.raises(AimstrideError):
            call(mistake)
