"""A jump as the body makes it, against free fall in closed form."""

from dataclasses import replace

import numpy as np
import pytest

from aimstride.addon.offline.course import Block
from aimstride.addon.offline.posing.feet import foot_points
from aimstride.runtime import Inputs, MovementSettings, PlaySettings, Simulation
from aimstride.runtime.maths import quaternions
from aimstride.runtime.maths.angles import RIGHT
from tests.oracles.foot_slide import PLANTED
from tests.oracles.levels import FLOOR, block_level
from tests.runtime.packs import IDLES, mannequin_pack

GRAVITY = 9.8


def jumped(presses, move=(0, 0), slots=None, level=None, rate=60, seconds=1.0, **settings):
    """The movement's position `(3, ticks, N)`, the hips' height, and heel, ankle and ball `(3, 6, ticks, N)`."""
    simulation = Simulation(mannequin_pack(slots), len(presses), tick_rate=rate, level=level and block_level(level))
    simulation.configure(**settings)
    body, ticks = simulation.pack.body, []
    for tick in range(round((max(presses) + seconds) * rate)):
        simulation.step(Inputs(move=move, jump=np.less_equal(presses, tick / rate)))
        model = simulation.model_pose()
        feet = np.concatenate([foot_points(body, model, side) for side in ("left", "right")], axis=1)
        ticks.append((simulation.status().position, model.positions[2, body.humanoid.joints["hips"]], feet))
    return (np.stack(each, axis=-2) for each in zip(*ticks, strict=True))


def flight_of(hips, feet):
    """The ticks round the top of one character's jump in which no foot is down."""
    down = np.flatnonzero(feet[2].min(axis=0) < PLANTED)
    return slice(down[down < hips.argmax()][-1] + 1, down[down > hips.argmax()][0])


@pytest.mark.parametrize(("slots", "rate"), [(None, 60), (None, 24), (IDLES, 120)])
def test_a_standing_jump_dips_pushes_and_flies_freely_while_the_movement_leaves_at_once(slots, rate):
    position, hips, feet = (each[..., 0] for each in jumped([0.0], slots=slots, rate=rate))
    times = np.arange(1, len(hips) + 1) / rate
    speed = MovementSettings().for_body(mannequin_pack().body).jump_speed
    assert position[2] == pytest.approx(np.maximum(speed * times - GRAVITY / 2 * times**2, 0), abs=1e-6)
    air = flight_of(hips, feet)
    assert hips[: air.start].min() < hips[0] - 0.08
    assert (hips[0] - hips[: air.start] <= GRAVITY / 2 * times[: air.start] * (times[: air.start] + 1 / rate)).all()
    assert -2 * np.polyfit(times[air], hips[air], 2)[0] == pytest.approx(GRAVITY, rel=0.15)
    assert np.diff(hips[air][1:], 2).max() < 0 and abs(air.stop - np.count_nonzero(position[2])) <= 1
    assert 0.25 < hips.max() - hips[0] < 0.5 and feet[2].min(axis=0).max() > 0.65


def test_a_running_jump_leaves_from_a_foot_at_any_phase_and_lands_in_a_stride():
    position, hips, feet = jumped(0.7 + np.arange(8) * 0.045, move=(0, 1))
    for who in range(8):
        air, pressed = flight_of(hips[:, who], feet[..., who]), (position[2, :, who] > 0).argmax()
        speeds = np.diff(hips[air, who]) * 60
        assert air.start - pressed >= 8 and speeds.argmax() <= 1 and speeds[0] > 1.5
        assert hips[:, who].max() - hips[0, who] < 0.6
        assert abs(np.subtract(*feet[1, [1, 4], air.stop - 1, who])) > 0.4


def test_without_the_push_the_body_goes_with_the_movement():
    position, hips, _ = jumped([0.0], seconds=0.7, play=PlaySettings(push_off=False))
    assert np.ptp(hips - position[2]) < 0.15 and position[2].max() > 0.85


