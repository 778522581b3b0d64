"""Between settings classes and the plain tables that TOML and JSON hold."""

from dataclasses import is_dataclass, replace
from typing import Any, Literal, Self, TypeVar, get_args, get_origin

from ..errors import AimstrideError, did_you_mean
from ..settings import About, SettingError, Settings, check_choice, check_number, declared

S = TypeVar("S")
Table = dict[str, Any]
_WANTED = {bool: "true or false", int: "a whole number", float: "a number", str: "text in quotes"}
_LARGEST = 2**63


class _UnknownKey(SettingError):
    def __init__(self, prefix: str, key: str, known: list[str]) -> None:
        super().__init__(prefix + key[:80], "is not a known key.")
        self.key, self.known = key, known

    def hint(self, root: type) -> str:
        """A key is as often under the wrong heading as misspelt."""
        homes = [path for path in _key_paths(root) if path.rpartition(".")[2] == self.key]
        if len(homes) == 1:
            return f' Did you mean "{homes[0]}"?' if "." in homes[0] else " It belongs above the first [heading]."
        return did_you_mean(self.key, self.known) or f" The keys here are {', '.join(self.known)}."


def _key_paths(cls: type) -> list[str]:
    paths = []
    for each in declared(cls):
        inner = _key_paths(type(each.default)) if isinstance(each.default, Settings) else []
        paths += [each.name, *(f"{each.name}.{path}" for path in inner)]
    return paths


def from_table(cls: type[S], table: object, source: str, base: S | None = None) -> S:
    """Settings or a record from a table, on top of `base` or the defaults. `source` names the file in errors."""
    try:
        return _convert(cls, table, base, "")
    except _UnknownKey as error:
        raise AimstrideError(f"{source}: {error.field} {error.problem}{error.hint(cls)}") from None
    except SettingError as error:
        raise AimstrideError(f"{source}: {error.field or 'the file'} {error.problem}") from None


class Fields:
    """The keys that a table must have, each with its kind. Any others are let through."""

    def __init__(self, **required: Any) -> None:
        self.required, self.kinds = required, required

    def optional(self, **kinds: Any) -> Self:
        self.kinds = self.required | kinds
        return self


def check_value(kind: Any, value: Any, path: str) -> None:
    """Raises `SettingError`. A kind is that of a setting, `Fields`, `[kind]`, `{str: kind}`, or a number's `About`."""
    if isinstance(kind, Fields):
        table = _as_table(value, path)
        for key, inner in kind.kinds.items():
            if key in table:
                check_value(inner, table[key], f"{path}.{key}" if path else key)
            elif key in kind.required:
                raise SettingError(path, f'lacks "{key}".')
    elif isinstance(kind, dict):
        for key, item in _as_table(value, path).items():
            check_value(kind[str], item, f'{path}."{key}"')
    elif isinstance(kind, list):
        for number, item in enumerate(_as_list(value, path), 1):
            check_value(kind[0], item, f"{path}[{number}]")
    elif isinstance(kind, About):
        check_number(path, _convert(float, value, None, path), kind)
    elif get_origin(kind) is Literal:
        check_choice(path, value, get_args(kind))
    elif kind != float | None or value is not None:
        _convert(float if kind == float | None else kind, value, None, path)


def to_table(value: Any) -> Any:
    """Plain dicts and lists. A None is left out, since TOML has no way to write it."""
    if isinstance(value, Settings):
        value = {each.name: getattr(value, each.name) for each in declared(type(value))}
    if isinstance(value, dict):
        return {key: to_table(item) for key, item in value.items() if item is not None}
    if isinstance(value, tuple | list):
        return [to_table(item) for item in value]
    return value


