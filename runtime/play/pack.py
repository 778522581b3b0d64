"""Everything that a simulation plays."""

from collections.abc import Mapping
from dataclasses import dataclass, field
from functools import cached_property

from ..arguments import checked
from ..errors import AimstrideError, did_you_mean
from ..model.aim_grid import AimGrid
from ..model.animation_set import DEFAULT_SET, AnimationSet, inherited
from ..model.body import Body
from ..model.clip import Clip
from ..model.hitboxes import Hitboxes
from ..sim.movement.settings import MovementSettings
from ..sim.techniques import PlaySettings
from ..sim.turn.yaw_offset import TurnSettings
from ..weapons.settings import Weapon
from .compiled_pack import CompiledPack


@checked
@dataclass(frozen=True, eq=False)
class Pack:
    body: Body
    clips: Mapping[str, Clip]  # baked
    sets: Mapping[str, AnimationSet]  # one is named "default"
    grids: Mapping[str, AimGrid] = field(default_factory=dict)
    weapons: Mapping[str, Weapon] = field(default_factory=dict)  # the first is held at the start
    movement: MovementSettings = field(default_factory=MovementSettings)
    turn: TurnSettings = field(default_factory=TurnSettings)
    play: PlaySettings = field(default_factory=PlaySettings)
    hitboxes: Hitboxes | None = None  # None takes them from the bones

    def __post_init__(self) -> None:
        joints = len(self.body.skeleton)
        for name, clip in self.clips.items():
            if clip.bake is None or clip.pose.rotations.shape[1] != joints:
                raise AimstrideError(f'the clip "{name}" is not baked for this rig. Bake it, and make the pack again.')
        for name, grid in self.grids.items():
            if grid.base.rotations.shape[1] != joints:
                raise AimstrideError(f'the aim grid "{name}" was built for another rig. Build it again.')
        if self.hitboxes and not set(self.hitboxes.joints.tolist()) <= set(range(joints)):
            raise AimstrideError("the hitboxes were fitted to another rig. Export the pack again.")
        for name in {DEFAULT_SET, *self.sets}:
            whole = inherited(self.sets, name)
            for what, used, known in (("clip", whole.slots, self.clips), ("aim grid", whole.aim, self.grids)):
                for missing in sorted(set(used.values()) - set(known)):
                    hint = did_you_mean(missing, known)
                    raise AimstrideError(f'the set "{name}" plays the {what} "{missing}", which the pack lacks.{hint}')

    @cached_property
    def compiled(self) -> CompiledPack:
        """Read from the pack's file, or else compiled when first needed. Every simulation of this pack shares it."""
        from ..compile.pack import compile_pack

        return compile_pack(self.body, self.clips, self.sets, self.grids, self.hitboxes)

    def notes(self) -> list[str]:
        """What each set lacks, and what is played instead. What a set shares with the default is said once."""
        from ..compile.notes import pack_notes

        return pack_notes(
            self.sets, self.clips, self.movement.for_body(self.body), self.compiled.movement(self.movement)
        )
