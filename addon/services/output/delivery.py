"""Puts a job's files into an output folder, all together or not at all, and loses nothing that is there.

with staging(folder, "spray") as delivery:
    write_text(delivery.path("pattern.svg"), picture)
    outcome.warnings += delivery.commit()
"""

import os
import shutil
import sys
from collections.abc import Iterator, Sequence
from contextlib import ExitStack, contextmanager, suppress
from dataclasses import dataclass, field, replace
from functools import cached_property
from pathlib import Path

from ....runtime.errors import AimstrideError
from ....runtime.formats.files import STAGE, remove_scratch, scratch_folder, write_errors
from ....runtime.formats.sidecar import SUFFIX
from ...bridge.importing.suffixes import SUFFIXES
from ...offline.wording import first_few
from ...offline.writing.files import file_digest
from .receipts import CACHE, Receipt, Receipts, Version, read_receipt, receipt_name, relative_place, state_of

if sys.platform != "win32":
    import fcntl

KEPT = ".aimstride-replaced"  # hidden, so that neither a later run nor an engine takes it for input
_LOCK = "lock"


@dataclass
class Delivery:
    """Files are written under `new`, by any process, and stay out of sight until `commit`."""

    folder: Path
    scratch: Path
    job: str  # names its receipt
    source: Path | None = None
    inputs: Sequence[Path] = ()  # none may be replaced
    continued: dict[str, str] = field(default_factory=dict)  # the state of each output that the job went on from

    @property
    def new(self) -> Path:
        return self.scratch / "new"

    @property
    def draft(self) -> Path:
        """A name in the folder itself, for a file whose contents depend on where it is saved. Move it to its `path`."""
        return self.scratch.with_name(f"{self.scratch.name}.draft")

    def path(self, name: str) -> Path:
        """Where to write the file `name`, which may have subfolders. Ask early: a name that is taken is refused."""
        self.require_free(name)
        (self.new / name).parent.mkdir(parents=True, exist_ok=True)
        return self.new / name

    def write_changed(self, name: str, data: bytes) -> None:
        """A script or scene that is merely touched makes an engine reload it."""
        target = self.folder / name
        if not (target.is_file() and target.read_bytes() == data):
            self.path(name).write_bytes(data)

    def is_users(self, name: str) -> bool:
        """Whether the folder has such a file, and nothing shows that Aimstride wrote it."""
        return self._stands(name) and not self._receipts.is_ours(name)

    def was_edited(self, name: str) -> bool:
        """Whether Aimstride wrote this file of the folder, and it has changed since."""
        written = {each.digest for each in self._receipts.versions(name)}
        return self._stands(name) and bool(written) and state_of(self.folder / name) not in written

    def has_edits(self, name: str) -> bool:
        """The same, or whether it was made from such a file."""
        present = state_of(self.folder / name)
        return all(each.edited for each in self._receipts.versions(name) if each.digest == present)

    def drop_unchanged(self) -> None:
        """Takes back what is already there, byte for byte, so that an engine does not import it again."""
        for name in self.names():
            if file_digest(self.new / name) == file_digest(self.folder / name):
                (self.new / name).unlink()

    def names(self) -> list[str]:
        """What has been written so far. Sidecars are last, so that none tells of a file that has yet to arrive."""
        names = sorted(path.relative_to(self.new).as_posix() for path in self.new.rglob("*") if path.is_file())
        return sorted(names, key=lambda name: name.endswith(SUFFIX))

    def shown_names(self) -> list[str]:
        """Without what is kept only for the next run."""
        return [name for name in self.names() if not name.startswith(f"{CACHE}/")]

    def commit(self, run: Receipt | None = None) -> list[str]:
        """Returns warnings. `run` has what a later run needs to tell that this one is up to date."""
        names, own, run = self.names(), receipt_name(self.job), run or Receipt()
        if not names:
            return []
        source = relative_place(self.source, self.folder) if self.source else ""
        files = {name: each for name, each in read_receipt(self.folder / own).files.items() if self._stands(name)}
        watched = {name: state_of((self.new if name in names else self.folder) / name) for name in (*files, *names)}
        kept: dict[str, Path] = {}
        causes: dict[str, list[str]] = {}
        for name in names:
            self.require_free(name)
            found, cause = self._earlier(name, watched[name])
            went_on = name in self.continued and self.continued[name] == state_of(self.folder / name)
            files[name] = [Version(watched[name], source, went_on and bool(cause)), *found]
            if cause and (not went_on or self.was_edited(name)):
                target = self.folder / name
                kept[name] = (self.folder / KEPT / name).with_stem(f"{target.stem}.{file_digest(target)[:8]}")
                if not went_on:
                    causes.setdefault(cause, []).append(name)
        self._move_in(names, kept, replace(run, files=files, watched=watched | run.watched))
        return [
            f"the earlier {first_few(names, 4)} {cause}. "
            + (f"It is kept as {kept[names[0]]}." if len(names) == 1 else f"They are kept in {self.folder / KEPT}.")
            for cause, names in causes.items()
        ]

    @cached_property
    def _receipts(self) -> Receipts:
        return Receipts(self.folder, self.job.partition(".")[0])

    def _stands(self, name: str) -> bool:
        return os.path.lexists(self.folder / name)

    def require_free(self, name: str) -> None:
        target = self.folder / name
        if not self._stands(name):
            return
        if target.exists() and any(each.exists() and target.samefile(each) for each in self.inputs):
            raise AimstrideError(f"the output {target} would replace an input. Choose another folder with --out.")
        if self.is_users(name):
            raise AimstrideError(
                f"{target} would be replaced, but nothing shows that Aimstride wrote it. "
                "Move it, or choose another folder."
            )

    def _earlier(self, name: str, coming: str) -> tuple[list[Version], str]:
        """The version that is there, if it may simply be replaced; or else why it must be kept."""
        present = state_of(self.folder / name)
        if present in ("", coming) or not any(self._receipts.versions(name)):
            return [], ""
        found = next((each for each in self._receipts.versions(name) if each.digest == present), None)
        if found is None or found.edited:
            return [], "was edited after it was written"
        other = self.folder / found.source
        is_model = Path(name).suffix.lower() in SUFFIXES
        if is_model and self.source and other.is_file() and not other.samefile(self.source):
            return [], f"was made from {other.resolve()}. Pass both inputs to one run, or give each its own --out"
        return [found], ""

    def _move_in(self, names: list[str], kept: dict[str, Path], receipt: Receipt) -> None:
        """The receipt goes first and is never absent, so every file is ours wherever the job may be killed."""
        own = self.folder / receipt_name(self.job)
        with ExitStack() as undo:
            if own.is_file():
                undo.callback(shutil.copyfile(own, self.scratch / ".old").replace, own)
            else:
                undo.callback(own.unlink, missing_ok=True)
            (self.scratch / ".new").write_text(receipt.to_json(), "ascii")
            own.parent.mkdir(exist_ok=True)
            (self.scratch / ".new").replace(own)
            for name in names:
                target = self.folder / name
                if target.is_file():
                    with suppress(FileNotFoundError):  # another job is replacing an engine's script too
                        _move(target, kept.get(name, self.scratch / "old" / name), undo)
                _move(self.new / name, target, undo)
            undo.pop_all()


