"""Which clip plays in each slot of a set, and the fallbacks for those that the set lacks."""

from collections.abc import Mapping
from dataclasses import replace

import numpy as np

from ..maths.arrays import Bools, Ints
from ..model.body import Body
from ..model.clip import DISTANCE, REMAINING_TURN_YAW, Clip
from ..model.pose import Pose
from ..model.slots import CARDINAL_YAWS, GAITS, IDLES, OPPOSITES, SLOTS, Cardinal, Gait, Slot, move_slot, turn_slot
from ..sim import states
from ..sim.clip_table import NO_CLIP
from ..sim.movement.settings import MovementSettings
from .clips import PlayClip, played_backward, prepared_clip, still_clip
from .mirror import on_other_foot
from .rig import foot_roll

FALLBACK_GAITS: dict[Gait, tuple[Gait, ...]] = {
    "Walk": ("Walk", "Jog"),
    "Jog": ("Jog", "Walk"),
    "Crouch": ("Crouch", "Walk", "Jog"),
    "Sprint": ("Jog", "Walk"),
}
AIR_SLOTS = {  # each state's own slot, then its fallbacks
    states.JUMP_START: ("Jump_Start", "Jump_Start_Loop", "Jump_Apex", "Jump_Fall_Loop"),
    states.JUMP_START_LOOP: ("Jump_Start_Loop", "Jump_Apex", "Jump_Fall_Loop", "Jump_Start"),
    states.JUMP_APEX: ("Jump_Apex", "Jump_Fall_Loop", "Jump_Start_Loop", "Jump_Start"),
    states.FALL_LOOP: ("Jump_Fall_Loop", "Jump_Apex", "Jump_Start_Loop", "Jump_Start"),
    states.FALL_LAND: ("Jump_Fall_Land", "Jump_Fall_Loop", "Jump_Apex", "Jump_Start_Loop", "Jump_Start"),
}
MOVE_STATES = {states.START: "start", states.STOP: "stop", states.PIVOT: "pivot"}
MOST_PIVOT_TURN = 60.0  # degrees
LEAST_TRAVEL = 0.01  # metres
LEAST_TURN = 10.0  # degrees


class PlayClips:
    """The clips that some set plays, each prepared once. Methods return a clip's index in `all`."""

    def __init__(self, body: Body, sources: Mapping[str, Clip]) -> None:
        self.body, self.sources = body, sources
        self.all: list[PlayClip] = []
        self._numbers: dict[object, int] = {}
        self.mirrors: dict[int, int] = {}  # both ways
        self.reference = self.still("", body.standing)

    def still(self, name: str, pose: Pose, key: object = None) -> int:
        if (key := key or pose) not in self._numbers:
            self._add(key, still_clip(self.body, name, pose))
        return self._numbers[key]

    def for_slot(self, name: str, slot: Slot, opposite: str = "") -> int:
        """`opposite` names the clip that makes a sideways stop to the other side."""
        loops, crouched = slot.kind in ("idle", "cycle") or slot.name.endswith("_Loop"), slot.gait == "Crouch"
        key = name, slot.kind, loops, crouched, slot.cardinal, opposite
        if key not in self._numbers:
            clip = replace(prepared_clip(self.body, self.sources[name], slot.kind, loops), name=name, crouched=crouched)
            if slot.kind == "cycle" and clip.speed < LEAST_TRAVEL and slot.gait and slot.cardinal:
                speed = MovementSettings().for_body(self.body).speed(slot.gait)  # no speed was measured
                clip = replace(clip, speed=speed, direction=CARDINAL_YAWS[slot.cardinal])
            self._add(key, clip)
            if slot.kind in ("stop", "pivot") and _has_legs(self.body):
                self._add_mirror(clip, slot, opposite)
        return self._numbers[key]

    def _add_mirror(self, clip: PlayClip, slot: Slot, opposite: str) -> None:
        """After the newest clip, its copy on the other foot. Sideways, that is the image of the other side's clip."""
        source, number = clip, len(self.all) - 1
        if opposite:
            source = replace(prepared_clip(self.body, self.sources[opposite], slot.kind, False), crouched=clip.crouched)
        if slot.cardinal in ("Fwd", "Bwd") or opposite:
            self._add(("mirror", number), on_other_foot(self.body, clip, source))
            self.mirrors |= {number: number + 1, number + 1: number}

    def backward(self, number: int) -> int:
        if ("backward", number) not in self._numbers:
            self._add(("backward", number), played_backward(self.all[number]))
        return self._numbers["backward", number]

    def _add(self, key: object, clip: PlayClip) -> None:
        self._numbers[key] = len(self.all)
        self.all.append(clip)


def _has_legs(body: Body) -> bool:
    return foot_roll(body) is not None and "hips" in body.humanoid.joints


