"""Lends a rig to the simulation, and gives it back as it was, however the preview ends."""

from collections.abc import Callable
from dataclasses import replace
from typing import Any

import bpy

from ...runtime.errors import AimstrideError
from ...runtime.posing.kinematics import to_model
from ..bridge.held_weapon import show_weapon, weapon_parts
from ..bridge.rig.restore import SavedState
from ..bridge.rig.rig import Rig
from ..bridge.stored.recipe import read_recipe
from ..bridge.writing.clips import PoseWriter
from ..offline.hitboxes.fit import fit_hitboxes
from ..offline.recipe import Recipe
from ..services.hold.pose import standing_skin
from ..services.hold.viewpoint import read_viewpoint
from ..services.level import level_to_play
from ..services.pack.gather import build_pack
from ..services.weapon.arsenal import recipe_weapons
from . import running
from .controller import Controller

# An edit during the preview pushes an undo step that holds the previewed pose. The mark lets us put that right.
_MARK = "aimstride_previewing"
_marked: list[Callable[[], None]] = []  # how to restore each session's rig


class Session:
    def __init__(self, rig: Rig, recipe: Recipe) -> None:
        self.rig, self.recipe = rig, recipe
        scenery, self._level_name, self.warnings = level_to_play(rig, recipe)
        pack, viewpoint = build_pack(rig, recipe), read_viewpoint(rig, recipe)
        self.controller = Controller(pack, rig.rate, recipe.preview, scenery, bool(self._level_name), viewpoint)
        self._writer = PoseWriter(rig)
        self._linked, self._rig_uid = "", rig.object.session_uid
        self._restore = _restorer(rig.object)
        self.on_stop: Callable[[], None] = lambda: None
        running.current = self
        try:
            rig.object[_MARK] = len(_marked)
            _marked.append(self._restore)
            _silence(rig.object)
            self.show()
        except BaseException:
            self.stop()
            raise

    def advance(self, seconds: float) -> None:
        """Any error ends the preview before it goes on up."""
        try:
            if self.controller.advance(seconds):
                self.show()
        except BaseException:
            self.stop()
            raise

    def show(self) -> None:
        controller = self.controller
        pose = controller.simulation.pose()
        self._writer.write(pose)
        if (linked := str(controller.status().held_set[0])) != self._linked:
            show_weapon(self.rig.object, linked)
            self._linked = linked
        if controller.settings.show_steps:
            controller.footprints.follow(to_model(self.rig.body.skeleton, pose))

    def read_settings(self) -> None:
        """Take up what the user changed in the panel. A value that is refused leaves the last good one."""
        try:
            recipe = replace(read_recipe(self.rig.object), weapon=self.recipe.weapon, weapons=self.recipe.weapons)
            edited = recipe_weapons(self.rig.object, recipe).values()
            hitboxes = self.controller.pack.hitboxes
            if recipe.hitboxes != self.recipe.hitboxes:
                hitboxes = fit_hitboxes(self.rig.body, standing_skin(self.rig), recipe.hitboxes)
        except AimstrideError:
            return
        controller = self.controller
        weapons = dict(controller.pack.weapons)
        weapons |= dict(zip(weapons, edited, strict=False))  # by place, since one may have been renamed
        if recipe != self.recipe or weapons != controller.pack.weapons:
            live: dict[str, Any] = {name: getattr(recipe, name) for name in ("movement", "turn", "play")}
            controller.simulation.configure(weapons=weapons, **live)
            controller.pack = replace(controller.pack, weapons=weapons, hitboxes=hitboxes, **live)
            if recipe.preview != self.recipe.preview:  # else keep the camera and speed that were chosen by key
                controller.settings = recipe.preview
            self.recipe = recipe

    def stop(self) -> None:
        if running.current is self:
            running.current = None
            self._restore()
            _unmark()
            self.on_stop()
            running.last_rig = self._rig_uid
            running.last_played = self.controller.tape.scenario(self.controller.first_weapon, self._level_name)


def _restorer(armature: bpy.types.Object) -> Callable[[], None]:
    """A function that puts the rig back. It holds only names, so it still works after an undo."""
    saved = SavedState(armature)
    weapons = {each.name: (each.hide_viewport, each.hide_render) for each in weapon_parts(armature)}

    def restore() -> None:
        for name in weapons.keys() & bpy.data.objects.keys():
            bpy.data.objects[name].hide_viewport, bpy.data.objects[name].hide_render = weapons[name]
        saved.restore()

    return restore


def _silence(armature: Any) -> None:
    """Nothing else may pose the rig."""
    armature.data.pose_position = "POSE"
    if (data := armature.animation_data) is not None:
        data.use_tweak_mode = False
        data.action = None
        data.use_nla = False


def _unmark() -> list[Callable[[], None]]:
    marked = [each for each in bpy.data.objects if each.get(_MARK) is not None]
    numbers = [each.pop(_MARK) for each in marked]
    return [_marked[number] for number in numbers if isinstance(number, int) and 0 <= number < len(_marked)]


def stop_preview(*_: object) -> None:
    if running.current is not None:
        running.current.stop()


def _mend_undo_step(*_: object) -> None:
    for restore in _unmark():
        restore()


def _forget_file(*_: object) -> None:
    _marked.clear()
    running.last_played = None


INTERRUPTIONS = (
    *((name, stop_preview) for name in ("save_pre", "load_pre", "undo_pre", "redo_pre")),
    *((name, _mend_undo_step) for name in ("undo_post", "redo_post")),
    ("load_post", _forget_file),
)
