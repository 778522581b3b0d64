"""Turns held keys and mouse movement into ticks. It knows no window and no Blender data."""

from collections import deque
from dataclasses import dataclass, replace

import numpy as np

from ...runtime.maths import angles
from ...runtime.maths.arrays import Floats
from ...runtime.play.pack import Pack
from ...runtime.play.simulation import Simulation
from ...runtime.play.status import Status
from ...runtime.posing.proportions import head_height
from ...runtime.sim.inputs import Inputs
from ...runtime.weapons.events import Shots
from ...runtime.weapons.hitscan import hitscan
from ..bridge.level import SceneLevel
from ..offline.guns.viewpoint import Viewpoint
from ..offline.preview_settings import PreviewSettings
from ..offline.recording.frames import tick_rate_for
from ..offline.recording.tape import Tape
from .camera import CHEST_HEIGHT, Camera, first_person, third_person
from .footprints import Footprints

_LONGEST_FRAME = 0.25  # seconds; after a longer stall the preview does not race to catch up
_IMPACTS_KEPT, _TRACERS_KEPT = 120, 24
_SIGHTING_SECONDS = 0.18  # for the first-person camera to reach the sights
_TARGET_AHEAD, _TARGET_NEAREST = 1.5, 1.0  # of the rig's height
_DECIMALS = 3  # of the aim, so that a saved scenario is short and still exact


@dataclass(frozen=True, slots=True, eq=False)
class Impact:
    number: int  # within its spray
    point: Floats


@dataclass(frozen=True, slots=True, eq=False)
class Tracer:
    time: float
    start: Floats  # the muzzle
    end: Floats


