"""Connects a session to one 3D viewport: its events, its view and its overlays."""

import time
from dataclasses import replace
from typing import Any, get_args, get_type_hints

import bpy
import gpu

from ..offline.preview_settings import PreviewSettings
from . import keys, running
from .canvas import Canvas, SceneCanvas
from .hud import draw_hud
from .session import Session
from .view import View
from .world_overlay import draw_in_scene, draw_over_scene

_CAMERAS = get_args(get_type_hints(PreviewSettings)["camera"])
_SETTINGS_SECONDS = 0.3  # between looks at the panel
_SLOW = 0.2
_WANDER = 0.2  # of the viewport: how far the hidden cursor may stray before it is put back


class Viewport:
    """While `aiming`, the mouse turns the aim and every event is ours. Otherwise the cursor is free."""

    def __init__(self, context: Any, session: Session, aiming: bool) -> None:
        self._session, self._controller = session, session.controller
        self._window, self._view = context.window, View(context.area, session.rig.placement)
        self._keys = keys.bindings()
        self._clock = self._settings_read = time.monotonic()
        self._mouse: tuple[int, int] | None = None
        self._aiming = self._dragging = False
        self._drawing = [
            bpy.types.SpaceView3D.draw_handler_add(self._draw_in_scene, (), "WINDOW", "POST_VIEW"),
            bpy.types.SpaceView3D.draw_handler_add(self._draw_flat, (), "WINDOW", "POST_PIXEL"),
        ]
        self._set_aiming(aiming)

    @property
    def alive(self) -> bool:
        """Loading a file or closing an editor frees the area, after which it may not be touched."""
        manager: Any = bpy.context.window_manager
        areas = [area for window in manager.windows if window == self._window for area in window.screen.areas]
        return any(area == self._view.area and area.spaces.active == self._view.space for area in areas)

    def close(self) -> None:
        while self._drawing:
            bpy.types.SpaceView3D.draw_handler_remove(self._drawing.pop(), "WINDOW")
        if self.alive:
            self._window.cursor_modal_restore()
            self._view.restore()
            self._view.area.tag_redraw()

    def update(self) -> None:
        now = time.monotonic()
        if not self._aiming and now - self._settings_read > _SETTINGS_SECONDS:
            self._session.read_settings()
            self._settings_read = now
        self._session.advance(now - self._clock)
        self._clock = now
        if self._aiming and self._controller.settings.camera != "free":
            self._view.follow(self._controller.camera())
        self._view.region.tag_redraw()

    def handle(self, event: Any) -> bool:
        """Whether the event was ours."""
        if event.type == "WINDOW_DEACTIVATE":  # the releases will go to another window
            self._controller.release_all()
            return False
        if event.type == "MOUSEMOVE":
            self._move_mouse(event.mouse_x, event.mouse_y)
            return self._aiming or self._dragging
        if event.ctrl or event.oskey:  # saving, undoing and quitting still work
            self._controller.release_all()
            return False
        action = next((action for action, key in self._keys.items() if key == event.type), None)
        if event.value == "RELEASE":
            self._controller.release(action or "")
            self._dragging &= event.type != "LEFTMOUSE"
            return self._aiming
        if not self._aiming and not self._view.holds(event.mouse_x, event.mouse_y):
            return False
        if not self._aiming and event.type == "LEFTMOUSE":
            self._dragging = True
            self._move_mouse(event.mouse_x, event.mouse_y)
        elif action and event.value in ("PRESS", "DOUBLE_CLICK") and (action == "step" or not event.is_repeat):
            self._press(action)
        return self._aiming or action is not None or event.type == "LEFTMOUSE"

    def _press(self, action: str) -> None:
        controller, settings = self._controller, self._controller.settings
        if action == "cursor":
            self._set_aiming(not self._aiming)
        elif action == "slow":
            controller.settings = replace(settings, speed=_SLOW if settings.speed >= 1 else 1.0)
        elif action == "camera":
            following = _CAMERAS[(_CAMERAS.index(settings.camera) + 1) % len(_CAMERAS)]
            controller.settings = replace(settings, camera=following)
            if following == "free":
                self._view.restore_view()
        else:
            controller.press(action)
            self._session.show()

    def _set_aiming(self, aiming: bool) -> None:
        controller = self._controller
        self._aiming, self._mouse = aiming, None
        if aiming:
            controller.drop_target()
            self._window.cursor_modal_set("NONE")
            self._window.cursor_warp(*self._centre)
            return
        self._window.cursor_modal_restore()
        controller.raise_target()

    def _move_mouse(self, x: int, y: int) -> None:
        controller, region = self._controller, self._view.region
        if self._dragging and controller.target is not None:
            controller.drag_target(*self._view.ray_under(x, y, controller.target))
        if not self._aiming:
            return
        wander = _WANDER * min(region.width, region.height)
        strayed = max(abs(x - self._centre[0]), abs(y - self._centre[1])) > wander
        if self._mouse is not None:
            controller.look(x - self._mouse[0], y - self._mouse[1])
        # Events from before the cursor was put back may still be queued, so wait for one from near the centre.
        self._mouse = None if strayed else (x, y)
        if strayed:
            self._window.cursor_warp(*self._centre)

    @property
    def _centre(self) -> tuple[int, int]:
        region = self._view.region
        return region.x + region.width // 2, region.y + region.height // 2

    def _is_drawing_ours(self) -> bool:
        return running.current is self._session and bpy.context.region == self._view.region

    def _draw_in_scene(self) -> None:
        if self._is_drawing_ours():
            canvas = SceneCanvas(bpy.context, self._session.rig.placement)
            gpu.state.depth_test_set("LESS_EQUAL")
            draw_in_scene(canvas, self._controller, self._controller.status())
            gpu.state.depth_test_set("NONE")
            gpu.state.blend_set("NONE")

    def _draw_flat(self) -> None:
        if self._is_drawing_ours():
            canvas = Canvas(bpy.context, self._session.rig.placement)
            draw_over_scene(canvas, self._controller)
            draw_hud(canvas, self._controller, self._controller.status(), self._keys, self._aiming)
            gpu.state.blend_set("NONE")