def objection(clip: Clip, slot: Slot) -> str:
    """Why the clip cannot play this slot; empty if it can."""
    curves = clip.baked.curves
    if slot.kind in MOVE_STATES.values() and (DISTANCE not in curves or np.ptp(curves[DISTANCE]) < LEAST_TRAVEL):
        return "it does not travel"
    if slot.kind == "pivot" and abs(clip.baked.turn) > MOST_PIVOT_TURN:
        return "it turns round, and the character keeps facing its aim"
    if slot.kind == "turn" and (
        REMAINING_TURN_YAW not in curves or curves[REMAINING_TURN_YAW][0] * np.sign(slot.turn) < LEAST_TURN
    ):
        return "it does not turn that way"
    return ""


class SlotTable:
    """The clip index for each state of one set. `idle` is the fallback where the set has no idle at all."""

    def __init__(self, clips: PlayClips, slots: Mapping[str, str], idle: int) -> None:
        self._clips, self._last_idle = clips, idle
        self.slots = {
            slot: name
            for slot, name in slots.items()
            if slot in SLOTS and not objection(clips.sources[name], SLOTS[slot])
        }

    def own(self, *slots: str) -> int:
        """The clip of the first of these slots that is filled."""
        for slot in slots:
            if slot in self.slots:
                return self._clips.for_slot(self.slots[slot], SLOTS[slot], self._opposite(SLOTS[slot]))
        return NO_CLIP

    def _opposite(self, slot: Slot) -> str:
        if slot.kind == "stop" and slot.gait and slot.cardinal in ("Left", "Right"):
            return self.slots.get(move_slot(slot.gait, OPPOSITES[slot.cardinal], slot.kind), "")
        return ""

    def idle(self, gait: Gait) -> int:
        found = self.own(*(IDLES[each] for each in (gait, "Jog", "Walk") if each in IDLES))
        return self._last_idle if found == NO_CLIP else found

    def moving_gait(self, gait: Gait) -> Gait:
        """The gait whose cycles this one plays."""
        usable = (each for each in FALLBACK_GAITS[gait] if any(self._has_cycle(each, way) for way in CARDINAL_YAWS))
        return next(usable, gait)

    def cycle(self, gait: Gait, cardinal: Cardinal) -> int:
        """Its own, or the opposite one played backward, or any other, warped."""
        if gait == "Sprint" and cardinal == "Fwd" and self._has_cycle(gait, cardinal):
            return self.own(move_slot(gait, cardinal, "cycle"))
        gait = self.moving_gait(gait)
        for way in (cardinal, *CARDINAL_YAWS):
            if self._has_cycle(gait, way):
                return self.own(move_slot(gait, way, "cycle"))
            if self._has_cycle(gait, OPPOSITES[way]):
                return self._clips.backward(self.own(move_slot(gait, OPPOSITES[way], "cycle")))
        return self.idle(gait)

    def sides(self) -> Bools:
        return np.array([[self._has_cycle(self.moving_gait(gait), way) for way in ("Left", "Right")] for gait in GAITS])

    def pushes(self) -> bool:
        """Not without legs, nor where an air clip takes a foot up to the hips."""
        body, in_air = self._clips.body, {self._in_air(slots) for slots in AIR_SLOTS.values()} - {NO_CLIP}
        return _has_legs(body) and all(self._clips.all[each].feet.lift.max() < body.leg_length for each in in_air)

    def recovery(self) -> int:
        """With no recovery clip, what follows the landing clip's touch-down serves."""
        return self.own("Jump_RecoveryAdditive", "Jump_Fall_Land")

    def table(self) -> Ints:
        """`(states, gaits, 4)`."""
        table = np.zeros((len(states.STATE_NAMES), len(GAITS), 4), int)
        for column, gait in enumerate(GAITS):
            table[:, column] = self.idle(gait)
            for variant, cardinal in enumerate(CARDINAL_YAWS):
                table[states.START : states.PIVOT + 1, column, variant] = self.cycle(gait, cardinal)
                for state, clip in self._parts(gait, variant, cardinal).items():
                    if clip != NO_CLIP:
                        table[state, column, variant] = clip
        return table

    def _parts(self, gait: Gait, variant: int, cardinal: Cardinal) -> dict[int, int]:
        moving = self.moving_gait(gait)
        side, sizes = (-1, 1)[variant % 2], ((90, 180), (180, 90))[variant // 2]
        crouched = self._clips.all[self.idle(gait)].crouched
        return {
            states.TURN: self.own(*(turn_slot(side * size, crouched) for size in sizes)),
            states.START: self.own(move_slot(moving, cardinal, "start")),
            states.STOP: self.own(move_slot(moving, cardinal, "stop")),
            states.PIVOT: self.own(move_slot(moving, OPPOSITES[cardinal], "pivot")),  # named for the way it came in
            **{state: self._in_air(slots) for state, slots in AIR_SLOTS.items()},
        }

    def _in_air(self, slots: tuple[str, ...]) -> int:
        """A landing that begins on the ground has nothing to show in the air."""
        found = self.own(*slots)
        if found != NO_CLIP and self._clips.all[found].kind == "land" and self._clips.all[found].zero == 0:
            return self.own(*slots[1:])
        return found

    def _has_cycle(self, gait: Gait, cardinal: Cardinal) -> bool:
        return move_slot(gait, cardinal, "cycle") in self.slots