class Controller:
    def __init__(
        self,
        pack: Pack,
        fps: float,
        settings: PreviewSettings,
        scenery: SceneLevel | None = None,
        solid: bool = False,
        viewpoint: Viewpoint | None = None,
    ) -> None:
        """Bullets hit the scenery. If it is `solid`, the character walks on it too."""
        self.pack, self.settings, self.seed = pack, settings, settings.seed
        level = scenery if solid else None
        self.simulation = Simulation(pack, seed=self.seed, tick_rate=tick_rate_for(fps), level=level)
        self.tape = Tape(self.simulation.tick_rate, self.seed)
        self.first_weapon = self.weapon = next(iter(pack.weapons), "")
        self.yaw = self.pitch = 0.0
        self.target: Floats | None = None  # in character space; it takes over from the mouse
        self.crouching = self.paused = False
        self.impacts: deque[Impact] = deque(maxlen=_IMPACTS_KEPT)
        self.tracers: deque[Tracer] = deque(maxlen=_TRACERS_KEPT)
        self.shown_since = 0.0  # the simulation's time when the frame before was shown
        self._viewpoint, self._sighted = viewpoint or Viewpoint(pack.body), 0.0
        self.footprints = Footprints(pack.body, level)
        self._ray_cast = scenery.distances if scenery else None
        self._level = level
        self.fell = False  # out of the level, which ends what can be kept
        self._held: set[str] = set()
        self._tapped: set[str] = set()  # so that a click between two ticks still counts
        self._ticks_owed = 0.0
        self._ticked_aim = np.zeros(2)
        self._status: tuple[object, Pack, Status] | None = None
        self.simulation.place(self._inputs(self._ticked_aim))
        self.tick()

    def status(self) -> Status:
        """Read once for each state and pack, since the camera and every overlay ask for it on each redraw."""
        state = self.simulation.save().state
        if self._status is None or self._status[0] is not state or self._status[1] is not self.pack:
            self._status = state, self.pack, self.simulation.status()
        return self._status[2]

    def press(self, action: str) -> None:
        if action == "crouch":
            self.crouching = not self.crouching
        elif action == "weapon":
            names = [*self.pack.weapons, ""]
            self.weapon = names[(names.index(self.weapon) + 1) % len(names)]
        elif action == "pause":
            self.paused = not self.paused
        elif action == "step":
            self.paused, self.shown_since = True, self.simulation.time
            self.tick()
        else:
            if action == "jump":  # an eye that waited for the legs to push would feel late
                push_off = self.pack.play.push_off and self.settings.camera != "first_person"
                self.simulation.configure(play=replace(self.pack.play, push_off=push_off))
            self._held.add(action)
            self._tapped.add(action)

    def release(self, action: str) -> None:
        self._held.discard(action)

    def release_all(self) -> None:
        self._held.clear()

    def look(self, right: float, up: float) -> None:
        """The mouse moved by this many pixels."""
        self.yaw += right * self.settings.sensitivity
        self.pitch = min(max(self.pitch + up * self.settings.sensitivity, -90.0), 90.0)

    def advance(self, seconds: float) -> bool:
        """Run the ticks that this much real time completes, and say whether there were any."""
        if self.paused:
            return False
        self._ticks_owed += min(seconds, _LONGEST_FRAME) * self.settings.speed * self.simulation.tick_rate
        ticks, self._ticks_owed = divmod(self._ticks_owed + 1e-9, 1)
        self.shown_since = self.simulation.time if ticks else self.shown_since
        for remaining in range(int(ticks), 0, -1):
            self.tick(share_of_look=1 / remaining)
        return ticks > 0

    def tick(self, share_of_look: float = 1.0) -> None:
        wanted = np.array([self.yaw, self.pitch])
        self._ticked_aim = (self._ticked_aim + (wanted - self._ticked_aim) * share_of_look).round(_DECIMALS)
        inputs = self._inputs(self._ticked_aim)
        self._tapped.clear()
        self.tape.add(inputs)
        shots = self.simulation.step(inputs).shots
        self._raise_sights(bool(inputs.ads))
        if len(shots):
            self._land(shots)
        if self._level and self._level.is_left_at(self.simulation.save().state.move.position[2, 0]):
            self.fell = True
            self.tape.close()
            self.simulation.place(inputs, position=(0.0, 0.0, 0.0))

    def raise_target(self) -> None:
        """Put a target where the character now aims."""
        status, (chest, height) = self.status(), self._chest()
        self.target = chest + _TARGET_AHEAD * height * angles.direction(status.aim_yaw[0], status.aim_pitch[0])

    def drag_target(self, point: Floats, line_of_sight: Floats) -> None:
        """A point too near to aim at slides clear along the line of sight, and so stays under the cursor."""
        chest, height = self._chest()
        along = float((point - chest) @ line_of_sight)
        abreast = point - along * line_of_sight
        clear = np.sqrt(max((_TARGET_NEAREST * height) ** 2 - float(np.sum((abreast - chest) ** 2)), 0.0))
        self.target = abreast + np.copysign(max(abs(along), clear), along) * line_of_sight

    def _chest(self) -> tuple[Floats, float]:
        height = head_height(self.pack.body)
        return self.status().position[:, 0] + CHEST_HEIGHT * height * angles.UP, height

    def drop_target(self) -> None:
        """Hand the aim back to the mouse, from where the target left it."""
        status = self.status()
        self.yaw += float(angles.wrap(status.aim_yaw[0] - self.yaw))
        self.pitch, self.target = float(status.aim_pitch[0]), None
        self._ticked_aim = np.array([self.yaw, self.pitch])

    def barrel(self) -> tuple[Floats, Floats] | None:
        """The muzzle's place and direction. A hand that only stands in for one swings in a run, and is not shown."""
        muzzle, grid = self.simulation.muzzle(), self.simulation.aim_weights()
        if muzzle is None or grid is None:
            return None
        shown = self.pack.grids[grid[0]].has_muzzle or self.status().state[0] == "idle"
        return (muzzle[0][:, 0], muzzle[1][:, 0]) if shown else None

    def camera(self) -> Camera:
        if self.settings.camera == "first_person":
            return first_person(self.simulation, self.status(), self.settings, self._viewpoint, self._sighted)
        return third_person(self.simulation, self.status(), self.settings)

    def _raise_sights(self, ads: bool) -> None:
        """The camera leaves the sights while the gun is busy, or it would be swung about with it."""
        sighting = ads and bool(self.weapon) and not self.status().reloading[0]
        step = (1 if sighting else -1) / (_SIGHTING_SECONDS * self.simulation.tick_rate)
        self._sighted = min(max(self._sighted + step, 0.0), 1.0)

    def _inputs(self, aim: Floats) -> Inputs:
        down = self._held | self._tapped
        return Inputs(
            move=(float(("right" in down) - ("left" in down)), float(("forward" in down) - ("back" in down))),
            yaw=float(aim[0]),
            pitch=float(aim[1]),
            fire="fire" in down,
            ads="ads" in down,
            walk="walk" in down,
            crouch=self.crouching,
            jump="jump" in down,
            reload="reload" in down,
            sprint="sprint" in down,
            weapon=self.weapon,
            target=None if self.target is None else tuple(self.target.round(_DECIMALS).tolist()),
        )

    def _land(self, shots: Shots) -> None:
        """Bullets leave the camera, as in a game; where no camera follows, they leave the muzzle."""
        muzzle = self.simulation.muzzle()
        from_muzzle = muzzle is not None and (self.target is not None or self.settings.camera == "free")
        origin = muzzle[0][:, 0] if muzzle is not None and from_muzzle else self.camera().position
        hits = hitscan(shots, origin, self._ray_cast)
        if muzzle is not None:
            self.tracers.extend(Tracer(self.simulation.time, muzzle[0][:, 0], end) for end in hits.points.T)
        for number, point, hit in zip(shots.number, hits.points.T, hits.hit, strict=True):
            if hit:
                self.impacts.append(Impact(int(number), point))
