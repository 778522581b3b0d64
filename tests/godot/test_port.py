"""The GDScript runtime decides, fires and poses as the Python one does, from the same seeded inputs."""

from dataclasses import replace
from functools import cache
from itertools import islice

import numpy as np
import pytest

from aimstride.addon.bridge.stored.recipe import read_recipe
from aimstride.addon.offline.blockout.generate import generate_clips
from aimstride.addon.offline.course import Block
from aimstride.addon.services.make.run import Order, prepare
from aimstride.addon.services.pack.gather import build_pack
from aimstride.addon.services.work import finish
from aimstride.runtime import (
    AnimationSet,
    Inputs,
    MovementSettings,
    Pack,
    PlaySettings,
    Simulation,
    TurnSettings,
    load_weapon,
)
from aimstride.runtime.maths.angles import wrap
from aimstride.runtime.play.replication import aim_message, join_messages, link_messages
from aimstride.runtime.sim.states import STATE_NAMES
from tests.blender.playback import KAYKIT, sample_rig
from tests.godot.twins import NORMAL, STATUS, play_both
from tests.oracles.levels import random_blocks
from tests.runtime.packs import random_inputs
from tests.runtime.people import build, detect, person, with_twist_bones
from tests.runtime.play.test_weapon_moves import armed_pack

TICKS = 1500
CYCLES = ("Idle_Hipfire", "Jog_Fwd", "Jog_Bwd", "Walk_Fwd")
EXACT = ("yaw", "pitch", "move.", "turn.", "weapons.")  # the fields on which a game or a bullet depends
# Each runtime keeps its past clips in its own order, and their weights show in the legs and the joints.
UNORDERED = ("inertia.sources", "inertia.ages", "inertia.weights", "inertia.speeds")


@cache
def mannequin():
    pack = armed_pack()
    clips = pack.clips | {"Wave": replace(pack.clips[pack.sets["default"].slots["Jog_Left"]])}
    return replace(pack, clips=clips, weapons=pack.weapons | {"shotgun": load_weapon("shotgun")})


def rig_pack(bones, scale, slots=None, **settings):
    body, _ = detect(build(bones, scale=scale))
    clips = generate_clips(body, settings.get("movement", MovementSettings()).for_body(body), slots=slots)
    weapons = {name: load_weapon(name) for name in ("smg", "burst", "sniper")}
    return Pack(body, clips, {"default": AnimationSet({slot: slot for slot in clips})}, {}, weapons, **settings)


def made_pack(data, name, **order):
    """As `make` would export it, with more weapons to change to."""
    rig, _ = finish(prepare(sample_rig(data, name), Order(**order)))
    pack = build_pack(rig, read_recipe(rig.object))
    return replace(pack, weapons=pack.weapons | {name: load_weapon(name) for name in ("burst", "shotgun", "smg")})


