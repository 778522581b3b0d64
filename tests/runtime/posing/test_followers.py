"""Helper bones, and hands and feet that hang from the root, stay on their limbs."""

from dataclasses import replace
from functools import cache
from itertools import islice

import numpy as np
import pytest

from aimstride.addon.offline.aiming.refine import refined
from aimstride.addon.offline.aiming.settings import AimSettings
from aimstride.addon.offline.aiming.solve import solve_grid
from aimstride.addon.offline.blockout.generate import generate_clips
from aimstride.addon.offline.posing.followers import follow
from aimstride.runtime import AnimationSet, Pack, Simulation, load_pack, load_weapon
from aimstride.runtime.compile.slot_table import objection
from aimstride.runtime.formats.pack import save_pack
from aimstride.runtime.maths import quaternions
from aimstride.runtime.maths.vectors import length, unit
from aimstride.runtime.model.body import SIDES
from aimstride.runtime.model.pose import Pose
from aimstride.runtime.model.skeleton import Skeleton
from aimstride.runtime.model.slots import SLOTS
from aimstride.runtime.posing.kinematics import apply_additive, to_local, to_model
from aimstride.runtime.sim.movement.settings import MovementSettings

from ..packs import random_inputs
from ..people import Bone, build, detect, person, without

HELPERS = {  # parent, and the bone that it lies on
    "ik_foot_l": ("root", "left_foot"),
    "ik_hand_gun": ("root", "right_hand"),
    "ik_hand_l": ("ik_hand_gun", "left_hand"),
}
SIDEWAYS_PIVOTS = [name for name, slot in SLOTS.items() if slot.kind == "pivot" and slot.cardinal in ("Left", "Right")]
PLAYED = ("Idle_Hipfire", "Jog_Fwd", "Jog_Left", "Jog_Fwd_Stop", "Crouch_Idle", "Jump_Fall_Loop")


def with_helpers(bones):
    return bones | {name: Bone(name, parent, bones[on].head) for name, (parent, on) in HELPERS.items()}


def with_loose_ends(bones):
    return {
        key: replace(bone, parent="root") if key.endswith(("_foot", "_hand")) else bone for key, bone in bones.items()
    }


def found(body):
    return {body.skeleton.names[each.joint]: body.skeleton.names[each.leader] for each in body.followers}


def flailing(skeleton, seed):
    """Limbs that move, and helpers that are left at rest."""
    pose, random = skeleton.rest.repeated(5), np.random.default_rng(seed)
    for name in ("thigh_l", "upperarm_l", "upperarm_r"):
        pose.rotations[:, skeleton.index(name)] = unit(random.normal(size=(4, 5)))
    return pose


def keyed_on(skeleton, pose, **leaders):
    model = to_model(skeleton, pose)
    for name, leader in leaders.items():
        for part in (model.rotations, model.positions):
            part[:, skeleton.index(name)] = part[:, skeleton.index(leader)]
    return to_local(skeleton, model)


@cache
def pack_of(variant):
    bones = {"plain": person(), "helpers": with_helpers(person()), "loose": with_loose_ends(person())}[variant]
    body, _ = detect(build(bones))
    clips = generate_clips(body, MovementSettings().for_body(body), slots=PLAYED)
    grid = solve_grid(body, clips["Idle_Hipfire"].pose.take(0), AimSettings(), None)
    sets = {"default": AnimationSet({slot: slot for slot in clips}, {"hip": "hip"})}
    return Pack(body, clips, sets, {"hip": grid}, {name: load_weapon(name) for name in ("rifle", "pistol")})


def played(pack):
    """Restless players, with a montage and a layer of the game's own."""
    simulation, poses = Simulation(pack, 6), []
    for tick, inputs in enumerate(islice(random_inputs(6, 3), 160)):
        simulation.step(inputs)
        if tick == 100:
            simulation.play_montage("Jump_Fall_Loop", who=[0, 1])
            simulation.play_montage("Jog_Left", "full_body", who=2)
            simulation.override_layer("additives", lambda pose, _: pose)
        if tick % 4 == 0:
            poses.append(simulation.pose())
    return to_model(pack.body.skeleton, Pose.joined(poses))


