"""The command line over many files."""

import json
import os
import signal
import subprocess
import sys
import time
from pathlib import Path

import bpy
import pytest

from aimstride.addon import cli
from aimstride.addon.commands import worker_process
from aimstride.addon.commands.inputs import find_inputs, shard
from tests.blender import rigs


@pytest.fixture
def folder(tmp_path):
    """Three good files, in a folder of their own."""
    rigs.walk(rigs.base_rig())
    (tmp_path / "in").mkdir()
    for name in ("a", "b", "c"):
        bpy.ops.wm.save_as_mainfile(filepath=str(tmp_path / "in" / f"{name}.blend"), copy=True)
    return tmp_path / "in"


def bake(folder, *more):
    return cli.main(["bake", str(folder), "--out", str(folder.parent / "out"), *map(str, more)])


def written(folder):
    return {path.name: path.stat().st_mtime_ns for path in (folder.parent / "out").glob("[!.]*")}


def walk_distance(folder, stem):
    clips = json.loads((folder.parent / "out" / f"{stem}.aimstride.json").read_text())["clips"]
    return clips["Walk"]["curves"]["Distance"][-1]


def test_a_broken_file_is_named_and_the_rest_is_done(folder, capfd):
    (folder / "b.blend").write_bytes((folder / "b.blend").read_bytes()[:5000])
    before = {path: path.read_bytes() for path in folder.iterdir()}
    assert bake(folder, "--jobs", 2) == 1
    out, errors = capfd.readouterr()
    assert set(written(folder)) == {"a.blend", "a.aimstride.json", "c.blend", "c.aimstride.json"}
    assert walk_distance(folder, "c") == pytest.approx(2, abs=1e-3)
    assert "b.blend" in errors and "Traceback" not in errors + out
    assert "2 done, 0 up to date, 1 failed (b.blend)" in out
    assert {path: path.read_bytes() for path in folder.iterdir()} == before


@pytest.mark.one_blender
@pytest.mark.slow
def test_a_second_run_redoes_only_what_changed(folder):
    assert bake(folder) == 0
    first = written(folder)
    (folder.parent / "out" / "a.aimstride.json").unlink()
    rigs.idle(bpy.context.scene.objects[0])
    bpy.ops.wm.save_as_mainfile(filepath=str(folder / "b.blend"), copy=True)
    assert bake(folder) == 0
    assert {name[0] for name, when in written(folder).items() if when != first[name]} == {"a", "b"}

    (folder.parent / "recipe.toml").write_text("[rig]\nscale = 2")
    assert bake(folder, "--recipe", folder.parent / "recipe.toml", "--shard", "3/3") == 0
    assert (walk_distance(folder, "b"), walk_distance(folder, "c")) == pytest.approx((2, 4), abs=2e-3)


@pytest.mark.one_blender
def test_an_output_that_would_replace_an_input_is_refused(folder, capfd):
    before = {path: path.read_bytes() for path in folder.iterdir()}
    assert cli.main(["bake", str(folder / "a.blend"), "--out", str(folder)]) == 1
    assert "would replace an input" in capfd.readouterr().err
    assert {path: path.read_bytes() for path in folder.iterdir()} == before


@pytest.mark.one_blender
@pytest.mark.skipif(sys.platform == "win32", reason="needs POSIX signals")
@pytest.mark.slow
def test_a_crash_and_a_hang_each_cost_one_file(folder, capfd, monkeypatch):
    work_on = worker_process.WorkerProcess.work_on

    def meddle(worker, source, scratch):
        if source.stem in "bd":
            os.kill(worker._process.pid, signal.SIGKILL if source.stem == "b" else signal.SIGSTOP)
        worker._args.timeout = 0.3 if source.stem == "d" else 600
        return work_on(worker, source, scratch)

    for name in "de":
        (folder / f"{name}.blend").write_bytes((folder / "a.blend").read_bytes())
    monkeypatch.setattr(worker_process.WorkerProcess, "work_on", meddle)
    assert bake(folder) == 1
    errors = capfd.readouterr().err
    assert "b.blend: Blender crashed" in errors and "d.blend: was still not done" in errors
    assert {name[0] for name in written(folder)} == set("ace")


def is_running(pid):
    stat = Path(f"/proc/{pid}/stat")
    return stat.exists() and stat.read_text().rpartition(")")[2].split()[0] != "Z"


@pytest.mark.one_blender
@pytest.mark.skipif(sys.platform != "linux", reason="finds the worker through /proc")
@pytest.mark.parametrize("ending", ["SIGTERM", "SIGKILL"])
def test_no_worker_outlives_its_run(folder, ending):
    bpy.data.texts.new("hang.py").write(
        f"import os, time\nopen('{folder}/pid', 'w').write(str(os.getpid()))\ntime.sleep(60)"
    )
    bpy.data.texts["hang.py"].use_module = True
    bpy.ops.wm.save_as_mainfile(filepath=str(folder / "a.blend"), copy=True)
    command = ["bake", folder / "a.blend", "--run-scripts", "--out", folder.parent / "out"]
    with subprocess.Popen([sys.executable, "-m", "aimstride.addon.cli", *command]) as run:
        while not ((folder / "pid").exists() and (pid := (folder / "pid").read_text())):
            assert run.poll() is None
            time.sleep(0.05)
        run.send_signal(getattr(signal, ending))
    for _ in range(400):
        time.sleep(0.05 * is_running(pid))
    assert not is_running(pid)


def test_stems_and_shards_are_the_same_wherever_the_folder_is_mounted(tmp_path):
    for mount in "az":
        (tmp_path / mount / "old").mkdir(parents=True)
        for name in ("Walk.fbx", "old/walk.fbx", "run.bvh"):
            (tmp_path / mount / name).touch()
        found = find_inputs([tmp_path / mount], tmp_path / "out")
        stems = [[each.stem for each in shard(found, part, 2)] for part in (1, 2)]
        assert stems == [["Walk_fbx", "run"], ["old_walk_fbx"]]


@pytest.mark.one_blender
def test_the_saved_copy_plays_at_the_given_rate(folder):
    assert cli.main(["bake", str(folder / "a.blend"), "--fps", "59.94", "--out", str(folder.parent)]) == 0
    bpy.ops.wm.open_mainfile(filepath=str(folder.parent / "a.blend"))
    render = bpy.context.scene.render
    assert render.fps / render.fps_base == pytest.approx(59.94)


@pytest.mark.slow
def test_two_rigs_that_are_baked_at_once_get_files_of_their_own(folder, monkeypatch):
    twin = bpy.data.objects["Rig"].copy()
    twin.name = "Twin"
    bpy.context.scene.collection.objects.link(twin)
    bpy.ops.wm.save_as_mainfile(filepath=str(folder / "a.blend"), copy=True)
    work_on = worker_process.WorkerProcess.work_on

    def overtaken(*arguments):
        monkeypatch.setattr(worker_process.WorkerProcess, "work_on", work_on)
        reply = work_on(*arguments)
        assert bake(folder / "a.blend", "--rig", "Rig") == 0
        return reply

    monkeypatch.setattr(worker_process.WorkerProcess, "work_on", overtaken)
    assert bake(folder / "a.blend", "--rig", "Twin") == 0
    assert {path.name for path in (folder / "out").glob("*.blend")} == {"a.blend", "a_Twin.blend"}