def restless(seed):
    """A player who also sprints, walks, reloads, flicks the view, stands and turns, and aims at a point."""
    random = np.random.default_rng(seed)
    turned, script = 0.0, []
    for tick, inputs in enumerate(islice(random_inputs(1, seed), TICKS)):
        standing = tick % 500 > 380
        turned += random.normal(0, 100) * (random.random() < 1 / 150) + 2.1 * standing
        changes = {
            "move": inputs.move * (not standing),
            "yaw": inputs.yaw + turned,
            "sprint": tick % 250 > 130,
            "walk": tick % 330 > 300,
            "reload": tick % 300 == 120,
            "jump": inputs.jump | (tick % 500 == 200),
            "weapon": (tick // 170 + 1) % 4 - 1 if tick % 170 < 9 else None,
            "target": (4.0, -7.0, 2.5) if tick % 700 > 660 else None,
        }
        script.append((replace(inputs, **changes), []))
    return script


def yard(seed):
    """Crates, ramps and slabs, with stairs on either side of the start."""
    stairs = [Block("", (x * (0.7 + 0.3 * n), -3, -1), (x * 3, 3, 0.16 * n)) for n in range(1, 5) for x in (-1, 1)]
    boxes = [
        replace(each, low=np.minimum(each.low, each.high), high=np.maximum(each.low, each.high)) for each in stairs
    ]
    return random_blocks(np.random.default_rng(seed))[:13] + boxes


def flat():
    script = restless(1)
    calls = {
        100: ["link", "pistol"],
        150: ["play_montage", "Wave", "upper_body", {"rate": 0.5, "mask": {"upperarm_l": 0.75}}],
        300: ["play_montage", "Wave", "additive", {"hold_last_frame": True}],
        400: ["stop_montage", "additive"],
        600: ["place"],
        800: ["set_ammo", 1, 5],
        1100: ["reset"],
        1480: ["play_montage", "Wave", "full_body", {"weight": 0.5}],
    }
    for tick, call in calls.items():
        script[tick][1].append(call)
    return mannequin(), script, {"seed": 1}


def in_a_level():
    return mannequin(), restless(2), {"seed": 2, "blocks": yard(2)}


def small_with_few_clips():
    return rig_pack(person("mixamo"), 0.55, CYCLES), restless(3), {"seed": 3, "blocks": yard(3), "tick_rate": 50}


def large_with_other_settings():
    play = PlaySettings(foot_locking=False, stride_warping=False, blend_scale=2.0)
    settings = {"movement": MovementSettings("lyra", prediction="unreal"), "turn": TurnSettings(use_clips=False)}
    return rig_pack(with_twist_bones(person("rigify")), 1.3, play=play, **settings), restless(4), {"seed": 4}


def replica_on_a_slope():
    """It joins late, hears every third tick but for one long gap, and is moved and teleported by the game."""
    server, script = Simulation(mannequin()), []
    for tick, (inputs, _) in enumerate(restless(5)):
        messages, status = link_messages(server.step(inputs)), server.status()
        if tick == 30:
            messages += join_messages(server)
        elif tick > 30 and tick % 3 == 0 and not 900 < tick < 960:
            messages.append(aim_message(server))
        position, velocity = status.position + (tick > 700) * np.array([[9], [0], [0]]), status.velocity
        ground = -NORMAL[0] * position[0]
        position[2] += ground
        velocity[2] -= NORMAL[0] * velocity[0]
        own = Inputs(fire=inputs.fire, position=position, velocity=velocity, ground=ground, normal=NORMAL)
        script.append((own, [["receive", messages]]))
    return mannequin(), script, {}


def gaps(found, wanted):
    found, wanted = np.array(found, float), np.array(wanted, float)
    assert found.shape == wanted.shape
    return abs(np.subtract(found, wanted, out=np.zeros_like(found), where=found != wanted))


def state_faults(found, wanted):
    for name, own in wanted.items():
        if own.dtype.kind != "f":
            wrong = found[name] != own
        elif name.endswith(UNORDERED):
            continue
        else:
            apart = gaps(found[name], own)
            apart = abs(wrap(apart)) if name.endswith(("heading", "angle")) else apart
            wrong = ~(apart < (1e-5 if name.startswith(EXACT) else 0.02))
        if wrong.any():
            tick = int(wrong.any(axis=1).argmax())
            yield tick, name, found[name][tick].tolist(), own[tick].tolist()


@pytest.mark.slow
@pytest.mark.parametrize(
    "case", [flat, in_a_level, small_with_few_clips, large_with_other_settings, replica_on_a_slope]
)
def test_both_runtimes_play_alike(project, case):
    assert_alike(project, *case())


@pytest.mark.slow
def test_a_real_rig_with_its_own_clips(project, data):
    assert_alike(project, made_pack(data, KAYKIT), restless(6), {"seed": 6})


@pytest.mark.slow
def test_a_real_rig_with_a_real_gun_and_captured_takes_in_a_level(project, data):
    takes = [data / f"mocap/accad_{name}.bvh" for name in ("walk", "run", "run_stop")]
    pack = made_pack(data, "rigs/pab_arnaud_mesh.fbx", guns=[data / "guns/quaternius_assault_rifle.glb"], clips=takes)
    assert_alike(project, pack, restless(1), {"seed": 7, "blocks": yard(2)})


def assert_alike(project, pack, script, options):
    simulation, wanted, found = play_both(project, pack, script, **options)
    assert len({STATE_NAMES[state] for state in wanted.state["locomotion.state"][:, 0]}) >= 9
    assert not (faults := sorted(state_faults(found.state, wanted.state))), "\n".join(map(str, faults[:6]))

    shots = gaps(found.shots, wanted.shots)
    at_target = [script[int(time * simulation.tick_rate + 1e-6)][0].target is not None for time, *_ in wanted.shots]
    shots[at_target, 2:4] *= (
        np.pi / 180
    )  # these aim from a muzzle that is posed in 32 bits, so are judged as directions
    assert len(shots) > 10 and shots[:, :5].max() < 1e-4 and shots[:, 5:].max() < 0.005
    assert gaps(found.notices, wanted.notices).max() < 1e-9
    assert found.links == wanted.links and found.messages == wanted.messages
    for name, ours, own in zip(STATUS, zip(*found.status, strict=True), zip(*wanted.status, strict=True), strict=True):
        assert ours == own if isinstance(own[0], str) else gaps(ours, own).max() < 1e-3, name
    for ours, own in zip(found.playing, wanted.playing, strict=True):
        assert ours[0] == pytest.approx(own[0], abs=1e-3)
    carried = np.flatnonzero(pack.compiled.travel.travels)  # in Godot the others go with the character's node too
    joints = np.linalg.norm(gaps(np.array(found.joints)[:, carried], np.array(wanted.joints)[:, carried]), axis=-1)
    print(f"shots {shots[:, :5].max():.1e}, joints {np.percentile(joints, 99):.1e}, at worst {joints.max():.1e}")
    assert np.percentile(joints, 99) < 0.005

    last = simulation.model_pose().positions
    simulation.reset()
    simulation.load_snapshot(0, bytes.fromhex(found.snapshot))
    assert gaps(simulation.model_pose().positions, last).max() < 0.005
