"""Keeps what panels show between redraws, and works out on a timer what is too slow or not allowed in `draw`."""

import time
from collections.abc import Callable, Hashable
from typing import Any, Generic, TypeVar

import bpy

from ..operators.base import JobStatus
from ..preview import running

T = TypeVar("T")
_DELAY = 0.2  # seconds, so that a dragged value is looked at a few times and not on every step
_SLICE_SECONDS = 0.02
_caches: list["Cache[Any]"] = []


class Cache(Generic[T]):
    """Values by key, each with the version of the inputs that it was made from. Opening a file empties every cache."""

    def __init__(self) -> None:
        self.entries: dict[Hashable, tuple[object, T]] = {}
        self.waiting: dict[Hashable, Callable[[], object]] = {}  # for the timer to call, in place of these entries
        _caches.append(self)

    def get(self, key: Hashable, version: object, make: Callable[[], T]) -> T:
        if not self.is_current(key, version):
            self.entries[key] = version, make()
            self.waiting.pop(key, None)
        return self.entries[key][1]

    def is_current(self, key: Hashable, version: object) -> bool:
        return key in self.entries and self.entries[key][0] == version

    def last(self, key: Hashable) -> T | None:
        """The value kept, however old."""
        return self.entries[key][1] if key in self.entries else None


def by_uid(blocks: Any, session_uid: int) -> Any:
    """The data-block, or None if it is gone. A timer may not keep the block itself across an undo."""
    return next((each for each in blocks if each.session_uid == session_uid), None)


def redraw_sidebars() -> None:
    """Redraw every 3D viewport. A timer has no screen of its own."""
    manager: Any = bpy.context.window_manager
    for area in (area for window in manager.windows for area in window.screen.areas if area.type == "VIEW_3D"):
        area.tag_redraw()


def start_timer() -> None:
    if any(cache.waiting for cache in _caches) and not bpy.app.timers.is_registered(catch_up):
        bpy.app.timers.register(catch_up, first_interval=_DELAY)


def stop_timer() -> None:
    if bpy.app.timers.is_registered(catch_up):
        bpy.app.timers.unregister(catch_up)


def catch_up() -> float | None:
    """The timer: makes a few waiting values, and returns the seconds until it should run again."""
    if running.current is not None or JobStatus.progress is not None:
        return _DELAY
    deadline = time.monotonic() + _SLICE_SECONDS
    for cache in _caches:
        while cache.waiting:
            if time.monotonic() > deadline:
                return 0.005
            key, refresh = cache.waiting.popitem()
            cache.entries.pop(key, None)
            refresh()
    redraw_sidebars()
    return None


def unregister(*_: object) -> None:
    stop_timer()
    for cache in _caches:
        cache.entries.clear()
        cache.waiting.clear()


HANDLERS = (("load_post", unregister),)
