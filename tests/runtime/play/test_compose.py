"""Changes of hold, of arm IK and of montage are blended on the final pose."""

import numpy as np
import pytest

from aimstride.runtime import Inputs, Simulation
from aimstride.runtime.maths import quaternions
from aimstride.runtime.maths.arrays import smoothstep
from tests.runtime.play.test_weapon_moves import armed_pack

AIMING = Inputs(yaw=30, pitch=25)


def standing(count=1):
    simulation = Simulation(armed_pack(), count)
    simulation.place(AIMING, body_yaw=0)
    return simulation


@pytest.mark.parametrize("change", ["hold", "montage"])
def test_half_way_is_between_the_two_final_poses(change):
    before, after, changing = standing(), standing(), standing()
    if change == "hold":
        seconds = armed_pack().play.stance_time
        after.link("unarmed")
        after.place(AIMING, body_yaw=0)
        changing.link("unarmed")
    else:
        seconds = 0.3
        after.play_montage("pistolUnequip", blend_in=0, rate=0.1)
        changing.play_montage("pistolUnequip", blend_in=seconds, rate=0.1)
    spine = armed_pack().compiled.upper_joints
    for tick in range(1, 16):
        for each in (before, after, changing):
            each.step(AIMING)
        old, new, shown = (each.pose().rotations[:, spine] for each in (before, after, changing))
        wanted = quaternions.nlerp(old, new, smoothstep(tick / 60 / seconds))
        assert quaternions.angle_between(shown, wanted).max() < 1
    assert quaternions.angle_between(old, new).max() > 45


def test_any_change_may_interrupt_any_other_without_a_pop():
    count, random = 40, np.random.default_rng(5)
    crowd, weapon, turns = standing(count), np.zeros(count, int), []
    for _ in range(150):
        swaps, reloads, waves, stops = random.random((4, count)) < 0.03
        weapon = np.where(swaps, random.integers(-1, 2, count), weapon)
        crowd.set_ammo(rounds=1)
        crowd.play_montage("rifleReload", who=waves)
        crowd.stop_montage(who=stops)
        crowd.step(Inputs(yaw=30, pitch=25, weapon=weapon, reload=reloads))
        turns.append(crowd.model_pose().rotations[:, armed_pack().compiled.upper_joints])
    turns = np.stack(turns, axis=-1)
    limbs = turns[:, np.isin(armed_pack().compiled.upper_joints, list(armed_pack().body.humanoid.joints.values()))]
    assert 10 < quaternions.angle_between(limbs[..., 1:], limbs[..., :-1]).max() < 25


def test_a_character_is_posed_alike_alone_and_among_others_in_other_changes():
    crowd, alone = standing(3), standing()
    crowd.link("unarmed", who=[0, 1])
    crowd.play_montage("rifleReload", who=1)
    alone.link("unarmed")
    for _ in range(7):
        crowd.step(AIMING)
        alone.step(AIMING)
    assert crowd.model_pose().positions[..., 0] == pytest.approx(alone.model_pose().positions[..., 0], abs=1e-5)
