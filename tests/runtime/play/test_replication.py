"""A replica against the server that it follows, with every message passed through JSON."""

import json
from functools import cache
from itertools import islice

import numpy as np
import pytest

from aimstride.runtime import AimstrideError, Inputs, Replica, Simulation, aim_message, join_messages, link_messages
from aimstride.runtime.maths import angles, vectors
from tests.runtime.packs import mannequin_pack, random_inputs

COUNT = 30


def sent(messages):
    return json.loads(json.dumps(messages))


def new_replica(count=COUNT):
    return Replica(Simulation(mannequin_pack(), count))


@cache
def match():
    """The server's ticks: its messages by their bits, what a joiner is sent, its status, the trigger and its save."""
    server, ticks = Simulation(mannequin_pack(), COUNT), []
    server.place(position=(100, -40, 0))
    for inputs in islice(random_inputs(COUNT, seed=4), 180):
        links = link_messages(server.step(inputs))
        messages = {bits: sent([*links, aim_message(server, bits)]) for bits in (8, 16)}
        ticks.append((messages, sent(join_messages(server)), server.status(), inputs.fire, server.save()))
    return ticks


def follow(replica, messages, moved, **more):
    replica.receive(messages)
    replica.advance(1 / 60, Inputs(position=moved.position, velocity=moved.velocity, **more))
    return replica.simulation.status()


def assert_alike(shown, moved):
    for name in ("state", "gait", "weapon", "linked", "turning"):
        assert list(getattr(shown, name)) == list(getattr(moved, name)), name
    assert abs(angles.wrap(shown.body_yaw - moved.body_yaw)).max() < 0.01


@pytest.mark.parametrize(("joins", "bits"), [(0, 16), (0, 8), (100, 16)])
def test_a_replica_has_the_servers_states_weapon_and_body_yaw(joins, bits):
    replica = new_replica()
    if joins:
        replica.simulation.advance(joins / 60)  # idles breathe by the clock, which no message carries
        replica.receive(match()[joins - 1][1])
        shown, moved = replica.simulation.status(), match()[joins - 1][2]
        assert list(shown.weapon) == list(moved.weapon) and shown.body_yaw == pytest.approx(moved.body_yaw, abs=0.01)
    for messages, _, moved, _, _ in match()[joins:]:
        shown = follow(replica, messages[bits], moved)
        assert_alike(shown, moved)
        assert vectors.length(shown.feet - shown.position[:, None]).max() < 1.2
    server = Simulation(mannequin_pack(), COUNT)
    server.restore(match()[-1][-1])
    apart = vectors.length(replica.simulation.model_pose().positions - server.model_pose().positions)
    assert np.median(apart.max(axis=0)) < 0.04


def test_each_message_that_arrives_puts_a_replica_right():
    replica = new_replica()
    for tick, (messages, _, moved, _, _) in enumerate(match()):
        shown = follow(replica, messages[16][: None if tick % 4 == 0 else -1], moved)
        if tick % 4 == 0:
            assert_alike(shown, moved)


def test_showing_a_remote_shot_does_not_double_the_recoil():
    server, replicas = Simulation(mannequin_pack()), {fire: new_replica(1) for fire in (False, True)}
    for _ in range(50):
        server.step(Inputs(fire=True))
        for fire, replica in replicas.items():
            shown = follow(replica, [aim_message(server)], server.status(), fire=fire)
    assert shown.ammo == server.status().ammo < 25 and shown.recoil_pitch > 3
    assert shown.aim_pitch + shown.recoil_pitch == pytest.approx(server.status().recoil_pitch, abs=0.01)
    for replica in replicas.values():
        assert vectors.angle_between(replica.simulation.muzzle()[1], server.muzzle()[1]) < 0.05


def test_a_weapon_that_is_heard_of_late_keeps_the_set_that_the_game_linked():
    server, replica = Simulation(mannequin_pack()), new_replica(1)
    links = link_messages(server.step(Inputs(weapon="pistol")))
    server.link("unarmed")
    shown = follow(replica, [*links, *link_messages(server.step()), aim_message(server)], server.status())
    assert (shown.weapon, shown.linked) == ("pistol", "unarmed")


def test_a_replica_that_hears_no_more_goes_by_the_movement():
    server, replica = Simulation(mannequin_pack()), new_replica(1)
    replica.receive([aim_message(server)])
    for _ in range(45):
        server.step(Inputs(move=(0, 1)))
        shown = follow(replica, [], server.status())
    assert shown.state[0] in ("start", "cycle")


@pytest.mark.parametrize("damage", [{"state": [99]}, {"weapon": [2]}, {"yaw": [1, 2]}, {"bits": 7}, {"format": 9}])
def test_a_bad_message_changes_nothing(damage):
    replica = new_replica(1)
    link = link_messages(Simulation(mannequin_pack()).step(Inputs(weapon="pistol")))
    with pytest.raises(AimstrideError, match="not a replication message"):
        replica.receive([*link, aim_message(replica.simulation) | damage])
    assert replica.simulation.status().linked == "default"
