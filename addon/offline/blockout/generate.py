"""Fills the slots of an animation set with generated clips, around those that it has."""

from collections.abc import Iterable, Mapping
from dataclasses import dataclass, field, replace

import numpy as np

from ....runtime.errors import AimstrideError
from ....runtime.maths.vectors import unit
from ....runtime.model.body import Body, Side
from ....runtime.model.clip import Clip
from ....runtime.model.pose import Pose
from ....runtime.model.skeleton import OBJECT
from ....runtime.model.slots import CARDINAL_YAWS, IDLES, OPPOSITES, SLOTS, Cardinal, Gait, Slot, move_slot
from ....runtime.posing.followers import rehung, rehung_clip, to_leaders, to_parents
from ....runtime.posing.travel import in_place
from ....runtime.sim.movement.settings import Movement
from ..bake.clip import bake_clip
from ..bake.settings import BakeSettings, ClipSettings
from ..mapping.needs import require_legs
from ..movement_profiles import start_profile, stop_profile
from ..posing.travel import travelling
from . import transitions
from .anatomy import Anatomy
from .arming import armed
from .gait import FASTEST, FASTEST_CROUCHED, make_stride, pace_of
from .idles import idle
from .jumps import jump
from .mirror import mirrored, twin_slot
from .own_cycle import stride_of
from .settings import CROUCH_DEPTHS, BlockoutSettings
from .stance import CROUCH_LEAN, Stance, UpperBodyPose, ready_stance, stance_of, upper_body_of
from .stride import Stride, ground_track
from .take import GeneratedClip
from .turns import turn

SLOWEST = 0.03  # a pace
LONGEST_CHANGE = 20.0  # seconds to reach top speed, or to stop from it
LOWEST_RATE = 10.0  # frames a second
OTHER_SPEED = 0.2  # the share by which a cycle may differ from the game's speed without a note
_BAKE, _SETTINGS = BakeSettings(), BlockoutSettings()


@dataclass(frozen=True, eq=False)
class Sources:
    """What there is to build on."""

    clips: Mapping[str, Clip] = field(default_factory=dict)  # baked, by slot
    weapon_pose: Pose | None = None  # in place
    ads_pose: Pose | None = None
    hands: tuple[Side, ...] = ()  # that are known to be on the weapon, however low they hold it

    def rehung(self, body: Body) -> "Sources":
        hip, ads = (pose and to_leaders(body, pose) for pose in (self.weapon_pose, self.ads_pose))
        clips = {slot: rehung_clip(body, clip) for slot, clip in self.clips.items()}
        return replace(self, clips=clips, weapon_pose=hip, ads_pose=ads)


