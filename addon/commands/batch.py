"""Runs a command over its input files."""

import signal
import threading
import time
from argparse import Namespace
from collections.abc import Iterator
from concurrent.futures import ThreadPoolExecutor, as_completed
from contextlib import contextmanager
from pathlib import Path
from queue import SimpleQueue

from ...runtime.errors import AimstrideError
from ...runtime.formats.sidecar import SUFFIX
from ..offline.writing.files import file_digest
from ..services.outcome import Outcome
from ..services.output.delivery import staging
from ..services.output.receipts import Receipt, relative_place
from .command import Command
from .inputs import Input, find_inputs, job_name, shard
from .printing import show
from .staleness import earlier_outcome, request_digest
from .worker_process import WorkerProcess

_MOST_NAMED = 8  # output files
_DELIVERING = threading.Lock()  # exports share their engine's script, and Windows cannot move a file that is open


def run_batch(command: Command, argv: list[str], args: Namespace) -> dict[str, Outcome]:
    """Each file's outcome, by its path, in the order of the inputs."""
    everything = find_inputs(args.files, args.out)
    sources = shard(everything, *args.shard)
    inputs = [each.path for each in everything]
    workers = [WorkerProcess(argv, args, inputs) for _ in sources[: args.jobs]]
    idle: SimpleQueue[WorkerProcess] = SimpleQueue()
    for worker in workers:
        idle.put(worker)

    def attend(source: Input) -> tuple[Outcome, bool]:
        worker = idle.get()
        try:
            return _attend(source, worker, args, inputs, command.resumable)
        except AimstrideError as error:
            return Outcome(failures=[str(error)]), False
        finally:
            idle.put(worker)

    tally = _Tally(len(sources))
    with _terminable(), ThreadPoolExecutor(max(1, len(workers))) as pool:
        pending = {pool.submit(attend, source): source for source in sources}
        try:
            for future in as_completed(pending):
                tally.add(pending[future], *future.result())
        finally:
            pool.shutdown(wait=False, cancel_futures=True)
            for worker in workers:
                worker.kill()
    for worker in workers:
        worker.stop()
    tally.summarise(args.out)
    return {str(source.path): future.result()[0] for future, source in pending.items()}


def _attend(
    source: Input, worker: WorkerProcess, args: Namespace, inputs: list[Path], resumable: bool
) -> tuple[Outcome, bool]:
    """The outcome, and whether it is an earlier run's.

    The worker only writes the files. They are delivered here, on a thread that Ctrl+C does not reach.
    """
    job = job_name(source, args)
    request = request_digest(source, args) if resumable else ""
    if resumable and not args.force and (earlier := earlier_outcome(args.out, job, request)) is not None:
        return earlier, True
    sidecar = source.stem + SUFFIX
    while True:
        with staging(args.out, job, source.path) as delivery:
            found = file_digest(args.out / sidecar)
            reply = worker.work_on(source, delivery.scratch)
            outcome, read = Outcome(**reply["outcome"]), reply["read"]
            if read is None or not (names := delivery.shown_names()):
                return outcome, False
            delivery.inputs, delivery.continued = [*inputs, *map(Path, read)], reply["continued"]
            watched = {relative_place(Path(name), args.out): state for name, state in read.items()}
            said = {"warnings": list(outcome.warnings), "data": outcome.data}
            run = Receipt({}, "" if outcome.failures else request, watched, said) if resumable else None
            with _DELIVERING:
                # If another run has written the sidecar meanwhile, the work is redone, so as not to undo that run's.
                if sidecar not in names or file_digest(args.out / sidecar) == found:
                    outcome.warnings += delivery.commit(run)
                    break
    written = ", ".join(str(args.out / name) for name in names)
    outcome.notes.append(f"Wrote {written if len(names) <= _MOST_NAMED else f'{len(names)} files to {args.out}'}")
    return outcome, False


@contextmanager
def _terminable() -> Iterator[None]:
    """A farm cancels a job with SIGTERM, which would otherwise leave its workers running."""
    if threading.current_thread() is not threading.main_thread():
        yield
        return
    before = signal.signal(signal.SIGTERM, signal.default_int_handler)
    try:
        yield
    finally:
        signal.signal(signal.SIGTERM, signal.SIG_DFL if before is None else before)


class _Tally:
    def __init__(self, total: int) -> None:
        self._total = total
        self._started = time.monotonic()
        self._worked = self._skipped = 0
        self._failed: list[str] = []

    def add(self, source: Input, outcome: Outcome, skipped: bool) -> None:
        self._skipped += skipped
        self._worked += not skipped
        if outcome.failures:
            self._failed.append(source.path.name)
        seen = self._worked + self._skipped
        place = f"[{seen}/{self._total}] " if self._total > 1 else ""
        if skipped:
            show(Outcome("up to date (--force redoes it)", warnings=outcome.warnings), source.path, place)
            return
        show(outcome, source.path, place)
        if seen < self._total:
            left = (time.monotonic() - self._started) / self._worked * (self._total - seen)
            print(f"  about {_duration(left)} left", flush=True)

    def summarise(self, out: Path) -> None:
        if self._total == 1:
            return
        failed = f"{len(self._failed)} failed" + (f" ({', '.join(self._failed)})" if self._failed else "")
        took = _duration(time.monotonic() - self._started)
        done = self._worked - len(self._failed)
        print(f"{self._total} files in {took}: {done} done, {self._skipped} up to date, {failed}. See {out}")


def _duration(seconds: float) -> str:
    return f"{seconds:.0f} s" if seconds < 120 else f"{seconds / 60:.0f} min"
