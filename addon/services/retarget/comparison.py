"""A clip file's own skeleton and motion, to show beside the rig that it is retargeted to."""

from dataclasses import dataclass, replace
from pathlib import Path

from ....runtime.errors import AimstrideError
from ....runtime.maths.angles import RIGHT
from ....runtime.maths.arrays import Floats
from ....runtime.model.body import REFERENCE_LEG, Body
from ....runtime.model.clip import Clip
from ....runtime.posing.kinematics import to_model
from ...bridge.importing.clip_files import read_clip_file
from ...bridge.rig.rig import Rig
from ...offline.placement import Placement
from ...offline.recipe import Recipe
from ...offline.retarget.settings import corrections_for, skeleton_name
from ...offline.retarget.sources import SourceTakes, find_source_body, near_origin
from ...offline.wording import prefixed

BESIDE = 1.1  # metres to the rig's right, for a person


@dataclass(frozen=True, eq=False)
class Comparison:
    """Arrays and names only: it must outlive an undo."""

    rig_uid: int
    placement: Placement  # the rig's
    leg_length: float  # likewise
    file_name: str
    takes: SourceTakes
    take: Clip  # the one shown, in its file's space
    rate: float  # its frames in one of the scene's
    body: Body | None = None  # these two follow from the recipe, by `mapped`
    joints: Floats | None = None  # (3, J, F), in the rig's character space and at its size

    @property
    def skeleton(self) -> str:
        return skeleton_name(self.takes.skeleton)

    def mapped(self, recipe: Recipe) -> "Comparison":
        body, placement = find_source_body(self.takes, corrections_for(self.skeleton, recipe.retarget))
        clip = replace(self.take, pose=placement.to_character(self.take.pose))
        joints = to_model(body.skeleton, near_origin(body, clip).pose).positions * self.leg_length / body.leg_length
        aside = RIGHT * BESIDE * max(self.leg_length / REFERENCE_LEG, 1)
        return replace(self, body=body, joints=joints + aside[:, None, None])


def compare(rig: Rig, recipe: Recipe, path: Path, number: int = 0) -> Comparison:
    """With the file's take of that number. Its skeleton need not be a humanoid yet."""
    with prefixed(f"{path}:"):
        takes = read_clip_file(rig, path).takes
    if not takes.clips:
        raise AimstrideError(f"{path}: has no motion. Export it again with its animation.")
    take = takes.clips[min(number, len(takes.clips) - 1)]
    rate = (recipe.rig.fps or take.rate) / rig.rate
    return Comparison(rig.object.session_uid, rig.placement, rig.body.leg_length, path.name, takes, take, rate)
