"""Chooses the takes that a source skeleton's standing pose is made from, where its rest pose does not stand.

Its clips must share one, or they would not blend. It comes from the skeleton's plain walks, so that other files can
come, go and change alone. Only a skeleton with no walk uses all of its takes.
"""

from collections.abc import Iterator, Mapping
from contextlib import suppress
from functools import cache
from pathlib import Path

from ....runtime.errors import AimstrideError
from ...bridge.actions.curves import rig_actions
from ...bridge.importing.clip_files import FileClips, read_clip_file
from ...bridge.rig.rig import Rig
from ...bridge.stored.imported_clips import RetargetOrigin, retarget_origin
from ...offline.bake.names import named_plain_walk
from ...offline.retarget.settings import skeleton_name
from ...offline.retarget.sources import SourceTakes
from ...offline.writing.files import digest_of, model_digest


class Postures:
    """Among the files just `read`, by stem, and those that the rig's clips were retargeted from before."""

    def __init__(self, rig: Rig, read: Mapping[str, tuple[Path, FileClips]]) -> None:
        origins = filter(None, map(retarget_origin, rig_actions(rig.object)))
        self._files = {each.stem: (each.path, each.skeleton) for each in origins if each.path.is_file()}
        self._files |= {stem: (path, skeleton_name(found.takes.skeleton)) for stem, (path, found) in read.items()}
        self._rig, self._digest, self._read = rig, cache(model_digest), dict(read.values())

    def is_current(self, origin: RetargetOrigin) -> bool:
        return not origin.posture or origin.posture in dict(self._choices(origin.skeleton))

    def takes_for(self, takes: SourceTakes) -> Iterator[tuple[str, list[SourceTakes]]]:
        """The choices, best first, each with a digest of its files."""
        for digest, paths in self._choices(skeleton_name(takes.skeleton)):
            for path in set(paths) - self._read.keys():
                with suppress(AimstrideError):  # an import of that file says why
                    self._read[path] = read_clip_file(self._rig, path)
            yield digest, [self._read[path].takes for path in paths if path in self._read]

    def _choices(self, skeleton: str) -> Iterator[tuple[str, list[Path]]]:
        paths = {stem: path for stem, (path, own) in sorted(self._files.items()) if own == skeleton}
        for chosen in ([path for stem, path in paths.items() if named_plain_walk(stem)], list(paths.values())):
            yield digest_of(list(map(self._digest, chosen))), chosen
