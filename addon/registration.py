"""Turns the add-on on and off."""

import importlib
import pkgutil
from collections.abc import Callable
from contextlib import ExitStack
from types import ModuleType
from typing import Any

import bpy

from . import operators, ui
from .bridge.stored import places
from .bridge.stored import recipe as stored_recipe

_undo = ExitStack()


def register(command: Callable[[list[str]], int] | None = None) -> None:
    """Does nothing if this or another copy of Aimstride is already on. A failure leaves nothing registered.

    `command` is what `blender --command aimstride` runs.
    """
    if hasattr(bpy.types.Object, "aimstride"):
        return
    with ExitStack() as undo:
        modules = [stored_recipe, places, *_modules(operators), *_modules(ui)]
        classes = [cls for module in modules for cls in getattr(module, "CLASSES", ())]
        for cls in classes:
            bpy.utils.register_class(cls)
            undo.callback(bpy.utils.unregister_class, cls)
        for module in modules:
            if hasattr(module, "register"):
                module.register()
            if hasattr(module, "unregister"):
                undo.callback(module.unregister)
            for event, handler in getattr(module, "HANDLERS", ()):
                getattr(bpy.app.handlers, event).append(handler)
                undo.callback(_remove_handler, event, handler)
        if command:
            register_command: Callable[..., Any] = bpy.utils.register_cli_command
            undo.callback(bpy.utils.unregister_cli_command, register_command("aimstride", command))
        _undo.push(undo.pop_all())


def unregister() -> None:
    _undo.close()


def _remove_handler(event: str, handler: object) -> None:
    handlers = getattr(bpy.app.handlers, event)
    if handler in handlers:  # scripts often clear a whole list
        handlers.remove(handler)


def _modules(package: ModuleType) -> list[ModuleType]:
    return [
        importlib.import_module(f".{each.name}", package.__name__) for each in pkgutil.iter_modules(package.__path__)
    ]
