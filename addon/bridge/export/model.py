"""Has Blender's exporters write the skeleton, skin and materials, ready for takes to be added."""

import hashlib
import tempfile
from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from pathlib import Path, PurePath
from typing import Any

import addon_utils
import bpy

from ....runtime.errors import AimstrideError
from ...offline.export.engines import EngineRig, Take, scaled_joints, unused_name
from ...offline.writing.files import safe_stem
from ..painted_images import paint_packed
from ..quiet import quietly
from ..rig.rig import Rig
from .fbx_takes import add_takes
from .fbx_tree import Node, read_fbx, write_fbx
from .gltf_takes import Glb
from .parts import Part
from .scene import ExportScene, export_scene


def export_model(rig: Rig, target: EngineRig, parts: Sequence[Part]) -> "Model":
    """Its `save` adds takes. Its `digest` is the same whenever the same character is exported."""
    kind = _FbxModel if target.engine.suffix == ".fbx" else _GltfModel
    with tempfile.TemporaryDirectory(ignore_cleanup_errors=True) as folder, quietly():
        if not addon_utils.check(kind.exporter)[1]:
            addon_utils.enable(kind.exporter)
        path = Path(folder, f"model{target.engine.suffix}")
        with export_scene(rig, target, parts) as scene, paint_packed(), _packed_images_named():
            try:
                kind.export(path, target)
            except RuntimeError as error:
                cause = next((line for line in reversed(str(error).splitlines()) if "Error" in line), error)
                raise AimstrideError(
                    f"Blender's exporter failed ({cause}). Repair the meshes and materials, or export without meshes."
                ) from None
        return kind(path, target, scene, {part.name for part in parts if not part.shown})


class _FbxModel:
    exporter = "io_scene_fbx"

    @staticmethod
    def export(path: Path, target: EngineRig) -> None:
        operator: Any = bpy.ops.export_scene.fbx
        operator(
            filepath=str(path),
            object_types={"ARMATURE", "MESH", "EMPTY"},
            # The scene is already in the file's axes and unit, so these only label it.
            axis_up=target.engine.up,
            axis_forward="-Z" if target.engine.up == "Y" else "Y",
            use_space_transform=False,
            apply_unit_scale=False,
            apply_scale_options="FBX_SCALE_ALL",
            add_leaf_bones=False,
            use_mesh_modifiers=False,
            mesh_smooth_type="FACE",
            bake_anim=False,
            path_mode="COPY",
            embed_textures=True,
        )

    def __init__(self, path: Path, target: EngineRig, scene: ExportScene, hidden: set[str]) -> None:
        self._tree, self._version = read_fbx(path)
        self._bones = target.skeleton.names[1:]
        objects = self._tree.one(b"Objects")
        _remove_node(self._tree, next(each for each in objects.all(b"Model") if each.name == scene.armature).uid)
        for each in objects.children:
            if each.name in scene.names:
                each.rename(scene.names[each.name])
        for each in objects.all(b"Model"):
            if each.name in hidden:
                each.one(b"Properties70").add(b"P", "SSSSD", b"Visibility", b"Visibility", b"", b"A", 0.0)
        _remove_paths(self._tree)
        settings = self._tree.one(b"GlobalSettings")
        for each in settings.one(b"Properties70").children:
            if each.values[0].endswith(b"UnitScaleFactor"):
                each.values[4] = 100 / target.engine.units_per_metre
        self.digest = _digest(b"".join(sorted(_content(each) for each in (settings, *objects.children))))

    def save(self, path: Path, takes: Sequence[Take]) -> None:
        tree = self._tree.copy()
        write_fbx(path, tree, self._version, add_takes(tree, self._bones, takes))