class Blockout:
    """Makes one slot's clip at a time, and keeps the stances and strides that clips share.

    Those are all on the rehung body. Only `clip` gives poses of the rig itself.
    """

    def __init__(
        self, body: Body, movement: Movement, settings: BlockoutSettings, sources: Sources, rate: float
    ) -> None:
        require_legs(body)
        self._body, self.anatomy = body, Anatomy(rehung(body))
        self.movement, self.settings, self.sources, self.rate = movement, settings, sources.rehung(body), rate
        self.notes: list[str] = []
        self.overruled: dict[str, ClipSettings] = {}  # by slot, where the baker had to be told the kind
        self._stances: dict[Gait, Stance] = {}
        self._strides: dict[tuple[Gait, Cardinal], Stride] = {}
        self._armed: dict[str, Clip] = {}
        _check_movement(self.anatomy, movement, rate)

    def clip(self, slot: str, name: str, bake: BakeSettings = _BAKE) -> Clip:
        """With root motion, and baked by the same baker as any other clip."""
        body, about = self._body, SLOTS[slot]
        if (source := self.mirror_source(slot)) is not None:
            twin = mirrored(self.anatomy, source)
            return bake_clip(body, replace(twin, name=name, pose=to_parents(body, twin.pose)), bake)
        clip = bake_clip(body, self._keyed(self.take(about), name), bake)
        if about.kind == "stop" and clip.baked.kind != "stop":
            # Keyed on the hips, a few frames of braking look like a shift of weight.
            clip = bake_clip(body, self._keyed(self.take(about, lead_in=True), name), bake)
        if clip.baked.kind != about.kind:
            self.overruled[slot] = ClipSettings(kind=about.kind)
            clip = bake_clip(body, clip, bake, self.overruled[slot])
        return clip

    def _keyed(self, take: GeneratedClip, name: str) -> Clip:
        carrier = {"object": OBJECT, "hips": self.anatomy.hips}.get(self.settings.root_motion)
        pose = travelling(self._body, to_parents(self._body, take.pose), take.root, carrier)
        rotations = unit(pose.rotations)
        return Clip(name, Pose(rotations, pose.positions).astype(np.float32), self.rate)

    def mirror_source(self, slot: str) -> Clip | None:
        """The other side's clip, unless this one has to join a cycle that is not the mirror image of the other's."""
        twin, about = twin_slot(slot), SLOTS[slot]
        if not self.settings.mirror or twin is None:
            return None
        if about.gait and about.cardinal and move_slot(about.gait, about.cardinal, "cycle") in self.sources.clips:
            return None
        return self._source(twin)

    def _source(self, slot: str) -> Clip | None:
        """The set's own clip for a slot, with the weapon pose applied if it lacks it."""
        clip, sources = self.sources.clips.get(slot), self.sources
        pose = (sources.ads_pose if SLOTS[slot].gait == "Walk" else None) or sources.weapon_pose
        if clip is None or pose is None:
            return clip
        if slot not in self._armed:
            upper_body = upper_body_of(self.anatomy, pose, hands=sources.hands)
            self._armed[slot] = armed(
                self.anatomy, clip, replace(upper_body, holding=sources.hands or upper_body.holding)
            )
        return self._armed[slot]

    def unarmed_clips(self) -> list[str]:
        """The names of the set's clips that were built on, but do not hold the weapon."""
        return [clip.name for slot, clip in self._armed.items() if clip is not self.sources.clips[slot]]

    def take(self, slot: Slot, lead_in: bool = False) -> GeneratedClip:
        anatomy, movement, gait = self.anatomy, self.movement, slot.gait or "Jog"
        stance = self.stance(gait)
        if slot.kind == "idle":
            return idle(anatomy, stance, self.rate)
        if slot.kind == "turn":
            return turn(anatomy, stance, slot.turn, self.rate, crouched=gait == "Crouch")
        if slot.cardinal is None:
            return jump(anatomy, movement, stance, slot.name, self.rate)
        stride = self.stride(gait, slot.cardinal)
        if slot.kind == "start":
            return transitions.start(anatomy, movement, stance, stride)
        if slot.kind == "stop":
            return transitions.stop(anatomy, movement, stance, stride, movement.speed(gait), lead_in)
        if slot.kind == "pivot":
            return transitions.pivot(anatomy, movement, stance, stride, self.stride(gait, OPPOSITES[slot.cardinal]))
        return transitions.cycle(anatomy, stride)

    def stance(self, gait: Gait) -> Stance:
        if gait not in self._stances:
            own = self._idle_pose(gait)
            if own is None and gait == "Walk" and not (self.sources.ads_pose or self.settings.weapon_pose):
                own = self._idle_pose("Jog")
            if own is None:
                self._stances[gait] = ready_stance(self.anatomy, self.upper_body(gait), self._drop(gait))
            else:
                self._stances[gait] = stance_of(self.anatomy, own, self.sources.hands)
        return self._stances[gait]

    def stride(self, gait: Gait, cardinal: Cardinal) -> Stride:
        if (gait, cardinal) not in self._strides:
            upper_body = self.upper_body(gait).sprinting(self.anatomy) if gait == "Sprint" else self.upper_body(gait)
            speed, heading = self.movement.speed(gait), CARDINAL_YAWS[cardinal]
            self._strides[gait, cardinal] = self._own_stride(move_slot(gait, cardinal, "cycle"), speed) or make_stride(
                self.anatomy, upper_body, speed, heading, self._drop(gait), self.rate
            )
        return self._strides[gait, cardinal]

    def _own_stride(self, slot: str, game_speed: float) -> Stride | None:
        clip = self._source(slot)
        if clip is None and (twin := self.mirror_source(slot)) is not None:
            clip = bake_clip(self.anatomy.body, mirrored(self.anatomy, twin))
        if clip is None or not self.settings.follow_cycles:
            return None
        stride = stride_of(self.anatomy, clip, self.rate)
        if stride is None:
            self.notes.append(
                f'clip "{clip.name}" holds no whole stride with a step of each foot, so the start, stop and pivot of '
                f"{slot} could not be made from it."
            )
        elif abs(stride.speed / game_speed - 1) > OTHER_SPEED and slot in self.sources.clips:
            self.notes.append(
                f'clip "{clip.name}" moves at {stride.speed:.2f} m/s and the game at {game_speed:.2f} m/s. Its start, '
                "stop and pivot keep the clip's speed, so that they join it."
            )
        return stride

    def _idle_pose(self, gait: Gait) -> Pose | None:
        clip = self._source(IDLES.get(gait, IDLES["Jog"]))
        return None if clip is None else first_pose(self.anatomy.body, clip)

    def upper_body(self, gait: Gait) -> UpperBodyPose:
        """A chosen pose comes first. For ADS and the crouch, the set's own idle comes before an aim set's hip pose."""
        sources = self.sources
        chosen = sources.ads_pose if gait == "Walk" else None
        chosen = chosen or (sources.weapon_pose if self.settings.weapon_pose or gait in ("Jog", "Sprint") else None)
        if gait == "Crouch" and chosen is None and (own := self._idle_pose(gait)) is not None:
            return upper_body_of(self.anatomy, own, hands=sources.hands)
        pose = chosen or self._idle_pose(gait) or sources.weapon_pose
        pose = pose or self._idle_pose("Jog") or self._idle_pose("Walk")
        return upper_body_of(self.anatomy, pose, CROUCH_LEAN * self.anatomy.stoop * (gait == "Crouch"), sources.hands)

    def _drop(self, gait: Gait) -> float:
        """A gait's depth of crouch, in leg lengths. The set's own crouched idle overrules the setting."""
        if gait != "Crouch":
            return 0.0
        if (own := self._idle_pose(gait)) is None:
            return self.settings.crouch_depth * self.anatomy.evenness
        standing, crouched = map(self.anatomy.hip_centre, (self.anatomy.standing, self.anatomy.model_of(own)))
        return float(np.clip((standing - crouched)[2, 0] / self.anatomy.size, *CROUCH_DEPTHS))


