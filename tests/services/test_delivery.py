"""Delivering a set of files, and telling whether it is up to date. This needs no Blender."""

import errno
import json
import os
import shutil
import subprocess
import sys
from argparse import Namespace
from itertools import count
from pathlib import Path

import pytest

from aimstride.addon import cli
from aimstride.addon.commands.inputs import Input, find_inputs
from aimstride.addon.commands.staleness import request_digest
from aimstride.addon.offline.writing.files import file_digest, write_text
from aimstride.addon.services.output.delivery import staging
from aimstride.runtime.errors import AimstrideError
from aimstride.runtime.formats.files import replacing

NAMES = ("hero.fbx", "hero@Walk.fbx", "addons/tools/player.gd", "hero.aimstride.json")
RELEASED = Path(__file__).parents[1] / "released" / "0.1.0"


def deliver(folder, text, names=NAMES, job="hero.make"):
    with staging(folder, job) as delivery:
        for name in names:
            write_text(delivery.path(name), text)
        return delivery.commit()


def contents(folder):
    files = {path.relative_to(folder).as_posix(): path for path in folder.rglob("*") if path.is_file()}
    return {name: path.read_text() for name, path in files.items() if not name.startswith(".aimstride-cache")}


def test_a_project_gains_our_files_and_keeps_its_own(tmp_path):
    theirs = {"project.godot": "theirs", "addons/tools/theirs.gd": "theirs"}
    for name, text in theirs.items():
        write_text(tmp_path / name, text)
    assert deliver(tmp_path, "old") == deliver(tmp_path, "new") == []
    for name in theirs:
        with pytest.raises(AimstrideError, match="nothing shows that Aimstride wrote it"):
            deliver(tmp_path, "newer", [*NAMES, name])
    assert contents(tmp_path) == theirs | dict.fromkeys(NAMES, "new")


def test_a_file_stays_ours_through_jobs_that_do_not_write_it(tmp_path):
    deliver(tmp_path, "first")
    deliver(tmp_path, "second", NAMES[:1])
    assert deliver(tmp_path, "third", job="other.export") == deliver(tmp_path, "fourth") == []


def test_a_clip_can_be_renamed_by_letter_case_alone(tmp_path):
    assert deliver(tmp_path, "old", ["hero@Walk.fbx"]) == deliver(tmp_path, "new", ["hero@walk.fbx"]) == []
    assert (tmp_path / "hero@walk.fbx").read_text() == "new"


def test_an_edited_output_is_kept_but_not_what_godot_rewrites(tmp_path):
    names = [*NAMES, "hero.fbx.import"]
    deliver(tmp_path, "old", names)
    for name in ("addons/tools/player.gd", "hero.fbx.import"):
        (tmp_path / name).write_text("edited")
    (warning,) = deliver(tmp_path, "new", names)
    (kept,) = [name for name, text in contents(tmp_path).items() if text == "edited"]
    assert kept.startswith(".aimstride-replaced/addons/tools/player.") and str(tmp_path / kept) in warning


@pytest.mark.parametrize("moved", [False, True])
def test_a_stop_at_any_move_leaves_one_whole_set_and_the_next_run_finishes(tmp_path, monkeypatch, moved):
    """The copy is what a job that was killed outright would leave."""
    move = Path.replace
    for last in count():
        out, killed, calls = tmp_path / f"out{last}", tmp_path / f"killed{last}", count()
        deliver(out, "old", NAMES[1:])

        def stopping(file, target, last=last, out=out, killed=killed, calls=calls):
            if next(calls) != last:
                return move(file, target)
            if moved:
                move(file, target)
            shutil.copytree(out, killed)
            raise KeyboardInterrupt

        with monkeypatch.context() as patch:
            patch.setattr(Path, "replace", stopping)
            try:
                deliver(out, "new")
                break
            except KeyboardInterrupt:
                assert contents(out) == dict.fromkeys(NAMES[1:], "old")
        for folder in (out, killed):
            assert deliver(folder, "again") == []
            assert contents(folder) == dict.fromkeys(NAMES, "again")
    assert last > 2 * len(NAMES)


