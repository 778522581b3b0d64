"""The `aimstride` command, installed outside the checkout."""

import importlib.util
import os
import shutil
import subprocess
import sys

import pytest

from tests.install.conftest import TOP

SHIPPED = ("addon", "runtime", "pyproject.toml", "README.md", "LICENSE")


@pytest.fixture(scope="module")
def installed(tmp_path_factory):
    """From a git URL, for which pip builds a wheel and installs that."""
    if shutil.which("git") is None:
        pytest.skip("needs git")
    source, target = tmp_path_factory.mktemp("source"), tmp_path_factory.mktemp("site")
    for name in SHIPPED:
        copy = shutil.copytree if (TOP / name).is_dir() else shutil.copy
        copy(TOP / name, source / name)
    shutil.copy(TOP / ".gitignore", source)
    for command in ("init -q", "add .", "-c user.name=test -c user.email=test@example.invalid commit -q -m test"):
        subprocess.run(["git", *command.split()], cwd=source, check=True)
    install = ["install", "--quiet", "--no-deps", "--target", str(target), f"git+{source.as_uri()}"]
    subprocess.run([sys.executable, "-m", "pip", *install], check=True)
    return target


def run(installed, folder, *arguments):
    environment = os.environ | {"PYTHONPATH": str(installed)}
    return subprocess.run(arguments, cwd=folder, env=environment, capture_output=True, text=True, timeout=300)


def test_every_file_of_the_product_is_installed(installed):
    def files(top):
        paths = [path for part in ("addon", "runtime") for path in (top / part).rglob("*") if path.is_file()]
        return {path.relative_to(top).as_posix() for path in paths if path.suffix != ".pyc" and path.name != "LICENSE"}

    assert files(installed / "aimstride") == files(TOP)


def test_spray_runs_from_the_installed_copy_without_importing_blender(installed, tmp_path):
    script = (
        "import sys; sys.modules['bpy'] = None; from aimstride.addon import cli; "
        "print(cli.__file__); sys.exit(cli.main(['spray', 'rifle', '--hold', '1']))"
    )
    done = run(installed, tmp_path, sys.executable, "-c", script)
    assert done.returncode == 0, done.stderr
    assert done.stdout.startswith(str(installed))
    assert (tmp_path / "aimstride-out" / "shots.csv").read_text().startswith("time,yaw,pitch")


@pytest.mark.skipif(importlib.util.find_spec("bpy") is None, reason="needs the bpy module")
def test_the_installed_command_reaches_blender(installed, tmp_path):
    (tmp_path / "empty.fbx").touch()
    done = run(installed, tmp_path, shutil.which("aimstride", path=installed / "bin"), "bake", "empty.fbx")
    assert done.returncode == 1
    assert "empty.fbx: is empty" in done.stderr