class _GltfModel:
    exporter = "io_scene_gltf2"

    @staticmethod
    def export(path: Path, target: EngineRig) -> None:
        operator: Any = bpy.ops.export_scene.gltf
        operator(
            filepath=str(path), export_format="GLB", use_active_scene=True, export_yup=False, export_animations=False
        )

    def __init__(self, path: Path, target: EngineRig, scene: ExportScene, hidden: set[str]) -> None:
        glb = Glb(path.read_bytes())
        nodes = {node["name"]: index for index, node in enumerate(glb.document["nodes"])}
        self._bones = target.skeleton.names[1:]
        # Without a skin, importers take the bones for plain nodes.
        glb.document.setdefault("skins", [{"name": scene.armature, "joints": [nodes[name] for name in self._bones]}])
        for each in (item for section in ("nodes", "meshes", "skins") for item in glb.document.get(section, ())):
            each["name"] = scene.names.get(each["name"], each["name"])
        for node in (each for each in glb.document["nodes"] if each["name"] in hidden):
            glb.set_visible(node, False)
        for image in (each for each in glb.document.get("images", ()) if "name" in each):
            image["name"] = _file_name(image["name"])
        glb.document["scenes"][0]["name"] = "Scene"
        self._data = glb.to_bytes()
        self.digest = _digest(self._data)

    def save(self, path: Path, takes: Sequence[Take]) -> None:
        glb, scaled = Glb(self._data), scaled_joints(takes)
        for take in takes:
            glb.add_take(self._bones, take, scaled)
        path.write_bytes(glb.to_bytes())


Model = _FbxModel | _GltfModel


@contextmanager
def _packed_images_named() -> Iterator[None]:
    """In the block, each packed image has a path. The FBX exporter tells images apart by path alone."""
    unnamed = [image for image in bpy.data.images if image.packed_file and not (image.filepath_raw or image.library)]
    try:
        for image in unnamed:
            image.filepath_raw = safe_stem(image.name) + (".jpg" if image.file_format == "JPEG" else ".png")
        yield
    finally:
        for image in unnamed:
            image.filepath_raw = ""


def _remove_node(tree: Node, uid: int) -> None:
    """Remove the armature object's node, which engines would make a root bone. It has no transform."""
    objects, connections = tree.one(b"Objects"), tree.one(b"Connections")
    attributes = {each.uid for each in objects.all(b"NodeAttribute")}
    gone = {uid} | {each.values[1] for each in connections.children if each.values[2] == uid} & attributes
    objects.children = [each for each in objects.children if each.uid not in gone]
    connections.children = [each for each in connections.children if each.values[1] not in gone]
    for each in connections.children:
        each.values[2] = 0 if each.values[2] == uid else each.values[2]
    for pose in objects.all(b"Pose"):
        pose.children = [
            each for each in pose.children if each.tag != b"PoseNode" or each.one(b"Node").values[0] != uid
        ]
        pose.one(b"NbPoseNodes").values[0] = len(pose.all(b"PoseNode"))


def _remove_paths(tree: Node) -> None:
    """Replace the paths of the .blend and of each embedded picture with bare, distinct names."""
    for info in tree.one(b"FBXHeaderExtension").all(b"SceneInfo"):
        for each in info.one(b"Properties70").children:
            if each.values[0].endswith((b"File", b"FileName", b"Url")):
                each.values[4] = b""
    objects, taken = tree.one(b"Objects"), list[str]()
    users = [each.values[1:3] for each in tree.one(b"Connections").children]
    for video in objects.all(b"Video"):
        file = PurePath(_file_name(video.one(b"RelativeFilename").values[0].decode(errors="replace")))
        taken.append(unused_name(file.stem or "picture", taken))
        name = (taken[-1] + file.suffix).encode()
        video.rename(_file_name(video.name))
        for picture in (video, *(each for each in objects.all(b"Texture") if [video.uid, each.uid] in users)):
            for each in (*picture.children, *picture.one(b"Properties70").children):
                if each.tag in (b"FileName", b"Filename", b"RelativeFilename"):
                    each.values[0] = name
                elif each.tag == b"Media":
                    each.values[0] = video.values[1]
                elif each.tag == b"P" and each.values[0] in (b"Path", b"RelPath"):
                    each.values[4] = name


def _file_name(path: str) -> str:
    """The last part of a path of either system. Importers name pictures by it."""
    return path.replace("\\", "/").rpartition("/")[2]


def _content(node: Node) -> bytes:
    """A hash that leaves out what differs from run to run: object ids and their order."""
    found = hashlib.sha256(node.tag)
    for letter, value in zip(node.types, node.values, strict=True):
        if letter in "SR":
            found.update(value)
        elif letter != "L":
            found.update(value if letter.islower() else repr(value).encode())
    found.update(b"".join(sorted(_content(child) for child in node.children)))
    return found.digest()


def _digest(data: bytes) -> str:
    return hashlib.sha256(data).hexdigest()[:16]
