"""Turns the add-on on and off.

Each module of `operators` and `ui` is asked for what it adds to Blender:

- its classes whose names start with Aimstride, in any case, and any that it generates, in `CLASSES`. The operator
  `AIMSTRIDE_OT_bake` is `bpy.ops.aimstride.bake`.
- `PROPERTIES`: a property for each name such as "Object.aimstride_clip".
- `HANDLERS`: pairs of an event and a function. They outlast the opening of a file.
- `OVERLAYS`: functions that draw on the 3D viewport.
- `register` and `unregister`, for anything else.
"""

import importlib
import pkgutil
from collections.abc import Callable
from contextlib import ExitStack
from types import ModuleType
from typing import Any

import bpy

from . import operators, ui
from .bridge.stored import places, recipe_links
from .bridge.stored import recipe as stored_recipe

_undo = ExitStack()


def register(command: Callable[[list[str]], int] | None = None) -> None:
    """Does nothing if this or another copy of Aimstride is already on. A failure leaves nothing registered.

    `command` is what `blender --command aimstride` runs.
    """
    if hasattr(bpy.types.Object, "aimstride"):
        return
    with ExitStack() as undo:
        modules = [recipe_links, stored_recipe, places, *_modules(operators), *_modules(ui)]
        for module in modules:
            _register_module(module, undo)
        if command:
            register_command: Callable[..., Any] = bpy.utils.register_cli_command
            undo.callback(bpy.utils.unregister_cli_command, register_command("aimstride", command))
        _undo.push(undo.pop_all())


def unregister() -> None:
    _undo.close()


def _register_module(module: ModuleType, undo: ExitStack) -> None:
    named = (each for name, each in vars(module).items() if name.upper().startswith("AIMSTRIDE"))
    for cls in (*(each for each in named if each.__module__ == module.__name__), *getattr(module, "CLASSES", ())):
        if issubclass(cls, bpy.types.Operator):
            cls.bl_idname = cls.__name__.replace("AIMSTRIDE_OT_", "aimstride.")
        bpy.utils.register_class(cls)
        undo.callback(bpy.utils.unregister_class, cls)
    for path, definition in getattr(module, "PROPERTIES", {}).items():
        owner, name = path.split(".")
        setattr(getattr(bpy.types, owner), name, definition)
        undo.callback(delattr, getattr(bpy.types, owner), name)
    if hasattr(module, "register"):
        module.register()
    if hasattr(module, "unregister"):
        undo.callback(module.unregister)
    for event, handler in getattr(module, "HANDLERS", ()):
        getattr(bpy.app.handlers, event).append(bpy.app.handlers.persistent(handler))
        undo.callback(_remove_handler, event, handler)
    for draw in getattr(module, "OVERLAYS", ()):
        view = bpy.types.SpaceView3D
        undo.callback(view.draw_handler_remove, view.draw_handler_add(draw, (), "WINDOW", "POST_PIXEL"), "WINDOW")


def _remove_handler(event: str, handler: object) -> None:
    handlers = getattr(bpy.app.handlers, event)
    if handler in handlers:  # scripts often clear a whole list
        handlers.remove(handler)


def _modules(package: ModuleType) -> list[ModuleType]:
    return [
        importlib.import_module(f".{each.name}", package.__name__) for each in pkgutil.iter_modules(package.__path__)
    ]
