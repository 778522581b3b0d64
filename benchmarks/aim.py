"""How exact aim poses are on Blender's own evaluation, how far engines miss between them, and what playing costs."""

from dataclasses import replace

import bpy
import numpy as np

from aimstride.addon import registration
from aimstride.addon.bridge.files import open_input
from aimstride.addon.bridge.rig.rig import find_armature, open_rig
from aimstride.addon.bridge.stored.recipe import read_recipe
from aimstride.addon.offline.aiming.error_map import ENGINE_LABELS, engine_errors
from aimstride.addon.offline.aiming.settings import AimSettings
from aimstride.addon.services.aim.build import build_aim_sets
from aimstride.addon.services.demo_character import add_demo_character
from aimstride.addon.services.work import finish
from aimstride.runtime.compile.aim import aim_tables
from aimstride.runtime.posing.aim.offset import Aimer
from aimstride.runtime.posing.kinematics import to_model
from tests.blender import aiming, rigs
from tests.runtime import aimed

from .figure import SAMPLE_DATA, Figure, best_time

CROWD = 1000


def measure() -> list[Figure]:
    registration.register()
    return [*_at_the_poses(), *_between_the_poses(), *_playing()]


def _at_the_poses():
    for title, base in (("hip", "MM_Rifle_Idle_Hipfire"), ("ADS", "MM_Rifle_Idle_ADS")):
        bpy.ops.wm.read_homefile(use_empty=True)
        yield _built(f"Mannequin, rifle, {title}", add_demo_character(), AimSettings(base, muzzle="Muzzle"))
    for arms, names in aiming.RIGIFY.items():
        bpy.ops.wm.read_homefile(use_empty=True)
        rig = rigs.rigify_human(arms)
        aiming.hold_rifle(rig, names=names, blade=35, crooked=10)
        yield _built(f"Rigify, {arms} arms, bladed and crooked", rig, AimSettings("Hold", muzzle="Muzzle"), names)
    if not SAMPLE_DATA.is_dir():
        return
    quaternius = replace(aiming.RIGIFY["FK"], head="DEF-head")
    kaykit = aiming.Names(arm=("upperarm.{}", "lowerarm.{}", "hand.{}"), foot="foot.{}")
    for title, path, base, frame, names in (
        (
            "Quaternius, pistol",
            "quaternius_ual/AnimationLibrary_Godot_Standard.gltf",
            "Pistol_Aim_Neutral",
            1,
            quaternius,
        ),
        ("KayKit, crossbow", "kaykit_rogue.glb", "2H_Ranged_Aiming", 25, kaykit),
    ):
        open_input(SAMPLE_DATA / "rigs" / path)
        rig, hand = find_armature(), names.arm[2].format(names.sides[1])
        place = aiming.seen(rig, base, frame)[hand].translation
        aiming.attach(rig, bpy.data.objects.new("Muzzle", None), hand, place, aiming.direction(6, -4))
        yield _built(title, rig, AimSettings(base, frame, "Muzzle"), names, frame)


def _built(title, rig, settings, names=aiming.PLAIN, frame=1):
    recipe = replace(read_recipe(rig), aim={"set": settings})
    finish(build_aim_sets(open_rig(rig, recipe.rig), recipe))
    found = aiming.figures(rig, bpy.data.actions[settings.action], names, frame=frame)
    text = "barrel {barrel:.3f}°, grip {grip:.2f} mm, feet {feet:.2f} mm, head {head:.0f}°"
    found |= {name: found[name] * 1000 for name in ("grip", "feet")}
    met = found["barrel"] < 0.1 and found["grip"] < 5 and found["feet"] < 1 and found["head"] < 35
    return Figure(f"Aim poses: {title}", text.format(**found), target="0.1°, 5 mm, 1 mm, 35°", met=met)


def _between_the_poses():
    for size in ("3x3", "5x3", "7x3", "5x5", "9x5", "9x9"):
        errors = engine_errors(aimed.SKELETON, aimed.grid(grid=size))
        text = ", ".join(f"{ENGINE_LABELS[key]} {each.worst:.1f}° ({each.mean:.1f}°)" for key, each in errors.items())
        yield Figure(f"Worst (mean) error between the poses of a {size} grid", text)


def _playing():
    grid = aimed.grid()
    aimer, random = Aimer(aim_tables(aimed.BODY, [grid]), "triangulated"), np.random.default_rng(1)
    for count in (1, CROWD):
        yaw, pitch = random.uniform(-90, 90, (2, count))
        under = aimed.bent(grid.base.repeated(count), aimed.BODY.humanoid.spine[0], (0.6, 0, 0.8), yaw[::-1] / 9)
        mix, pose = np.ones((1, count), np.float32), under.copy()

        def play(under=under, mix=mix, yaw=yaw, pitch=pitch, pose=pose):
            model = aimer.apply(under, mix, yaw, pitch)
            aimer.hold(model, mix)
            aimer.joints.write(model, pose)

        aim, bare = best_time(play, 40), best_time(lambda under=under: to_model(aimed.SKELETON, under), 40)
        yield Figure(
            f"Aim offset, correction and support hand for {count}",
            f"{aim * 1000:.2f} ms",
            f"kinematics alone {bare * 1000:.2f} ms",
        )
    barrel = max(aimed.miss(grid, pose, each, yaw[each], pitch[each]) for each in range(0, CROWD, 5))
    grip = max(aimed.grip_gap(grid, pose, each) for each in range(0, CROWD, 5)) * 1000
    text, met = f"barrel {barrel:.4f}°, grip {grip:.3f} mm", bool(barrel < 0.1 and grip < 5)
    yield Figure("Played at random angles over a swaying back", text, target="0.1°, 5 mm", met=met)