def test_a_running_jobs_scratch_is_left_alone_and_a_killed_ones_is_cleared(tmp_path):
    code = (
        "import sys, pathlib; from aimstride.addon.services.output.delivery import staging\n"
        "with staging(pathlib.Path(sys.argv[1]), 'hero.make') as delivery:\n"
        "    delivery.path('a').write_text('half'); delivery.draft.write_text('half'); print(flush=True); input()"
    )
    with subprocess.Popen([sys.executable, "-c", code, tmp_path], stdin=subprocess.PIPE, stdout=subprocess.PIPE) as job:
        job.stdout.readline()
        deliver(tmp_path, "new")
        assert list(contents(tmp_path).values()).count("half") == 2
        job.kill()
    deliver(tmp_path, "new")
    assert contents(tmp_path) == dict.fromkeys(NAMES, "new")


def test_a_full_disk_is_named_and_the_earlier_set_stays(tmp_path):
    deliver(tmp_path, "old")
    with pytest.raises(AimstrideError) as caught, staging(tmp_path, "hero.make") as delivery:
        write_text(delivery.path("hero.aimstride.json"), "new")
        with replacing(delivery.path("hero.fbx")):
            raise OSError(errno.ENOSPC, os.strerror(errno.ENOSPC))
    disk = next(filter(os.path.ismount, tmp_path.resolve().parents))
    assert str(caught.value).startswith(f"{tmp_path / 'hero.fbx'} cannot") and f"{disk} is full" in str(caught.value)
    assert contents(tmp_path) == dict.fromkeys(NAMES, "old")


@pytest.mark.skipif(sys.platform == "win32", reason="needs POSIX modes")
def test_files_are_not_written_in_a_private_folder(tmp_path):
    """Python makes a folder of mode 700 private on Windows too, and there the files in it inherit that."""
    (tmp_path / "plain").mkdir()
    with staging(tmp_path, "hero.make") as delivery, replacing(delivery.path("a")) as path:
        path.touch()
        modes = {each.stat().st_mode for each in (delivery.scratch, delivery.new, path.parent)}
    assert modes == {(tmp_path / "plain").stat().st_mode}


def test_a_folder_from_the_first_release_is_ours(tmp_path):
    names = ["report.json", "rig.aimpack", "rig.aimstride.json", "rig.blend"]
    for name in names:
        shutil.copy(RELEASED / name, tmp_path)
    origin = {"format": 1, "source": "../rig.fbx", "digest": file_digest(tmp_path / "rig.blend")}
    write_text(tmp_path / ".aimstride-cache" / "rig.blend.origin", json.dumps(origin))
    assert deliver(tmp_path, "new", names) == []


def test_a_spray_is_known_without_its_receipt_and_a_measured_one_is_not(tmp_path):
    command = ["spray", "rifle", "--hold", "0.2", "--out", str(tmp_path)]
    for _ in range(2):
        assert cli.main(command) == 0
        shutil.rmtree(tmp_path / ".aimstride-cache")
    (tmp_path / "shots.csv").write_text("time,yaw,pitch\n0.1,2,3\n")
    before = contents(tmp_path)
    assert cli.main(command) == 1 and contents(tmp_path) == before


@pytest.mark.parametrize("changed", ["b.obj", "b.mtl", "a.png", "clips/walk.fbx", "clips/new.fbx"])
def test_a_request_changes_with_any_file_that_a_flag_names(tmp_path, changed):
    for name in ("hero.fbx", "b.obj", "b.mtl", "a.png", "clips/walk.fbx"):
        write_text(tmp_path / name, "old")
    write_text(tmp_path / "a.gltf", '{"images": [{"uri": "a.png"}]}')
    args = Namespace(out=tmp_path / "out", gun=[tmp_path / "a.gltf", tmp_path / "b.obj"], clips=tmp_path / "clips")
    source = Input(tmp_path / "hero.fbx", "hero")
    before = request_digest(source, args)
    assert request_digest(source, args) == before
    write_text(tmp_path / changed, "new")
    assert request_digest(source, args) != before


@pytest.mark.skipif(sys.platform == "win32", reason="needs the right to make links")
def test_linked_folders_are_read_once(tmp_path):
    for name in ("in/own/walk.fbx", "library/run.fbx", "elsewhere.fbx"):
        write_text(tmp_path / name, "")
    for link, target in {"in/mocap": "library", "in/alias": "in/own", "in/up": "", "library/back": "in"}.items():
        (tmp_path / link).symlink_to(tmp_path / target)
    found = [each.path.relative_to(tmp_path).as_posix() for each in find_inputs([tmp_path / "in"], tmp_path / "out")]
    assert found == ["in/mocap/run.fbx", "in/own/walk.fbx"]