def first_pose(body: Body, clip: Clip, frame: int = 0) -> Pose:
    """A baked clip's first frame, or a later one, in place and facing as the animator posed it."""
    return in_place(body, clip.pose.take(frame), ground_track(clip.baked.root.positions[:2, frame : frame + 1]))


def generate_clips(
    body: Body,
    movement: Movement,
    settings: BlockoutSettings = _SETTINGS,
    slots: Iterable[str] | None = None,
    sources: Sources | None = None,
    rate: float = 30.0,
) -> dict[str, Clip]:
    """Baked clips by slot: those asked for, or all that `sources` lacks."""
    blockout = Blockout(body, movement, settings, sources or Sources(), rate)
    wanted = [slot for slot in SLOTS if slot not in blockout.sources.clips] if slots is None else slots
    return {slot: blockout.clip(slot, settings.prefix + slot) for slot in wanted}


def _check_movement(anatomy: Anatomy, movement: Movement, rate: float) -> None:
    if rate < LOWEST_RATE:
        raise AimstrideError(f"{rate:g} frames a second are too few to show a step. Use at least {LOWEST_RATE:g}.")
    for gait in IDLES:
        speed, name = movement.speed(gait), f"movement.{gait.lower()}_speed"
        slowest, fastest = (
            pace / pace_of(anatomy, 1.0) for pace in (SLOWEST, FASTEST_CROUCHED if gait == "Crouch" else FASTEST)
        )
        if not slowest <= speed <= fastest:
            raise AimstrideError(
                f"{name} is {speed:g} m/s, but legs of {anatomy.size:.2f} m can only reach {slowest:.2f} to "
                f"{fastest:.1f} m/s in that gait. Change the speed, or the rig's scale if that length is wrong."
            )
        for profile, cause in ((start_profile, "acceleration"), (stop_profile, "braking_deceleration")):
            if (seconds := profile(movement, speed).duration) > LONGEST_CHANGE:
                raise AimstrideError(
                    f"movement.{cause} is so low that a change of {speed:g} m/s takes {seconds:.0f} s, and the limit "
                    f"for a clip is {LONGEST_CHANGE:g} s. Raise it."
                )
