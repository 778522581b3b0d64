// Prints what the Khronos validator and three.js find in a .glb, as JSON in the shape of fbx_reader.py's.
import { readFileSync } from "node:fs";
import { createRequire } from "node:module";
import { join, resolve } from "node:path";
import { pathToFileURL } from "node:url";

const modules = resolve(process.env.AIMSTRIDE_NODE_MODULES);
const load = (path) => import(pathToFileURL(join(modules, path)));
const validator = createRequire(import.meta.url)(join(modules, "gltf-validator"));
const THREE = await load("three/build/three.module.js");
const { GLTFLoader } = await load("three/examples/jsm/loaders/GLTFLoader.js");

const bytes = new Uint8Array(readFileSync(process.argv[2]));
const report = await validator.validateBytes(bytes, { maxIssues: 0 });
// Node has no image decoder.
const loader = new GLTFLoader().register(() => ({ name: "no_textures", loadTexture: async () => new THREE.Texture() }));
const gltf = await loader.parseAsync(bytes.buffer, "");
const json = gltf.parser.json;
const objects = await gltf.parser.getDependencies("node");
const named = json.nodes.map((node, index) => [node.name, objects[index]]);
const nameOf = (object) => named.find(([, each]) => each === object)?.[0] ?? "";
const position = (object) => object.getWorldPosition(new THREE.Vector3()).toArray();

function points(object) {
  const meshes = object.isMesh ? [object] : object.children.filter((child) => child.isMesh);
  return meshes.flatMap((mesh) => {
    const count = mesh.geometry.attributes.position.count;
    const step = Math.max(1, Math.floor(count / 40));
    return Array.from({ length: Math.floor(count / step) }, (_, index) =>
      mesh.localToWorld(mesh.getVertexPosition(index * step, new THREE.Vector3())).toArray());
  });
}

function sample(clip, share) {
  const mixer = new THREE.AnimationMixer(gltf.scene);
  const action = mixer.clipAction(clip).setLoop(THREE.LoopOnce);
  action.clampWhenFinished = true;
  action.play();
  mixer.setTime(share * clip.duration);
  gltf.scene.updateMatrixWorld(true);
  const y = (object) => new THREE.Vector3().setFromMatrixColumn(object.matrixWorld, 1).toArray();
  const found = {
    nodes: Object.fromEntries(named.map(([name, object]) => [name, { position: position(object), y: y(object) }])),
    meshes: Object.fromEntries(
      named.filter((_, index) => "mesh" in json.nodes[index]).map(([name, object]) => [name, { ...points(object) }])),
  };
  mixer.stopAllAction();
  return found;
}

const nodes = Object.fromEntries(named.map(([name, object]) => [name, {
  parent: nameOf(object.parent), bone: Boolean(object.isBone), scale: object.scale.toArray(), position: position(object),
}]));
const takes = gltf.animations.map((clip, index) => ({
  name: clip.name,
  start: Math.max(...clip.tracks.map((track) => track.times[0])),
  end: clip.duration,
  key_counts: [...new Set(clip.tracks.map((track) => track.times.length))],
  curves: Object.fromEntries(Object.entries(json.animations[index].extras.curves).map(([name, values]) => [name, { values }])),
  extras: json.animations[index].extras,
  samples: JSON.parse(process.argv[3]).map((share) => sample(clip, share)),
}));
const problems = report.issues.messages.filter((issue) => issue.severity === 0);
console.log(JSON.stringify({ metres_per_unit: 1, up: "POSITIVE_Y", front: "POSITIVE_Z", problems, nodes, takes }));
