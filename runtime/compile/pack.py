"""Compiles a pack: all its sets become one table of clips."""

from collections.abc import Mapping, Sequence
from typing import Any

import numpy as np

from ..maths import quaternions
from ..maths.angles import turned, wrap, yaw_of
from ..maths.arrays import Floats
from ..maths.vectors import length, unit
from ..model.aim_grid import AimGrid
from ..model.animation_set import AnimationSet, inherited, lineage
from ..model.body import Body
from ..model.clip import Clip
from ..model.hitboxes import Hitboxes
from ..model.pose import Pose
from ..model.slots import IDLES
from ..play.compiled_pack import ClipSource, CompiledPack, UpperBodyLayer
from ..play.montages import montage_clip
from ..posing.followers import rehung, rehung_clip, rehung_grid
from ..posing.kinematics import ray_of, to_model
from ..posing.proportions import foot_length, standing_height
from ..sim.clip_table import ClipTable
from ..sim.legs.ankles import ankle_flexion
from .aim import aim_tables
from .clips import PlayClip
from .foot_tracks import touchdowns
from .frames import frame_table
from .hitboxes import bone_capsules, hit_reach, on_joints
from .moves import weapon_moves
from .rig import arm_swing, chest_of, foot_roll, knee_hinges, posture, travel_writer, upper_joints
from .slot_table import PlayClips, SlotTable
from .upper_body import base_clip, upper_body_table

AIM_HEIGHT = 1.7  # legs, where there is no muzzle to measure
HIP_AIM = 0.3
LONGEST_STRIDE, LONGEST_STANCE = 1.1, 1.2  # times as made, and legs under a planted foot: more drags the pelvis down
KNEE_SAMPLES = 8  # frames of each clip
LEAST_SLOPE = 0.3  # a sine: a flatter leg is taken to be this steep


