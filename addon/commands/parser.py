"""The command line's grammar."""

import importlib
import math
import re
from argparse import ArgumentParser, ArgumentTypeError
from pathlib import Path

from ..version import VERSION
from .command import Command

COMMAND_NAMES = ("make", "demo", "retarget", "bake", "hold", "aim", "blockout", "simulate", "spray", "check", "export")


def command_named(name: str) -> Command:
    return importlib.import_module(f".{name}", __package__).COMMAND


def positive(text: str) -> float:
    """An argument type: a finite number above zero."""
    try:
        value = float(text)
    except ValueError:
        value = math.nan
    if not 0 < value < math.inf:
        raise ArgumentTypeError(f'"{text}" must be a number above 0, such as 30 or 0.01')
    return value


def add_clip_paths(parser: ArgumentParser, dest: str, text: str) -> None:
    """A `--clips` that takes many paths, in place of the usual one."""
    parser.add_argument("--clips", type=Path, nargs="+", action="extend", dest=dest, metavar="PATH", help=text)


def make_parser() -> ArgumentParser:
    parser = ArgumentParser(
        prog="aimstride",
        description="Bake, aim, play, check and export shooter animation.",
        epilog="Exit status: 0 done; 1 something failed and the rest was done; 2 bad usage.",
    )
    parser.add_argument("--version", action="version", version=f"aimstride {VERSION}")
    commands = parser.add_subparsers(dest="command", metavar="COMMAND", required=True)
    for name in COMMAND_NAMES:
        command = command_named(name)
        each = commands.add_parser(
            name, help=command.help, description=command.help, allow_abbrev=False, conflict_handler="resolve"
        )
        if command.run_file:
            _add_file_arguments(each)
        if command.add_arguments:
            command.add_arguments(each)
        each.add_argument(
            "--out", type=Path, default=Path("aimstride-out"), metavar="DIR", help="where to write (%(default)s)"
        )
        each.add_argument("--verbose", action="store_true", help="also show Blender's own output")
    return parser


def _add_file_arguments(parser: ArgumentParser) -> None:
    parser.add_argument(
        "files", nargs="+", type=Path, metavar="FILE", help=".blend, .fbx, .glb, .gltf, .vrm, .bvh or a folder"
    )
    add = parser.add_argument_group("the rig").add_argument
    add("--recipe", type=Path, metavar="FILE.toml", help="settings, as the panel saves them")
    add("--rig", metavar="NAME", help="the armature to use, where a file holds several")
    add("--scale", type=positive, metavar="METRES", help="metres in one unit")
    add("--fps", type=positive, help="the clips' frame rate, where the file has it wrong")
    add("--clips", type=Path, metavar="FOLDER", help="first import these clip files, retargeting them if need be")
    add("--run-scripts", action="store_true", help="let a .blend run its own scripts and Python drivers")
    add = parser.add_argument_group("many files").add_argument
    add("--jobs", type=_count, default=1, metavar="N", help="work on N files at once")
    add("--shard", type=_shard, default=(1, 1), metavar="I/N", help="do only part I of N, counting from 1")
    add("--force", action="store_true", help="redo files whose outputs are up to date")
    add("--timeout", type=positive, default=1800.0, metavar="SECONDS", help="give up on one file after this (1800)")


def _count(text: str) -> int:
    if not text.isdecimal() or int(text) < 1:
        raise ArgumentTypeError(f'"{text}" must be a whole number, 1 or more')
    return int(text)


def _shard(text: str) -> tuple[int, int]:
    found = re.fullmatch(r"(\d+)/(\d+)", text)
    if not found or not 1 <= int(found[1]) <= int(found[2]):
        raise ArgumentTypeError(f'"{text}" must be I/N with I from 1 to N, such as 2/4')
    return int(found[1]), int(found[2])
