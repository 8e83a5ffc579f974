// Answers a request on each line of standard input with what three.js makes of a glTF file, as the records of
// records.py: a line with their length, then the records.

import { readFileSync } from "node:fs";
import { createRequire } from "node:module";
import { createInterface } from "node:readline";
import { pathToFileURL } from "node:url";
import { runInThisContext } from "node:vm";
import validator from "gltf-validator";
import { Matrix4, PropertyBinding, SkinnedMesh, Texture } from "three";
import { MeshoptDecoder } from "three/addons/libs/meshopt_decoder.module.js";
import { DRACOLoader } from "three/addons/loaders/DRACOLoader.js";
import { GLTFLoader } from "three/addons/loaders/GLTFLoader.js";

// In seconds. Keys are single floats, so the time of a frame may fall just short of its step key.
const SAME_TIME = 1e-4;

// Nothing but files and data URIs is ever read.
function contents(url) {
  if (url.startsWith("data:")) return Buffer.from(url.slice(url.indexOf(",") + 1), "base64");
  return readFileSync(new URL(url));
}

// The parts of a browser that the loaders use.
globalThis.self = globalThis;
globalThis.ProgressEvent = class {};
globalThis.fetch = async (request) => new Response(contents(request.url));
console.log = console.info = console.error;
// It would scale the first four weights to 1, even where JOINTS_1 holds more.
SkinnedMesh.prototype.normalizeSkinWeights = () => {};

const draco = new DRACOLoader().setWorkerLimit(1);
const scripts = new Map();
URL.createObjectURL = (blob) => (scripts.set("worker", blob), "worker");
globalThis.Worker = class {
  constructor(url) {
    const self = Object.assign(Object.create(globalThis), { postMessage: (data) => this.onmessage({ data }) });
    this.started = scripts
      .get(url)
      .text()
      .then((text) => runInThisContext(`(self, require, __dirname) => { let onmessage; ${text}; return onmessage; }`))
      .then((start) => start(self, createRequire(import.meta.url), "."));
  }
  postMessage(data) {
    this.started.then((receive) => receive({ data }));
  }
};

const loader = new GLTFLoader().setDRACOLoader(draco).setKTX2Loader({}).setMeshoptDecoder(MeshoptDecoder);
loader.register((parser) => {
  parser.loadTextureImage = async () => new Texture();
  return { name: "no images" };
});

let out, file;
const record = (key, kind, count, bytes) => out.push(Buffer.from(`${key} ${kind} ${count}\n`), bytes);
const text = (key, value) => record(key, "s", Buffer.byteLength(value), Buffer.from(value));
const numbers = (key, values) => record(key, "n", values.length, Buffer.from(Float64Array.from(values).buffer));

function flat(attribute, width) {
  const values = new Float64Array(attribute.count * width);
  return values.map((_, index) => attribute.getComponent(Math.floor(index / width), index % width));
}

// three.js skips KHR_animation_pointer, by which a pointer to a transform or to weights is as a plain target.
function plainChannels(channel, nodes) {
  const pointer = channel.target.extensions?.KHR_animation_pointer?.pointer;
  const [, kind, number, path] = /^\/(nodes|meshes)\/(\d+)\/(translation|rotation|scale|weights)$/.exec(pointer) ?? [];
  if (!path) return [channel];
  // A mesh's weights are the default of its nodes.
  const follows = (node) => nodes[node].mesh === Number(number) && !nodes[node].weights;
  const moved = kind === "nodes" ? [Number(number)] : [...nodes.keys()].filter(follows);
  return moved.map((node) => ({ ...channel, target: { node, path } }));
}

loader.register(({ json }) => ({
  name: "pointers",
  beforeRoot() {
    for (const own of json.animations ?? []) own.channels = own.channels.flatMap((it) => plainChannels(it, json.nodes));
  },
}));

async function open(path) {
  const bytes = readFileSync(path);
  const url = pathToFileURL(path);
  const buffer = bytes.buffer.slice(bytes.byteOffset, bytes.byteOffset + bytes.length);
  file = await loader.parseAsync(buffer, new URL(".", url).href);
  if (!file.scene) throw new Error("it has no scene");
  const externalResourceFunction = async (uri) => new Uint8Array(contents(new URL(uri, url).href));
  const report = await validator.validateBytes(new Uint8Array(bytes), { externalResourceFunction, maxIssues: 100 });
  // A missing or odd image does no harm to the geometry.
  const flaw = report.issues.messages.find((own) => own.severity === 0 && !own.pointer?.startsWith("/images"));
  if (flaw) text("flaw", `${flaw.pointer ?? ""} ${flaw.message}`);
  file.animations.forEach((clip, number) => {
    text("animation", clip.name);
    for (const track of clip.tracks) numbers("span*", [track.times[0], track.times.at(-1)]);
    for (const { target } of file.parser.json.animations[number].channels) {
      if (target.node !== undefined) text("target*", `${target.node} ${target.path === "weights"}`);
    }
  });
}