def take_version(table: Table, source: str, newest: int) -> int:
    """Remove and return `format`. A file that lacks one is read as the first version."""
    version = table.pop("format", 1)
    if isinstance(version, bool) or not isinstance(version, int | float) or not (version >= 1 and version % 1 == 0):
        raise AimstrideError(f"{source}: format is {_shown(version)}, but must be a whole number such as {newest}.")
    if version > newest:
        raise AimstrideError(
            f"{source}: has format {_shown(version)}, and this Aimstride reads up to {newest}. Update it."
        )
    return int(version)


def _convert(kind: Any, value: Any, base: Any, path: str) -> Any:
    if kind is Any:
        return _convert_free(value, path)
    origin = get_origin(kind)
    if origin is Literal:
        text = _convert(str, value, None, path)
        text = next((choice for choice in get_args(kind) if choice.casefold() == text.strip().casefold()), text)
        check_choice(path, text, get_args(kind))
        return text
    if origin is tuple:
        return _convert_list(get_args(kind), _as_list(value, path), path)
    if origin is dict:
        known = base or {}
        entries = _as_table(value, path).items()
        item = get_args(kind)[1]
        return known | {key: _convert(item, each, known.get(key), f'{path}."{key}"') for key, each in entries}
    if isinstance(kind, type) and is_dataclass(kind):
        return _convert_settings(kind, _as_table(value, path), base, path)
    return _convert_scalar(kind, value, path)


def _convert_free(value: Any, path: str) -> Any:
    if isinstance(value, dict):
        return {key: _convert_free(item, f"{path}.{key}") for key, item in value.items()}
    if isinstance(value, list):
        return [_convert_free(item, path) for item in value]
    if not isinstance(value, int | float | str):
        raise SettingError(path, f"is {_shown(value)}, which JSON cannot hold. Put it in quotes.")
    return value


def _convert_scalar(kind: type, value: Any, path: str) -> Any:
    is_number = isinstance(value, int | float) and not isinstance(value, bool)
    if is_number and abs(value) >= _LARGEST:
        raise SettingError(path, "is too large. Use a finite number of ordinary size.")
    if is_number and (kind is float or (kind is int and value % 1 == 0)):
        return kind(value)
    if type(value) is not kind:
        raise SettingError(path, f"is {_shown(value)}, but must be {_WANTED[kind]}.")
    return value


def _convert_list(kinds: tuple[Any, ...], value: list[Any], path: str) -> tuple[Any, ...]:
    if kinds[-1] is Ellipsis:
        kinds = kinds[:1] * len(value)
    if len(kinds) != len(value):
        raise SettingError(path, f"has {len(value)} values, but must have {len(kinds)}.")
    return tuple(_convert(kinds[index], each, None, f"{path}[{index + 1}]") for index, each in enumerate(value))


def _convert_settings(cls: type, table: Table, base: Any, path: str) -> Any:
    fields = {each.name: each for each in declared(cls)}
    prefix = f"{path}." if path else ""
    values = {}
    for key, value in table.items():
        if key not in fields:
            raise _UnknownKey(prefix, key, list(fields))
        below = fields[key].default if base is None else getattr(base, key)
        unset = value is None and fields[key].optional
        values[key] = None if unset else _convert(fields[key].kind, value, below, prefix + key)
    try:
        return cls(**values) if base is None else replace(base, **values)
    except SettingError as error:
        raise SettingError(prefix + error.field, error.problem) from None


def _as_list(value: Any, path: str) -> list[Any]:
    if not isinstance(value, list):
        raise SettingError(path, f"is {_shown(value)}, but must be a list in square brackets.")
    return value


def _as_table(value: Any, path: str) -> Table:
    if not isinstance(value, dict):
        raise SettingError(path, f"is {_shown(value)}, but must be a table of keys and values.")
    return value


def _shown(value: object) -> str:
    if isinstance(value, dict | list):
        return "a table" if isinstance(value, dict) else "a list"
    if isinstance(value, int) and abs(value) >= _LARGEST:  # Python refuses to print the longest
        return "a huge number"
    return f'the text "{value[:60]}"' if isinstance(value, str) else str(value).lower()[:60]