def test_a_helper_is_a_bone_that_the_clips_keep_on_a_hand_or_foot():
    skeleton = build(with_helpers(person()), scale=100)
    leaders = {"ik_foot_l": "foot_l", "ik_hand_gun": "hand_r", "ik_hand_l": "hand_l"}
    keyed, unkeyed = keyed_on(skeleton, flailing(skeleton, 0), **leaders), flailing(skeleton, 1)
    assert found(detect(skeleton)[0]) == found(detect(skeleton, [keyed, unkeyed])[0]) == leaders
    assert found(detect(skeleton, [skeleton.rest, unkeyed])[0]) == {}
    elsewhere = keyed_on(skeleton, keyed, ik_hand_l="head")
    assert set(found(detect(skeleton, [keyed, elsewhere])[0])) == {"ik_foot_l", "ik_hand_gun"}

    body, placement = detect(skeleton, [keyed])
    followed = to_model(body.skeleton, follow(body, placement.to_character(unkeyed)))
    wanted = to_model(body.skeleton, placement.to_character(keyed_on(skeleton, unkeyed, **leaders)))
    assert length(followed.positions - wanted.positions).max() < 1e-5
    assert quaternions.angle_between(followed.rotations, wanted.rotations).max() < 0.1


def test_a_finger_that_touches_the_other_hand_is_no_helper():
    skeleton = build(person())
    assert found(detect(skeleton, [keyed_on(skeleton, skeleton.rest, lF1="hand_r")])[0]) == {}


def test_helpers_stay_on_their_leaders_in_a_saved_pack(tmp_path):
    save_pack(tmp_path / "hero.aimpack", pack_of("helpers"))
    pack = load_pack(tmp_path / "hero.aimpack")
    body = pack.body
    for model in (played(pack), *(to_model(body.skeleton, clip.pose) for clip in pack.clips.values())):
        for name, (_, role) in HELPERS.items():
            gap = model.positions[:, body.skeleton.index(name)] - model.positions[:, body.humanoid.joints[role]]
            assert length(gap).max() < 1e-4


def test_helpers_stay_on_their_leaders_in_the_poses_that_an_export_adds():
    body, grid = pack_of("helpers").body, pack_of("helpers").grids["hip"]
    finer = refined(body, grid, "godot", 5.0)
    added = ~(np.isin(finer.angles[0], grid.yaws) & np.isin(finer.angles[1], grid.pitches))
    at = to_model(body.skeleton, apply_additive(body.skeleton, finer.base, finer.additive)).positions[..., added]
    assert length(at[:, body.skeleton.index("ik_hand_l")] - at[:, body.skeleton.index("hand_l")]).max() < 1e-4


def test_hands_and_feet_under_the_root_play_as_those_on_their_limbs_do():
    plain, loose = pack_of("plain"), pack_of("loose")
    order = [loose.body.skeleton.index(name) for name in plain.body.skeleton.names]
    assert length(played(loose).positions[:, order] - played(plain).positions).max() < 0.002


@pytest.mark.parametrize("missing", [(), ("root", "head", "neck", "spine", "shoulder", "arm", "hand", "finger")])
def test_sideways_pivots_are_playable_with_loose_feet(missing):
    body, _ = detect(build(without(with_loose_ends(person()), *missing)))
    for slot, clip in generate_clips(body, MovementSettings().for_body(body), slots=SIDEWAYS_PIVOTS).items():
        assert objection(clip, SLOTS[slot]) == "" and abs(clip.baked.turn) < 1, slot
        at = to_model(body.skeleton, clip.pose).positions
        for leg in map(body.humanoid.leg, SIDES):
            assert np.ptp(length(at[:, leg.end] - at[:, leg.lower])) < 1e-4


def test_joints_that_hang_from_each_other_are_refused():
    with pytest.raises(ValueError, match="hang from joint 0"):
        Skeleton(("", "a", "b"), np.array([-1, 2, 1]), Pose(np.ones((4, 3, 1)), np.ones((3, 3, 1))), np.ones((3, 3)))
