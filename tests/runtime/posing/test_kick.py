from dataclasses import replace

import numpy as np
import pytest

from aimstride.addon.offline.aiming.base_pose import posed_grip
from aimstride.addon.offline.mannequin.holds import hold_pose
from aimstride.addon.offline.mannequin.skeleton import mannequin_body
from aimstride.addon.offline.weapon_editing.firing_range import Drill, fire_spray
from aimstride.runtime.maths import quaternions
from aimstride.runtime.maths.angles import aim_rotation
from aimstride.runtime.maths.vectors import angle_between, length
from aimstride.runtime.model.body import HumanoidMap
from aimstride.runtime.posing.aim.correction import hold_grip
from aimstride.runtime.posing.kick import apply_kick
from aimstride.runtime.posing.kinematics import ray_of, to_local, to_model, turn_joints
from tests.mannequin import mannequin_muzzle
from tests.runtime.weapons.samples import weapon

BODY = mannequin_body()
JOINTS = BODY.humanoid.joints
PITCHES = np.array([0, 80, -80, 90, 30.0])


def aiming(gun="rifle"):
    model = to_model(BODY.skeleton, hold_pose(gun).repeated(len(PITCHES)))
    waist = BODY.humanoid.spine[0]
    turn_joints(model, BODY.skeleton.subtree(waist), aim_rotation(40.0, PITCHES), model.positions[:, waist].copy())
    return model


def kicked(values, gun="rifle", body=BODY, support=False, **options):
    before, after = aiming(gun), aiming(gun)
    kick = np.broadcast_to(np.reshape(values, (4, -1)), (4, len(PITCHES)))
    apply_kick(body, after, kick, mannequin_muzzle(gun), **options)
    if support:
        held = posed_grip(body, before, "right")
        hold_grip(body, after, "right", (held.rotation, held.position), ray_of(after, mannequin_muzzle(gun))[1])
    return before, after


def grip(model):
    hand, other = JOINTS["right_hand"], JOINTS["left_hand"]
    offset = model.positions[:, other] - model.positions[:, hand]
    return quaternions.rotate(quaternions.inverse(model.rotations[:, hand]), offset)


def test_the_weapon_goes_back_and_up_and_the_shoulders_take_some():
    before, after = kicked([0.05, 0, 4, 0.02], support=True)
    barrel, new_barrel = (ray_of(model, mannequin_muzzle("rifle"))[1] for model in (before, after))
    back = -((after.positions - before.positions) * barrel[:, None]).sum(axis=0)
    assert back[JOINTS["right_hand"]] == pytest.approx(0.05, abs=1e-3)
    assert back[JOINTS["right_upper_arm"]] == pytest.approx(0.02, abs=0.004)
    assert angle_between(barrel, new_barrel) == pytest.approx(4, abs=0.01)
    assert (new_barrel[2] > barrel[2])[PITCHES < 85].all()
    assert not back[[JOINTS["hips"], JOINTS["left_foot"]]].any()
    assert quaternions.angle_between(before.rotations, after.rotations)[JOINTS["head"]].max() < 0.01


@pytest.mark.parametrize("gun", ["rifle", "pistol"])
@pytest.mark.parametrize("values", [[0.05, 0.01, 4, 0.02], [0.04, 0.015, 9, 0.01], [0.02, 0.15, 30, 0.02]])
def test_the_support_hand_keeps_its_grip_and_no_bone_stretches(gun, values):
    before, after = kicked(values, gun, support=True)
    assert length(grip(after) - grip(before)).max() < 0.001
    assert to_local(BODY.skeleton, after).positions == pytest.approx(
        to_local(BODY.skeleton, before).positions, abs=1e-4
    )


def test_elbows_do_not_flip():
    before, after = kicked([0.05, 0.01, 4, 0.02], support=True)
    assert length(after.positions - before.positions)[[JOINTS["left_forearm"], JOINTS["right_forearm"]]].max() < 0.08


def test_a_free_hand_stays_free():
    before, after = kicked([0.05, 0.01, 9, 0])
    assert length(after.positions - before.positions)[JOINTS["left_hand"]].max() < 1e-5


def test_those_who_do_not_fire_are_untouched():
    before, after = kicked(np.outer([0.05, 0, 4, 0.02], [0, 1, 0, 0, 1]))
    assert (before.rotations != after.rotations).any(axis=(0, 1)).tolist() == [False, True, False, False, True]


def test_a_rig_with_no_arms_kicks_the_part_that_carries_the_muzzle():
    before, after = kicked([0.05, 0, 0, 0.02], body=replace(BODY, humanoid=HumanoidMap({})), side=None)
    assert length(after.positions - before.positions)[mannequin_muzzle("rifle").joint] == pytest.approx(0.05, abs=1e-5)


def test_a_kick_peaks_at_its_settings_and_ends_at_rest():
    kick = fire_spray(weapon("pistol"), Drill(hold=0.01), rate=100).kick
    assert kick[:, 3] == pytest.approx([0.04, 0.015, 9, 0.01])
    assert kick[0].argmax() == 3 and not kick[:, 0].any() and not kick[:, 24:].any()
