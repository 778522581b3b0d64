"""Turns baked clips and aim grids into an engine's takes, and lists them as the import scripts want."""

import hashlib
import json
from collections.abc import Collection, Mapping, Sequence
from dataclasses import dataclass, replace

import numpy as np

from ....runtime.formats.tables import Table
from ....runtime.maths import quaternions
from ....runtime.model.aim_grid import AimGrid
from ....runtime.model.clip import Bake, Clip, RootTrack, TravelSource
from ....runtime.model.pose import Pose
from ....runtime.model.skeleton import Skeleton
from ....runtime.posing.kinematics import apply_additive
from ..bake.loops import closed_by_a_frame
from ..bake.motion import measure_motion
from ..takes.root_motion import with_root_motion
from ..writing.sidecar import clip_entry, rounded
from .engines import TOP, EngineRig, Take, unused_name
from .settings import RootMotion

_SAME_DEGREES = 0.01
_SAME_METRES = 1e-4


@dataclass(frozen=True)
class AimBlend:
    """An aim grid as engines take it: a clip for each pose."""

    name: str
    grid: AimGrid
    clips: tuple[str, ...]
    reference: str  # the clip that the others are additive against

    def entry(self, take_names: Mapping[str, str]) -> Table:
        samples = zip(self.clips, *rounded(self.grid.angles), strict=True)
        return {
            "name": self.name,
            "reference": take_names[self.reference],
            "yaws": rounded(self.grid.yaws),
            "pitches": rounded(self.grid.pitches),
            "samples": [{"take": take_names[clip], "yaw": yaw, "pitch": pitch} for clip, yaw, pitch in samples],
        }


def add_aim_clips(
    skeleton: Skeleton, name: str, prefix: str, grid: AimGrid, codes: Sequence[str], clips: dict[str, Clip], rate: float
) -> AimBlend:
    """Add to `clips` each pose that is not a clip of its own, as in a strip, and the reference if no pose equals it."""

    def add(wanted: str, pose: Pose) -> str:
        chosen = unused_name(wanted, clips)
        clips[chosen] = Clip(chosen, pose, rate, Bake("pose", RootTrack(np.zeros((3, 1)), np.zeros(1)), "none"))
        return chosen

    poses = apply_additive(skeleton, grid.base.repeated(len(grid)), grid.additive)
    names = []
    for index, code in enumerate(codes):
        own = clips.get(grid.clips[index]) if grid.clips else None
        whole = own is not None and not _differ(own.pose, poses.take(index))
        names.append(grid.clips[index] if whole else add(f"{prefix}_AO_{code}", poses.take(index)))
    equal = [clip for index, clip in enumerate(names) if not _differ(poses.take(index), grid.base)]
    return AimBlend(name, grid, tuple(names), equal[0] if equal else add(f"{prefix}_AimReference", grid.base))


def ready_to_ship(rig: EngineRig, clip: Clip, root_motion: RootMotion) -> Clip:
    """A copy with its travel where it was asked for, and with a length, since engines drop a clip that has none."""
    bake = clip.baked
    if root_motion != "keep" and bake.kind != "pose":
        # On the object, travel moves every bone, and so ends up on whichever is the top one in the file.
        where: TravelSource = "object" if root_motion == "root" else root_motion
        travels = root_motion != "none" and (bake.source != "none" or bake.treadmill is not None)
        bake = replace(bake, root=RootTrack(bake.path, bake.root.yaws), source=root_motion if travels else "none")
        clip = replace(clip, pose=with_root_motion(rig.body, clip, where).pose, bake=bake)
    elif bake.source == "object" or (bake.source == "hips" and rig.added_root and rig.engine.plain_root):
        clip = replace(clip, bake=replace(bake, source="root" if rig.has_root else "hips"))
    if clip.frames > 1:
        return clip
    curves = {name: values.repeat(2) for name, values in bake.curves.items()}
    root = RootTrack(bake.root.positions.repeat(2, axis=1), bake.root.yaws.repeat(2))
    return replace(clip, pose=clip.pose.repeated(2), bake=replace(clip.baked, curves=curves, root=root))


def make_take(rig: EngineRig, clip: Clip, name: str, lengths: Collection[str], more: Table) -> Take:
    """The clip in the engine's terms. `lengths` names the curves in metres. `more` is added to the extras."""
    bake = clip.baked
    pose = rig.convert(clip.pose, bake.root if bake.source == "root" else None)
    scale = rig.engine.units_per_metre
    curves = {curve: values * (scale if curve in lengths else 1.0) for curve, values in bake.curves.items()}
    extras = {key: value for key, value in clip_entry(clip).items() if key not in ("curves", "warnings")}
    loop = bake.loop or (bake.kind == "cycle" and closed_by_a_frame(measure_motion(rig.body, clip)) is not None)
    return Take(name, pose.astype(np.float32), clip.rate, curves, {"format": 1, **extras, **more}, loop=bool(loop))


def aim_extras(blends: Collection[AimBlend], take_names: Mapping[str, str]) -> dict[str, Table]:
    """The extras that describe each aim pose, by clip name."""
    return {
        clip: {"aim_set": blend.name, "aim_yaw": yaw, "aim_pitch": pitch, "aim_reference": take_names[blend.reference]}
        for blend in blends
        for clip, yaw, pitch in zip(blend.clips, *rounded(blend.grid.angles), strict=True)
    }


def take_entry(rig: EngineRig, take: Take, clip: str, file: str) -> Table:
    top = Pose(take.pose.rotations[:, TOP, None], take.pose.positions[:, TOP, None] / rig.engine.units_per_metre)
    entry = {
        "clip": clip,
        "name": take.name,
        "file": file,
        **{key: take.extras[key] for key in ("kind", "duration", "rate", "speed")},
        "loop": take.loop,
        "root_motion": rig.has_root and _differ(top, top.take(0)),
        "additive_frame": take.extras.get("additive_frame", -1),
        "curves": [{"name": name, "values": rounded(values)} for name, values in take.curves.items()],
        "markers": take.extras["markers"],
        "steps": [{**key._asdict(), "frames": np.flatnonzero(held).tolist()} for key, held in take.steps.items()],
    }
    described = json.dumps([rig.engine.name, rig.skeleton.names, entry, take.extras, list(take.parts)]).encode()
    tracks = (take.pose.rotations, take.pose.positions, *take.scales.values(), *take.parts.values())
    digest = hashlib.sha256(described + b"".join(track.tobytes() for track in tracks))
    return {**entry, "digest": digest.hexdigest()[:16]}


def _differ(frames: Pose, pose: Pose) -> bool:
    turned = quaternions.angle_between(frames.rotations.astype(float), pose.rotations.astype(float)).max()
    return bool(turned > _SAME_DEGREES or abs(frames.positions - pose.positions).max() > _SAME_METRES)