def _move(file: Path, target: Path, undo: ExitStack) -> None:
    """The way back is noted first, since Ctrl+C may come between any two lines."""
    undo.callback(lambda: target.exists() and not file.exists() and target.replace(file))
    target.parent.mkdir(parents=True, exist_ok=True)
    file.replace(target)


@contextmanager
def staging(folder: Path, job: str, source: Path | None = None, inputs: Sequence[Path] = ()) -> Iterator[Delivery]:
    """Whatever is not committed in the block is thrown away, as is whatever killed jobs have left in the folder."""
    existed = os.path.lexists(folder)
    try:
        _clear_abandoned(folder)
        with write_errors(folder), scratch_folder(folder, STAGE) as scratch, (scratch / _LOCK).open("wb", 0) as lock:
            if sys.platform != "win32":
                with suppress(OSError):  # where the disk has no locks, nothing is ever taken for abandoned
                    fcntl.flock(lock, fcntl.LOCK_EX)
            lock.write(b"held")
            delivery = Delivery(folder, scratch, job, source, inputs)
            delivery.new.mkdir()
            yield delivery
    finally:
        if not existed:
            with suppress(OSError):
                folder.rmdir()


def _clear_abandoned(folder: Path) -> None:
    """A job holds its lock file until it ends. The file is empty until it is held."""
    for lock in list(folder.glob(f".{STAGE}-*/{_LOCK}")):
        with suppress(OSError), ExitStack() as stack:
            if not lock.stat().st_size:
                continue
            if sys.platform != "win32":
                fcntl.flock(stack.enter_context(lock.open("r+b")), fcntl.LOCK_EX | fcntl.LOCK_NB)
            lock.unlink()  # Windows refuses this while the file is open
            remove_scratch(lock.parent)