def compile_pack(
    rig: Body,
    sources: Mapping[str, Clip],
    sets: Mapping[str, AnimationSet],
    grids: Mapping[str, AimGrid],
    hitboxes: Hitboxes | None,
) -> CompiledPack:
    hitboxes = hitboxes or on_joints(rig, bone_capsules(rig))
    slotted = {name for each in sets.values() for name in each.slots.values()}
    moves, move_table = weapon_moves(rig, sources, sets)
    montages = {name: montage_clip(rig, clip) for name, clip in sources.items() if name not in slotted}
    if (body := rehung(rig)) is not rig:
        sources = {name: rehung_clip(rig, clip) for name, clip in sources.items()}
        grids = {name: rehung_grid(rig, grid) for name, grid in grids.items()}
    clips, layers = PlayClips(body, sources), [UpperBodyLayer()]
    set_columns = _set_columns(clips, sets, grids, layers)
    grids = {layer.grid: grids[layer.grid] for layer in layers if layer.grid}
    samples = [clip.pose.take(slice(0, None, clip.pose.count // KNEE_SAMPLES + 1)) for clip in clips.all]
    hanging = next((clips.all[layer.clip].pose.take(0) for layer in layers if layer.arm_swing), None)
    columns, aim = _clip_columns(clips.all), aim_tables(body, list(grids.values())) if grids else None
    return CompiledPack(
        body=body,
        set_names=tuple(sets),
        clip_table=ClipTable(
            **columns,
            **set_columns,
            **_leg_columns(body, clips.all),
            touchdowns=touchdowns(columns["feet"], columns["first"], columns["loops"]),
            mirror=np.array([clips.mirrors.get(number, number) for number in range(len(clips.all))]),
            longest=np.array([_longest_stride(body, clip) for clip in clips.all]),
            layer_count=len(layers),
            leg_length=body.leg_length,
            aim_height=_aim_height(body, grids),
            hip_aim=0.0 if aim and aim.moves_legs else HIP_AIM,
        ),
        sources=tuple(ClipSource(clip.name, clip.source_start, clip.backward) for clip in clips.all),
        frames=frame_table(body, clips.all),
        layers=tuple(layers),
        upper_joints=np.array(upper_joints(body), int),
        chest=chest_of(body),
        grid_names=tuple(grids),
        aim=aim,
        posture=posture(body, Pose.joined(samples)),
        arm_swing=None if hanging is None else arm_swing(body, hanging),
        montages=montages,
        moves=moves,
        move_table=move_table,
        travel=travel_writer(rig),
        hitboxes=hitboxes,
        hit_reach=hit_reach(body, hitboxes),
        height=standing_height(body),
        foot_length=foot_length(body),
    )


def _set_columns(
    clips: PlayClips, sets: Mapping[str, AnimationSet], grids: Mapping[str, AimGrid], layers: list[UpperBodyLayer]
) -> dict[str, Any]:
    """The fields of `ClipTable` that have an entry a set. What they name is appended to `clips` and `layers`."""
    tables, upper_body = [], []
    for name in sets:
        whole = inherited(sets, name)
        grid = next((grids[whole.aim[stance]] for stance in ("hip", "ads", "crouch") if stance in whole.aim), None)
        tables.append(SlotTable(clips, whole.slots, base_clip(clips, grid) if grid else clips.reference))
        upper_body.append(upper_body_table(clips, tables[-1], whole, grids, _borrows_legs(sets, name), layers))
    tables.append(SlotTable(clips, {}, clips.reference))
    return {
        "clips": np.array([table.table() for table in tables]),
        "recovery": np.array([table.recovery() for table in tables]),
        "pushes": np.array([table.pushes() for table in tables]),
        "has_side": np.array([table.sides() for table in tables]),
        "upper_body": np.array([*upper_body, np.zeros_like(upper_body[0])]),
    }


def _aim_height(body: Body, grids: Mapping[str, AimGrid]) -> float:
    for grid in grids.values():
        return float(ray_of(to_model(body.skeleton, grid.base), grid.muzzle)[0][2, 0])
    return AIM_HEIGHT * body.leg_length


def _borrows_legs(sets: Mapping[str, AnimationSet], name: str) -> bool:
    """Whether a set brings an idle, but moves by a parent's cycles."""
    for each in lineage(sets, name):
        if "Jog_Fwd" in each.slots or "Walk_Fwd" in each.slots:
            return False
        if IDLES["Jog"] in each.slots:
            return bool(each.parent)
    return False


def _longest_stride(body: Body, clip: PlayClip) -> float:
    along = turned(clip.feet.place, -clip.direction)[1, clip.feet.lift == 0]
    return float(np.clip(LONGEST_STANCE * body.leg_length / np.ptp([*along, 0.0, 1e-6]), 1.0, LONGEST_STRIDE))


def _stance(clip: PlayClip) -> Floats:
    """The feet's places that strides are measured from: a start's first, a stop's last, or else their mean."""
    place = clip.feet.place
    if clip.kind in ("start", "stop"):
        return place[..., 0 if clip.kind == "start" else -1]
    return place[..., :-1].mean(axis=-1)


def _clip_columns(clips: Sequence[PlayClip]) -> dict[str, Any]:
    def column(name: str) -> Floats:
        return np.array([getattr(clip, name) for clip in clips])

    def feet(clip: PlayClip) -> Floats:
        return np.vstack([clip.feet.place.reshape(4, -1), clip.feet.yaw, clip.feet.lift, clip.disable_ik])

    phases = [np.zeros(clip.pose.count) if clip.phase is None else clip.phase for clip in clips]
    return {
        **{name: column(name) for name in ("rate", "duration", "loops", "speed", "direction", "entry", "zero", "exit")},
        "first": np.cumsum([0, *(clip.pose.count for clip in clips[:-1])]),
        "is_cycle": column("kind") == "cycle",
        "is_idle": column("kind") == "idle",
        "is_crouched": column("crouched"),
        "stance": np.stack([_stance(clip) for clip in clips], axis=2).astype(float),
        "has_phase": np.array([clip.phase is not None for clip in clips]),
        "progress_keys": np.concatenate([clip.progress for clip in clips]).astype(float),
        "phase_keys": np.concatenate(phases).astype(float),
        "feet": np.hstack([feet(clip) for clip in clips]).astype(float),
    }


def _leg_columns(body: Body, clips: Sequence[PlayClip]) -> dict[str, Any]:
    """The fields `legs` and `leg_bones` of `ClipTable`, for the deciding half, which sees no bones."""
    pose, roll, humanoid = Pose.joined([clip.pose for clip in clips]), foot_roll(body), body.humanoid
    if roll is None or "hips" not in humanoid.joints:
        return {"legs": np.zeros((pose.count, 23), np.float32), "leg_bones": np.zeros(2, np.float32)}
    model = to_model(body.skeleton, pose)
    at, thighs = model.positions, model.rotations[:, humanoid.either("thigh")]
    hips, knees, ankles = (at[:, humanoid.either(part)] for part in ("thigh", "shin", "foot"))
    # Slid along the leg until it is level, a hinge still gives the knee the same pole.
    hinges, ways = quaternions.rotate(thighs, knee_hinges(body, model)), unit(ankles - hips)
    knee_yaws = wrap(yaw_of(hinges - ways * hinges[2] / np.minimum(ways[2], -LEAST_SLOPE)) + 90)
    tilt, base, yaw = (
        np.concatenate([getattr(clip.feet, name) for clip in clips], axis=-1) for name in ("tilt", "base", "yaw")
    )
    from_place, _ = roll.ankles(np.zeros((2, *base.shape)), np.zeros_like(base), base, tilt)
    half = (hips[:, 0] - hips[:, 1]) / 2
    across = np.array([wrap(yaw_of(half) + 90), length(half[:2]), half[2]])
    pelvis = np.stack([hips.mean(axis=1), across, at[:, humanoid.joints["hips"]]], axis=1)
    _, posed_yaw, _, posed_tilt = roll.measure(model)  # a mirrored stop's tracks leave its pose
    posed, _ = roll.ankles(np.zeros((2, *base.shape)), np.zeros_like(base), base, posed_tilt)
    # A foot with no toes cannot rise on them, so it is taken to be flexed as far as any leg will ask.
    flexion = ankle_flexion(knees - ankles, posed, posed_yaw) + 2 * np.pi * (not len(roll.toes))
    parts, bones = (pelvis, from_place, length(ankles - hips), knee_yaws, yaw, flexion), (knees - hips, ankles - knees)
    return {
        "legs": np.ascontiguousarray(np.vstack([part.reshape(-1, pose.count) for part in parts]).T, np.float32),
        "leg_bones": np.array([np.median(length(bone)) for bone in bones], np.float32),
    }
