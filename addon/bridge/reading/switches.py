"""Keyable values other than transforms that decide a control rig's pose: IK/FK switches, constraint influences."""

from collections.abc import Iterator
from contextlib import suppress
from typing import Any

from ..actions.curves import fcurves, rig_actions
from ..actions.keys import is_user_curve
from ..rig.binding import Binding
from ..rig.home import is_users
from .stage import split_path

Switch = tuple[str, int, Any]  # data path, index, value


def keyed_paths(armature: Any) -> dict[tuple[str, int], Any]:
    """A curve for each channel that the user's own clips key."""
    actions = [action for action in reversed(rig_actions(armature)) if is_users(action)]
    return {(curve.data_path, curve.array_index): curve for action in actions for curve in fcurves(action, armature)}


def resting_switches(armature: Any, binding: Binding, keyed: dict[tuple[str, int], Any] | None = None) -> list[Switch]:
    """What a clip gets for each switch that only other clips key. Its present value is left over from one of those."""
    driving = _driver_inputs(armature)
    switches: list[Switch] = [*binding.home.keyed_deltas]
    for (path, _), curve in (keyed_paths(armature) if keyed is None else keyed).items():
        is_transform = path in binding.paths or path.startswith("delta_")
        if not (is_transform or curve.is_empty or (is_user_curve(path) and path not in driving)):
            switches += _resting(armature, curve)
    return switches


def resting_curves(armature: Any, action: Any) -> list[Switch]:
    """The default of each custom property of the object that this action keys, such as a baked curve."""
    curves = [curve for curve in fcurves(action, armature) if is_user_curve(curve.data_path)]
    return [switch for curve in curves for switch in _resting(armature, curve)]


def _resting(armature: Any, curve: Any) -> Iterator[Switch]:
    """Nothing for a dead channel, or one that holds no number."""
    path, index = curve.data_path, curve.array_index
    with suppress(ValueError, TypeError, IndexError):
        owner, name, custom = split_path(armature, path)
        current = _element(armature.path_resolve(path), index)
        if isinstance(current, str):
            yield path, index, current
        elif custom:
            yield path, index, type(current)(_element(owner.id_properties_ui(name).as_dict().get("default", 0), index))
        else:
            yield path, index, type(current)(curve.evaluate(curve.range()[0]))


def _element(value: Any, index: int) -> Any:
    return value[index] if hasattr(value, "__len__") and not isinstance(value, str) else value


def _driver_inputs(armature: Any) -> set[str]:
    drivers = armature.animation_data.drivers if armature.animation_data else ()
    targets = [target for curve in drivers for variable in curve.driver.variables for target in variable.targets]
    return {target.data_path for target in targets if target.id == armature and target.data_path}


def standing_switches(armature: Any, binding: Binding, keyed: dict[tuple[str, int], Any]) -> list[Switch]:
    """The same switches, as they stand now. Delta transforms stay at rest, since poses are solved from there."""
    return [
        (path, index, resting if path.startswith("delta_") else value)
        for path, index, resting in resting_switches(armature, binding, keyed)
        if not isinstance(value := _element(armature.path_resolve(path), index), str)
    ]
