// A model with what the mannequin lacks: eight joints on every vertex, a rig in centimetres, and a clip with root motion.
import { writeFileSync } from "node:fs";
import path from "node:path";

const joints = [0, 1, 2, 3, 4, 5, 6, 7];
const rowCount = 12;
const getWeight = (joint, row) => (1 + ((joint + row) % 8)) / 36;

/** Returns the path of the .gltf file. */
export function writeRibbon(directory) {
  const gltf = { asset: { version: "2.0" }, buffers: [], bufferViews: [], accessors: [] };
  const addAccessor = (rows, Type = Float32Array) => {
    const bytes = Buffer.from(new Type(rows.flat()).buffer);
    const uri = `data:application/octet-stream;base64,${bytes.toString("base64")}`;
    const buffer = gltf.buffers.push({ uri, byteLength: bytes.length }) - 1;
    gltf.bufferViews.push({ buffer, byteLength: bytes.length });
    const type = rows[0].length ? `VEC${rows[0].length}` : "SCALAR";
    const componentType = Type === Float32Array ? 5126 : 5123;
    gltf.accessors.push({ bufferView: buffer, componentType, count: rows.length, type });
    return buffer;
  };
  const addVertexAttribute = (value, Type) => addAccessor(Array.from({ length: 2 * rowCount }, (_, vertex) => value(vertex)), Type);

  const attributes = {
    POSITION: addVertexAttribute((vertex) => [(vertex % 2) * 30, (vertex >> 1) * 15, 0]),
    NORMAL: addVertexAttribute(() => [0, 0, 1]),
  };
  [joints.slice(0, 4), joints.slice(4)].forEach((jointSet, set) => {
    attributes[`JOINTS_${set}`] = addVertexAttribute(() => jointSet, Uint16Array);
    attributes[`WEIGHTS_${set}`] = addVertexAttribute((vertex) => jointSet.map((joint) => getWeight(joint, vertex >> 1)));
  });
  const corners = Array.from({ length: rowCount - 1 }, (_, row) => [0, 1, 2, 2, 1, 3].map((corner) => 2 * row + corner));
  const targets = [{ POSITION: addVertexAttribute((vertex) => [0, 0, vertex]) }];
  gltf.meshes = [{ primitives: [{ attributes, targets, indices: addAccessor(corners.flat(), Uint16Array) }] }];
  gltf.nodes = [
    ...joints.map((joint) => ({ children: joint < 7 ? [joint + 1] : undefined })),
    { children: [0], scale: [0.01, 0.01, 0.01] },
    { mesh: 0, skin: 0 },
  ];
  gltf.skins = [{ joints }];
  gltf.scenes = [{ nodes: [8, 9] }];

  const input = addAccessor([0, 1]);
  const makeRotationKeys = (angle) => [[0, 0, 0, 1], [Math.sin(angle), 0, 0, Math.cos(angle)]];
  const makeClip = (name, tracks) => ({
    name,
    samplers: tracks.map(([, , keys]) => ({ input, output: addAccessor(keys) })),
    channels: tracks.map(([node, property], sampler) => ({ sampler, target: { node, path: property } })),
  });
  gltf.animations = [
    makeClip("curl", joints.map((joint) => [joint, "rotation", makeRotationKeys(0.1)])),
    makeClip("走", [[0, "translation", [[0, 0, 0], [0, 0, 2000]]], [9, "weights", [0, 1]]]),
  ];
  const file = path.join(directory, "丝带 #1.gltf");
  writeFileSync(file, JSON.stringify(gltf));
  return file;
}
