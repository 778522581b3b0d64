"""Runs each benchmark in a fresh process, and prints each figure beside its baseline."""

import importlib
import os
import subprocess
import sys
from pathlib import Path

from .figure import Figure


def names() -> list[str]:
    files = sorted(Path(__file__).parent.glob("[!_]*.py"))
    return [path.stem for path in files if "\ndef measure(" in path.read_text(encoding="utf-8")]


def row(figure: Figure) -> str:
    verdict = {True: " (met)", False: " (MISSED)", None: ""}[None if figure.met is None else bool(figure.met)]
    return f"| {figure.work} | {figure.measured} | {figure.baseline} | {figure.target}{verdict} |"


def main(arguments: list[str]) -> int:
    if arguments[:1] == ["--here"]:
        figures = importlib.import_module(f"benchmarks.{arguments[1]}").measure()
        print(f"\n## {arguments[1]}\n| work | measured | baseline | target |\n|---|---|---|---|")
        print(*map(row, figures), sep="\n", flush=True)
        os._exit(0)  # bpy 4.x crashes or hangs in its own exit code
    if unknown := set(arguments) - set(names()):
        print(f"No benchmark is called {', '.join(sorted(unknown))}. There are: {', '.join(names())}")
        return 2
    runs = [subprocess.run([sys.executable, "-m", "benchmarks", "--here", name]) for name in arguments or names()]
    return int(any(each.returncode for each in runs))


sys.exit(main(sys.argv[1:]))