def test_a_somersault_is_played_as_it_was_made():
    pack = mannequin_pack()
    apex = pack.clips[pack.sets["default"].slots["Jump_Apex"]]
    pose, hips = apex.pose.copy(), pack.body.humanoid.joints["hips"]
    flip = quaternions.about(RIGHT, np.linspace(0, 360, apex.frames))
    pose.rotations[:, hips] = quaternions.multiply(flip, pose.rotations[:, hips])
    simulation = Simulation(replace(pack, clips=pack.clips | {apex.name: replace(apex, pose=pose)}))
    simulation.advance(0.2, Inputs(jump=True))
    assert simulation.status().step_offset == 0 and not simulation.status().planted.any()


@pytest.mark.slow
def test_a_huge_jump_does_not_leave_the_body_behind():
    position, hips, _ = jumped([0.0], rate=30, seconds=2.0, movement=MovementSettings(jump_speed=15.0))
    assert (position[2] + 0.9 - hips).max() < 1.5


def test_the_feet_clear_a_box_that_the_movement_clears():
    box = Block("Box", (-9, -40, 0), (9, -4, 0.6))
    position, _, feet = jumped([0.4, 0.5, 0.6, 0.7, 0.78], move=(0, 1), level=[FLOOR, box])
    assert position[2, -1] == pytest.approx(0.6)
    assert np.minimum(0.6 - feet[2], -4 - feet[1]).max() < 0.03


@pytest.mark.slow
def test_nobody_pushes_off_from_beyond_an_edge():
    ledge, below = Block("Ledge", (-9, -4, -1), (9, 9, 0)), Block("Below", (-9, -40, -3), (9, 9, -2))
    position, hips, _ = jumped([0.85, 0.95, 1.05], move=(0, 1), level=[ledge, below], seconds=0.5)
    past = (position[1] < -4.4).argmax(axis=0), np.arange(3)
    assert (np.diff(hips, axis=0)[past] * 60 > 1.5).all()


@pytest.mark.parametrize(
    "speeds",
    [
        lambda times: 4.2 - 20 * times,
        lambda times: (4.2 - GRAVITY * times) - 1.9 * (times > 0.23),
        lambda times: 4.0 * (times < 0.75),
    ],
    ids=["heavier", "let go early", "a jetpack"],
)
def test_the_body_rejoins_a_games_own_arc_without_a_pop(speeds):
    simulation, hips = Simulation(mannequin_pack()), []
    speeds = speeds(np.arange(110) / 60)
    for height, speed in zip(np.maximum(np.cumsum(speeds) / 60, 0), speeds, strict=True):
        simulation.step(Inputs(position=(0, 0, height), velocity=(0, 0, speed * (height > 0))))
        hips.append(simulation.model_pose().positions[2, simulation.pack.body.humanoid.joints["hips"], 0])
    assert abs(np.diff(hips)).max() < 0.11 and simulation.status().step_offset == 0


def test_a_teleport_in_a_push_takes_the_body_along():
    simulation = Simulation(mannequin_pack())
    simulation.advance(0.1, Inputs(jump=True))
    simulation.step(Inputs(position=(0, 0, 3), velocity=(0, 0, 0)))
    assert simulation.status().step_offset > -0.5


@pytest.mark.slow
def test_a_hop_under_a_ceiling_lands_more_softly_than_a_jump():
    (_, hop, _), (_, jump, _) = (
        jumped([0.0], level=[FLOOR, Block("Roof", (-9, -9, height), (9, 9, 9))], seconds=1.3) for height in (2.4, 8)
    )
    assert hop.min() > jump.min() and hop.max() < jump.max()


def test_a_game_that_solves_the_legs_itself_gets_no_push():
    simulation = Simulation(mannequin_pack())
    simulation.override_layer("skeletal_controls", lambda pose, status: pose)
    simulation.advance(0.2, Inputs(jump=True))
    assert simulation.status().step_offset == 0 and simulation.status().position[2] > 0.5
