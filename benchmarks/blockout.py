"""Generated gaits beside people's, and how clean and how quick a full set is on real rigs."""

import json
import time
from collections.abc import Iterator
from pathlib import Path

import bpy
import numpy as np

from aimstride.addon import registration
from aimstride.addon.bridge.files import open_input
from aimstride.addon.bridge.rig.rig import Rig, find_armature, open_rig
from aimstride.addon.bridge.stored.recipe import read_recipe
from aimstride.addon.offline.blockout.generate import generate_clips
from aimstride.addon.offline.posing.feet import foot_points
from aimstride.addon.services.bake import baked_clips
from aimstride.addon.services.blockout import block_out
from aimstride.addon.services.demo_character import add_demo_character
from aimstride.addon.services.work import finish
from aimstride.runtime.model.body import SIDES, Body
from aimstride.runtime.model.clip import Clip
from aimstride.runtime.model.slots import OPPOSITES, SLOTS, move_slot
from aimstride.runtime.posing.kinematics import to_model
from aimstride.runtime.sim.movement.settings import Movement
from tests.blender import rigs
from tests.oracles import footfalls, gait

from .figure import SAMPLE_DATA, Figure

# Treadmill trials do not travel, so their speeds are those that their sources state.
TRIALS = {
    "gaitalytics_walk_overground": None,
    "bmclab_walk2": None,
    "opensim_3dwalking": None,
    **{f"nimble_run_treadmill_a_{speed}ms": float(speed) for speed in (3, 4, 5)},
    "nimble_sprint_overground": None,
}
# Whole-body captures: the slot to compare, and the frames of steady travel.
CAPTURES = {
    "accad_walk": ("Jog_Fwd", slice(30, 150)),
    "accad_run": ("Jog_Fwd", slice(0, 46)),
    "accad_walk_backward": ("Jog_Bwd", slice(70, 190)),
    "accad_run_back_pivot_forward": ("Jog_Bwd", slice(15, 45)),
}
LEG_FIGURES = {
    "cadence": "{:.0f} steps/min",
    "step": "step {:.2f} m",
    "knee_bend": "knee {:.0f}°",
    "bounce": "bounce {:.1f} cm",
}
TRUNK_FIGURES = {
    "pelvis_turn": "pelvis turn {:.0f}°",
    "pelvis_list": "list {:.0f}°",
    "shoulder_turn": "shoulders {:.0f}°",
    "shoulders_with_pelvis": "correlated {:+.1f}",
    "arm_swing": "arm {:.0f}°",
}
GAIT_RATE = 120
PEAKS = "knee {:.0f}°/s, thigh {:.0f}°/s, hips {:.0f} m/s²"
CHARACTERS = {
    "Quaternius": "quaternius_ual/AnimationLibrary_Godot_Standard.gltf",
    "KayKit": "kaykit_rogue.glb",
    "Mesh2Motion": "mesh2motion_human.glb",
    "pab_arnaud": "pab_arnaud_mesh.fbx",
    "Cesium Man": "cesium_man.gltf",
    "Platformer robot": "godot_platformer_robot.glb",
}


def measure() -> list[Figure]:
    registration.register()
    figures = []
    if SAMPLE_DATA.is_dir():
        figures += [_trial(name, speed) for name, speed in TRIALS.items()]
        figures += [_capture(name, *steady) for name, steady in CAPTURES.items()]
    return figures + [_full_set(name, armature) for name, armature in _characters()]


def _opened(path: Path) -> bpy.types.Object:
    open_input(path)
    return find_armature()


def _rig(armature: bpy.types.Object) -> Rig:
    return open_rig(armature, read_recipe(armature).rig)


def _characters() -> Iterator[tuple[str, bpy.types.Object]]:
    for name, build in (("Mannequin", add_demo_character), ("Rigify", rigs.rigify_human)):
        bpy.ops.wm.read_homefile(use_empty=True)
        bpy.context.scene.render.fps = 30
        yield name, build()
    for name, path in CHARACTERS.items() if SAMPLE_DATA.is_dir() else ():
        yield name, _opened(SAMPLE_DATA / "rigs" / path)


def _tracks(body: Body, clip: Clip, frames: slice = slice(None)) -> dict[str, np.ndarray]:
    positions = to_model(body.skeleton, clip.pose).positions.astype(float)
    return {role: positions[:, joint, frames] for role, joint in body.humanoid.joints.items()}


