"""Retargets the takes of clip files onto a rig, and tells which retargeted clips are out of date."""

import zlib
from dataclasses import replace
from functools import cached_property
from pathlib import Path

import bpy

from ....runtime.errors import AimstrideError, did_you_mean
from ....runtime.model.clip import Clip
from ...bridge.actions.curves import rig_actions
from ...bridge.importing.clip_files import FileClips
from ...bridge.reading.skin import skin_points
from ...bridge.rig.rig import Rig
from ...bridge.stored.imported_clips import RetargetOrigin, retarget_origin
from ...offline.recipe import Recipe
from ...offline.retarget.clip import missing_roles, retarget_clip, with_other_bones
from ...offline.retarget.settings import EVERY_SKELETON, corrections_for, skeleton_name
from ...offline.retarget.shape import BodyShape, measure_shape
from ...offline.retarget.sources import SourceClips, SourceOpener
from ...offline.wording import listed
from .postures import Postures


class Retargeter:
    """For the files of one import."""

    def __init__(self, rig: Rig, recipe: Recipe, postures: Postures) -> None:
        self._rig, self._recipe = rig, recipe
        self._opener = SourceOpener(postures.takes_for)

    @cached_property
    def _shape(self) -> BodyShape:
        return measure_shape(self._rig.body, *skin_points(self._rig))

    def source(self, file: FileClips) -> SourceClips:
        if missing := missing_roles(self._rig.body):
            raise AimstrideError(
                f'holds another skeleton, and "{self._rig.object.name}" is no humanoid to retarget it to: it has no '
                f"bone for {listed(missing)}. Name its hips and feet under Character > Bones, "
                "or in a recipe's [rig.roles]."
            )
        return self._opener.open(file.takes, corrections_for(skeleton_name(file.takes.skeleton), self._recipe.retarget))

    def clip(self, file: FileClips, source: SourceClips, number: int) -> Clip:
        """The file's take of that number. Bones that have no role follow those of their name, if it has the rig's."""
        corrections = corrections_for(skeleton_name(file.takes.skeleton), self._recipe.retarget)
        clip = retarget_clip(source.body, source.clips[number], self._rig.body, self._shape, corrections)
        if file.by_name is None:
            return clip
        return replace(clip, pose=with_other_bones(self._rig.body, clip.pose, file.by_name[number].pose, file.matched))


def origin_of(recipe: Recipe, path: Path, stem: str, file: FileClips, source: SourceClips) -> RetargetOrigin:
    skeleton = skeleton_name(file.takes.skeleton)
    return RetargetOrigin(path, stem, skeleton, _digest(recipe, skeleton), source.posture)


def is_outdated(recipe: Recipe, action: bpy.types.Action) -> bool:
    """Whether it was retargeted with other corrections than the recipe has."""
    origin = retarget_origin(action)
    return origin is not None and origin.corrections != _digest(recipe, origin.skeleton)


def retargeted_actions(armature: bpy.types.Object) -> dict[bpy.types.Action, RetargetOrigin]:
    return {action: origin for action in rig_actions(armature) if (origin := retarget_origin(action))}


def unused_corrections(armature: bpy.types.Object, recipe: Recipe) -> list[str]:
    known = {EVERY_SKELETON, *(origin.skeleton for origin in retargeted_actions(armature).values())}
    return [
        f'[retarget.{name}] names no skeleton that a clip came from.{did_you_mean(name, known)} Use "{EVERY_SKELETON}" '
        "for all of them."
        for name in recipe.retarget
        if name not in known
    ]


def _digest(recipe: Recipe, skeleton: str) -> str:
    return f"{zlib.crc32(repr(corrections_for(skeleton, recipe.retarget)).encode()):08x}"
