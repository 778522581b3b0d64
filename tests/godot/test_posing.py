"""Given Python's own states, as snapshots, the GDScript runtime makes the same poses."""

import json
from dataclasses import replace
from functools import partial
from itertools import islice

import numpy as np
import pytest

from aimstride import runtime
from aimstride.addon.offline.aiming.settings import AimSettings
from aimstride.addon.offline.aiming.solve import solve_grid
from aimstride.addon.offline.blockout.generate import generate_clips
from aimstride.runtime import AnimationSet, MovementSettings, Pack, PlaySettings, Simulation, load_weapon
from aimstride.runtime.maths import quaternions
from aimstride.runtime.maths.vectors import angle_between, length
from aimstride.runtime.model.body import Attachment
from aimstride.runtime.posing.followers import to_parents
from aimstride.runtime.posing.kinematics import to_model
from tests.oracles.levels import block_level, ramp, wall
from tests.runtime.packs import random_inputs
from tests.runtime.people import Bone, build, detect, person, with_twist_bones
from tests.runtime.play.test_weapon_moves import armed_pack
from tests.runtime.posing.test_followers import PLAYED, with_helpers, with_loose_ends

TICKS, EVERY = 600, 3
MONTAGES = (
    {"slot": "upper_body"},
    {"slot": "additive", "weight": 0.7},
    {"slot": "full_body", "rate": 2.0},
    {"slot": "upper_body", "mask": {"upperarm_l": 0.9, "spine_02": 0.4}},
)


def awkward_pack():
    """Limbs have twist bones. A hand, a foot, helpers and the gun hang from the root. The grip is out of reach.

    The pelvis aims too, over a grid that is too small. In ADS, the gun is on the head.
    """
    twisted = with_twist_bones(person())
    bones = with_helpers(with_loose_ends(twisted)) | {key: twisted[key] for key in ("right_foot", "left_hand")}
    body, _ = detect(build(bones | {"gun": Bone("gun", "root", np.add(bones["right_hand"].head, (0, -0.1, 0)))}))
    body = replace(body, followers=tuple(each for each in body.followers if body.skeleton.names[each.joint] != "gun"))
    clips = generate_clips(body, MovementSettings().for_body(body), slots=PLAYED)
    base, joints = clips["Idle_Hipfire"].pose.take(0), body.humanoid.joints
    undo = quaternions.inverse(to_model(body.skeleton, base).rotations[..., 0])

    def on(joint, place=(0.0, 0.0, 0.0)):
        ahead = quaternions.multiply(undo[:, joint], np.eye(4)[3])
        return Attachment(joint, ahead, quaternions.rotate(undo[:, joint], np.array(place)))

    grid = solve_grid(body, base, AimSettings(pelvis="free", pitch_min=-3.0, pitch_max=3.0))
    grids = {
        "hip": replace(grid, muzzle=on(body.skeleton.index("gun")), grip=on(joints["right_hand"], (0.2, -0.6, 0.3))),
        "ads": replace(grid, muzzle=on(joints["head"]), side=None),
    }
    sets = {"default": AnimationSet({slot: slot for slot in clips}, {name: name for name in grids})}
    return Pack(body, clips, sets, grids, {name: load_weapon(name) for name in ("rifle", "pistol")})


def with_montage(pack):
    return replace(pack, clips=pack.clips | {"Wave": replace(pack.clips[pack.sets["default"].slots["Jog_Left"]])})


def twisted(pose, status, number):
    joints, half = slice(1 + number, None, 5), 0.05 + 0.01 * status.speed[0]
    turn = np.array([np.cos(half), np.sin(half), 0, 0])[:, None, None]
    pose.rotations[:, joints] = quaternions.multiply(pose.rotations[:, joints], turn)
    pose.positions[2, joints] += 0.01
    return pose