def _trial(name: str, speed: float | None) -> Figure:
    """A force plate times the steps. The trial's pelvis does not turn, and it has no arms."""
    rig = _rig(_opened(SAMPLE_DATA / "gait" / f"{name}.bvh"))
    (trial,) = baked_clips(rig, read_recipe(rig.object)).values()
    events = json.loads((SAMPLE_DATA / "gait" / f"{name}.json").read_text())["events"]
    step = float(np.mean(np.diff(sorted(event["time"] for event in events if event["kind"] == "strike"))))
    return _beside(name, rig.body, trial, slice(None), step, speed, "Jog_Fwd", LEG_FIGURES)


def _capture(name: str, slot: str, frames: slice) -> Figure:
    rig = _rig(_opened(SAMPLE_DATA / "mocap" / f"{name}.bvh"))
    (take,) = baked_clips(rig, read_recipe(rig.object)).values()
    downs = [each.down for each in take.baked.contacts if each.down is not None]
    step = float(np.mean(np.diff(sorted(down for down in downs if frames.start <= down * take.rate < frames.stop))))
    return _beside(name, rig.body, take, frames, step, None, slot, LEG_FIGURES | TRUNK_FIGURES)


def _beside(
    name: str, body: Body, take: Clip, frames: slice, step: float, speed: float | None, slot: str, shown: dict[str, str]
) -> Figure:
    """Ours is made for the take's own skeleton and speed."""
    tracks = _tracks(body, take, frames)
    hips = gait.hip_centre(tracks)
    speed = speed or float(np.linalg.norm(hips[:2, -1] - hips[:2, 0])) * take.rate / (hips.shape[1] - 1)
    ours = generate_clips(body, Movement(jog_speed=speed), slots=[slot], rate=GAIT_RATE)[slot]

    def text(found: dict[str, float]) -> str:
        found |= {"step": speed * 60 / found["cadence"], "bounce": found["bounce"] * 100}
        return ", ".join(form.format(found[key]) for key, form in shown.items())

    measured = gait.figures(_tracks(body, ours), GAIT_RATE, ours.duration / 2)
    return Figure(f"Gait at {speed:.1f} m/s ({name})", text(measured), text(gait.figures(tracks, take.rate, step)))


def _cycles_of(name: str) -> set[str]:
    """The cycles that a slot's clip joins."""
    slot = SLOTS[name]
    if slot.gait is None or slot.cardinal is None:
        return set()
    ways = [slot.cardinal, OPPOSITES[slot.cardinal]] if slot.kind == "pivot" else [slot.cardinal]
    return {move_slot(slot.gait, way, "cycle") for way in ways}


def _full_set(name: str, armature: bpy.types.Object) -> Figure:
    """Measured on the actions as they read back."""
    rig, before, began = _rig(armature), set(bpy.data.actions), time.process_time()
    finish(block_out(rig, read_recipe(armature)))
    seconds, recipe = time.process_time() - began, read_recipe(armature)
    clips = baked_clips(rig, recipe, [action for action in bpy.data.actions if action not in before])
    slide = sink = 0.0
    made = {clip.name: clip.name.split("_", 2)[2] for clip in clips.values()}
    found, peaks = 0, np.zeros((2, 3))  # of the clips that are wholly ours, and of those made from the rig's own
    for clip in clips.values():
        model = to_model(rig.body.skeleton, clip.pose)
        for side in SIDES:
            points = foot_points(rig.body, model, side)[:, [0, 2]].transpose(1, 2, 0).tolist()
            slide, sink = max([slide, *footfalls.slides(points)]), max(sink, footfalls.sink(points))
        if "Sprint" not in clip.name:
            ground = clip.baked.root.positions[2] < 1e-4
            row = int(not _cycles_of(made[clip.name]) <= set(made.values()))
            fastest = gait.peaks(_tracks(rig.body, clip), clip.rate, ground, rig.body.leg_length)
            peaks[row] = np.maximum(peaks[row], fastest)
        found += clip.baked.kind == SLOTS[made[clip.name]].kind and clip.name not in recipe.clips
    measured = (
        f"{len(clips)} clips in {seconds:.1f} s, slide {slide * 1000:.1f} mm, sink {sink * 1000:.1f} mm, "
        f"{found} kinds found; {PEAKS.format(*peaks[0])}"
    )
    measured += f"; from its own cycles, {PEAKS.format(*peaks[1])}" if peaks[1].any() else ""
    met = slide < 0.01 and sink < 0.005 and found == len(clips) and bool((peaks[0] < gait.LIMITS).all())
    target = "slide under 10 mm, sink under 5 mm, every kind; 1,100°/s, 800°/s, 40 m/s²"
    return Figure(f"Full set: {name}", measured, target=target, met=met)
