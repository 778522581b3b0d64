"""The tables that a simulation plays. `runtime.compile` makes them, and a pack file stores them."""

from collections.abc import Mapping
from dataclasses import dataclass, replace

import numpy as np

from ..maths.arrays import Ints
from ..model.animation_set import DEFAULT_SET
from ..model.body import Body
from ..model.clip import Clip
from ..model.hitboxes import Hitboxes
from ..model.slots import GAITS
from ..posing.aim.offset import AimTables
from ..posing.travel import TravelWriter
from ..sim.clip_table import NO_CLIP, ClipTable
from ..sim.direction import FORWARD
from ..sim.handling import MoveTable
from ..sim.movement.probe import Capsule
from ..sim.movement.settings import SPRINT_PACE, Movement, MovementSettings
from ..sim.states import CYCLE
from ..sim.step import Rules
from ..sim.techniques import PlaySettings
from ..sim.turn.yaw_offset import TurnSettings
from ..weapons.arsenal import Arsenal
from ..weapons.settings import Weapon
from .arm_swing import ArmSwing
from .frames import Frames
from .posture import Posture

PLAYABLE_PACES = (0.6, 1.5)  # times a cycle's own speed


@dataclass(frozen=True, slots=True)
class UpperBodyLayer:
    """What the upper body does in one stance. As made by default, nothing."""

    clip: int = NO_CLIP  # with none, the legs' clip moves the arms too
    grid: str = ""
    gridless: bool = False  # aims with the chest, having no grid
    sighted: bool = False  # looks down the sights
    exact: bool = False  # the barrel is corrected onto the aim
    gripped: bool = False  # keeps a support hand on the weapon
    arm_swing: float = 0.0  # of a made-up swing, for arms that hang in its clip
    lowered: bool = False  # carries the weapon off the aim, so the arms go with the chest


@dataclass(frozen=True, slots=True)
class ClipSource:
    """Where a clip of the table was cut from."""

    name: str
    start: float  # the time there of its first frame
    backward: bool

    def time(self, played: float) -> float:
        return self.start + (-played if self.backward else played)


@dataclass(frozen=True, eq=False)
class CompiledPack:
    body: Body  # as it is blended, with helper bones and loose hands and feet hung from their limbs
    set_names: tuple[str, ...]  # the animation sets
    clip_table: ClipTable  # all sets' clips, in place, and closed if they loop
    sources: tuple[ClipSource, ...]  # one for each clip of the table
    frames: Frames
    layers: tuple[UpperBodyLayer, ...]
    upper_joints: Ints  # those that a layer replaces
    chest: int  # the top of the spine
    grid_names: tuple[str, ...]  # of `aim.grids`
    aim: AimTables | None  # None with no aim grid
    posture: Posture
    arm_swing: ArmSwing | None
    montages: Mapping[str, Clip]  # the clips that fill no slot, in place
    moves: tuple[Clip, ...]  # those of the weapon slots, likewise
    move_table: MoveTable
    travel: TravelWriter  # puts the travel back on the rig
    height: float  # standing, to the top of the head
    foot_length: float  # from heel to ball
    hitboxes: Hitboxes
    hit_reach: float  # no hitbox is further than this from the point one leg above the capsule's foot

    def rules(
        self,
        weapons: Mapping[str, Weapon],
        movement: MovementSettings,
        turn: TurnSettings,
        play: PlaySettings,
        tick_rate: float,
    ) -> Rules:
        """The settings resolved to numbers and tables."""
        names, arsenal = self.set_names, Arsenal([replace(weapon, name=name) for name, weapon in weapons.items()])
        wanted = [*(weapon.animation_set for weapon in weapons.values()), "unarmed"]
        sets = np.array([names.index(name if name in names else DEFAULT_SET) for name in wanted])
        moves = self.movement(movement)
        capsule = Capsule(moves.capsule_radius, self.height, moves.step_height, moves.max_slope, self.foot_length)
        tables = self.clip_table, self.move_table, arsenal, sets
        return Rules(*tables, moves, turn, play, tick_rate, capsule)

    def movement(self, settings: MovementSettings) -> Movement:
        """Each speed that is unset is limited to what the default set's cycle can play."""
        movement = settings.for_body(self.body)
        fitted: dict[str, float] = {}
        cycles = self.clip_table.clips[self.set_names.index(DEFAULT_SET), CYCLE, :, FORWARD]
        for gait, own in zip(GAITS, self.clip_table.speed[cycles].tolist(), strict=True):
            name = f"{gait.lower()}_speed"
            if own > 0 and settings.preset == "default" and getattr(settings, name) is None:
                least = PLAYABLE_PACES[0] * own * (gait == "Jog")  # a slow gait stays slow, even on a jog's clips
                fitted[name] = min(max(movement.speed(gait), least), PLAYABLE_PACES[1] * own)
        fitted["sprint_speed"] = settings.sprint_speed or SPRINT_PACE * fitted.get("jog_speed", movement.jog_speed)
        return replace(movement, **fitted)  # type: ignore[arg-type]