def played(pack, seed, play, level, layers):
    """Snapshots of a restless player who also reloads, sprints, aims at points and plays montages, and each's pose."""
    simulation, snapshots, rows = Simulation(pack, seed=seed, level=level), [], []
    simulation.configure(play=PlaySettings(**play))
    for number, name in enumerate(layers):
        simulation.override_layer(name, partial(twisted, number=number))
    rig, clips = pack.compiled.travel.rig, ["Wave", pack.sets["default"].slots["Jog_Fwd"]]
    for tick, inputs in enumerate(islice(random_inputs(1, seed), TICKS)):
        target = simulation.status().position + np.array([[2.0], [-3.0], [2.5]]) if tick % 200 > 170 else None
        extras = {"reload": tick % 300 == 120, "sprint": tick % 150 > 90, "weapon": (tick // 130) % 3 - 1}
        extras |= {"fire": inputs.fire | (tick % 100 < 12), "ads": tick % 160 > 130}
        simulation.step(replace(inputs, target=target, **extras))
        if tick % 140 == 100:
            simulation.play_montage(clips[tick // 140 % 3 > 0], **MONTAGES[tick // 140 % 4])
        if tick == TICKS - 40:
            simulation.unlink()
        if tick % EVERY == 0:
            model = to_model(rig.skeleton, to_parents(rig, simulation._compose().pose))
            muzzle = simulation.muzzle() or np.zeros((2, 3, 1))
            parts = model.rotations.T, model.positions.T, muzzle, simulation.hitboxes().T
            rows.append(np.concatenate(parts, axis=None))
            snapshots.append(simulation.snapshot().hex())
    return snapshots, np.array(rows)


def gaps(found, wanted, joints):
    """The largest: of a joint in degrees, of a joint, muzzle or hitbox in metres, and of the barrel in degrees."""
    (turns, points), (own_turns, own_points) = (
        (rows[:, : 4 * joints].reshape(-1, 4).T, rows[:, 4 * joints :].reshape(len(rows), -1, 3).T)
        for rows in (found, wanted)
    )
    barrels = angle_between(points[:, joints + 1], own_points[:, joints + 1])
    moved = length(np.delete(points - own_points, joints + 1, axis=1))
    return quaternions.angle_between(turns, own_turns).max(), moved.max(), barrels.max()


def compared(project, folder, cases):
    """Each case is a pack, play settings, a level or None, and the layers to override."""
    asked, wanted = [], []
    for number, (pack, play, level, layers) in enumerate(cases):
        runtime.save_pack(path := folder / f"{number}.aimpack", pack)
        snapshots, rows = played(pack, number, play, level, layers)
        asked.append(
            {"pack": str(path), "play": play, "layers": layers, "snapshots": snapshots, "found": f"{path}.found"}
        )
        wanted.append((rows, len(pack.body.skeleton)))
    (folder / "cases.json").write_text(json.dumps(asked))
    project.run_with_runtime("posing.gd", folder / "cases.json")
    return [
        gaps(np.fromfile(case["found"], np.float32).reshape(rows.shape), rows, joints)
        for case, (rows, joints) in zip(asked, wanted, strict=True)
    ]


@pytest.mark.slow
def test_poses_muzzles_and_hitboxes_are_pythons(project, tmp_path):
    armed, awkward = with_montage(armed_pack()), with_montage(awkward_pack())
    other_ways = {"aim_blending": "triangulated", "aim_space": "local", "muzzle_flip": True, "remote_view": "byte"}
    cases = [
        (armed, {}, None, []),
        (armed, other_ways, block_level(ramp(20, start=-3.0) + wall(0.6)), ["left_hand"]),
        (awkward, {}, None, []),
        (awkward, {}, None, ["cycle", "stop", "skeletal_controls", "additives", "aiming"]),
    ]
    for degrees, metres, barrel in compared(project, tmp_path, cases):
        assert degrees < 0.2 and metres < 0.0005 and barrel < 0.01