function morphed(mesh, name) {
  const { attributes, morphAttributes } = mesh.geometry;
  const values = flat(attributes[name], 3);
  (morphAttributes[name] ?? []).forEach((target, number) => {
    const weight = mesh.morphTargetInfluences[number];
    if (weight) flat(target, 3).forEach((offset, index) => (values[index] += weight * offset));
  });
  return values;
}

// With one matrix for each vertex, where three.js has room for only four joints.
function skin(mesh) {
  const { attributes } = mesh.geometry;
  const { bones, boneInverses } = mesh.skeleton;
  const joints = bones.map((bone, number) => bone.matrixWorld.clone().multiply(boneInverses[number]).elements);
  const sets = [[attributes.skinIndex, attributes.skinWeight]];
  for (let set = 1; attributes[`joints_${set}`]; set++) {
    sets.push([attributes[`joints_${set}`], attributes[`weights_${set}`]]);
  }
  const sums = new Float64Array(attributes.position.count * 16);
  for (const [indices, weights] of sets.map((set) => set.map((attribute) => flat(attribute, 4)))) {
    weights.forEach((weight, index) => {
      if (weight) joints[indices[index]].forEach((value, lane) => (sums[(index >> 2) * 16 + lane] += weight * value));
    });
  }
  numbers("skin", sums);
}

function uvs(mesh) {
  const { map } = mesh.material;
  const others = Object.values(mesh.material).filter((value) => value?.isTexture);
  const isPlain = (own) => !own.channel && !own.rotation && !own.offset.length() && own.repeat.x * own.repeat.y === 1;
  // Without a base colour texture, no texture has the last word.
  if (!map && !others.every(isPlain)) return;
  const set = mesh.geometry.attributes[map?.channel ? `uv${map.channel}` : "uv"];
  if (set) numbers("uvs", flat(set, 2));
  if (map) numbers("uv_transform", [...map.repeat, map.rotation, ...map.offset]);
}

function write(mesh) {
  const { attributes, morphAttributes, index } = mesh.geometry;
  const { associations, json } = file.parser;
  if (!attributes.position) return;
  let node = mesh;
  while (node.parent && associations.get(node)?.nodes === undefined) node = node.parent;
  // As vatkit's warnings call a node without a name.
  text("mesh", node.userData.name ?? `node${associations.get(node)?.nodes}`);
  numbers("points", morphed(mesh, "position"));
  if (index) numbers("corners", index.array);
  numbers("are_particles", [mesh.isPoints ? 1 : 0]);
  const isBase = !mesh.morphTargetInfluences?.some(Boolean);
  if (attributes.normal && (isBase || morphAttributes.normal)) numbers("normals", morphed(mesh, "normal"));
  if (mesh.isMesh && mesh.material.flatShading) text("is_flat", "");
  if (attributes.color) numbers("colours", flat(attributes.color, 3));
  uvs(mesh);
  const material = associations.get(mesh.material)?.materials;
  if (material !== undefined) text("material", json.materials[material].name || `\u0001${material}`);
  if (mesh.isSkinnedMesh && mesh.skeleton) skin(mesh);
  if (mesh.instanceColor) numbers("tints", flat(mesh.instanceColor, 3));
  for (let number = 0; number < (mesh.isInstancedMesh ? mesh.count : 1); number++) {
    const own = new Matrix4();
    if (mesh.isInstancedMesh) mesh.getMatrixAt(number, own);
    numbers("matrix*", own.premultiply(mesh.matrixWorld).elements);
  }
}

function pose(time, playing) {
  for (const track of playing.flatMap((number) => file.animations[number].tracks)) {
    const key = track.times.find((own) => Math.abs(own - time) < SAME_TIME);
    PropertyBinding.create(file.scene, track.name).setValue(track.createInterpolant().evaluate(key ?? time), 0);
  }
  file.scene.updateMatrixWorld(true);
  file.scene.traverseVisible((object) => (object.isMesh || object.isPoints) && write(object));
}

process.stdout.write("ready\n");
for await (const line of createInterface({ input: process.stdin })) {
  const { path, time, playing } = JSON.parse(line);
  out = [];
  try {
    await (path ? open(path) : pose(time, playing));
  } catch (error) {
    out = [];
    text("error", String(error?.message ?? error?.error ?? error));
  }
  const answer = Buffer.concat(out);
  process.stdout.write(Buffer.concat([Buffer.from(`${answer.length}\n`), answer]));
}
