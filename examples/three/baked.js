// Plays the files of `kineo bake bones` and `kineo bake vat` on instanced meshes. Copy this file into your project.
import * as THREE from "three";
import { EXRLoader } from "three/addons/loaders/EXRLoader.js";
import { GLTFLoader } from "three/addons/loaders/GLTFLoader.js";

/** How to play a bake: the UV sets that make up each of its vertex attributes, and GLSL that poses `rest`. */
function getDecoderSetup({ kind, influences, morph_uv_set: morphSet }) {
  if (kind === "vat") {
    return {
      attributes: { bakedAddress: [1] },
      play: "return kineo_play_vat(offsets, normals, playhead, bakedAddress, rest);",
    };
  }
  const hasExtraInfluences = influences > 4;
  return {
    attributes: {
      bakedInfluences: [1, 2],
      ...(hasExtraInfluences && { bakedExtraInfluences: [3, 4] }),
      ...(morphSet && { bakedMorphRange: [morphSet] }),
    },
    play: `${morphSet ? "rest = kineo_play_morphs(bones, morphs, playhead, bakedMorphRange, rest);" : ""}
      return kineo_play_bones(bones, playhead, bakedInfluences, ${hasExtraInfluences ? "bakedExtraInfluences" : "vec4(0)"}, rest);`,
  };
}

/** Loads a sidecar and the files that it names. */
export async function loadBake(url) {
  const resolveUrl = (name) => new URL(encodeURIComponent(name), new URL(url, location.href)).href;
  const sidecar = await new THREE.FileLoader().setResponseType("json").loadAsync(url);
  const loadTexture = async ([role, name]) => {
    // The loader would round offsets and matrices to half floats.
    const type = role === "normals" ? THREE.HalfFloatType : THREE.FloatType;
    const texture = await new EXRLoader().setDataType(type).loadAsync(resolveUrl(name));
    texture.minFilter = texture.magFilter = THREE.NearestFilter;
    return [role, { value: texture }];
  };
  const [gltf, decoder, ...textures] = await Promise.all([
    new GLTFLoader().loadAsync(resolveUrl(sidecar.mesh)),
    new THREE.FileLoader().loadAsync(resolveUrl(sidecar.decoders.glsl)),
    ...Object.entries(sidecar.textures).map(loadTexture),
  ]);

  const meshes = gltf.scene.getObjectsByProperty("isMesh", true);
  for (const { geometry } of meshes) {
    for (const [name, sets] of Object.entries(getDecoderSetup(sidecar).attributes)) {
      geometry.setAttribute(name, joinUvSets(geometry, sets));
    }
  }
  return { sidecar, meshes, decoder, uniforms: Object.fromEntries(textures) };
}

/** One attribute of the UV sets side by side. */
function joinUvSets(geometry, sets) {
  const { count } = geometry.getAttribute("position");
  const joined = new THREE.BufferAttribute(new Float32Array(count * sets.length * 2), sets.length * 2);
  sets.forEach((set, slot) => {
    const uvs = geometry.getAttribute(set <= 3 ? `uv${set}` : `texcoord_${set}`);
    for (let vertex = 0; vertex < count; vertex++) {
      joined.setComponent(vertex, 2 * slot, uvs.getX(vertex)).setComponent(vertex, 2 * slot + 1, uvs.getY(vertex));
    }
  });
  return joined;
}

/** Makes one of three.js's materials take its vertices from the bake. */
function animateMaterial(material, { sidecar, decoder, uniforms }) {
  const { attributes, play } = getDecoderSetup(sidecar);
  const declarations = Object.entries(attributes).map(([name, sets]) => `attribute vec${2 * sets.length} ${name};`);
  const main = `
    #define KINEO_ROWS_FROM_BOTTOM
    ${decoder}
    uniform sampler2D ${Object.keys(uniforms).join(", ")};
    ${declarations.join("\n")}
    attribute vec4 bakedPlaying, bakedLeaving;
    attribute float bakedFade;

    KineoBakedVertex play(vec4 playhead) {
      KineoBakedVertex rest = KineoBakedVertex(position, normal, vec3(0));
      #ifdef USE_TANGENT
        rest.tangent = tangent.xyz;
      #endif
      ${play}
    }

    void main() {
      KineoBakedVertex baked = play(bakedPlaying);
      if (bakedFade < 1.0) baked = kineo_cross_fade(play(bakedLeaving), baked, bakedFade);`;
  material.onBeforeCompile = (shader) => {
    Object.assign(shader.uniforms, uniforms);
    shader.vertexShader = shader.vertexShader
      .replace("void main() {", main)
      .replace("#include <beginnormal_vertex>", "vec3 objectNormal = baked.normal, objectTangent = baked.tangent;")
      .replace("#include <begin_vertex>", "#include <begin_vertex>\ntransformed = baked.position;");
  };
  material.customProgramCacheKey = () => play;
  return material;
}

/** What the decoders take for a clip that has played for `seconds`. Time is wrapped here, in double precision. */
function playhead({ clip, seconds }) {
  const cycles = clip.duration > 0 ? seconds / clip.duration : 0;
  const phase = {
    once: THREE.MathUtils.clamp(cycles, 0, 1),
    loop: THREE.MathUtils.euclideanModulo(cycles, 1),
    ping_pong: THREE.MathUtils.pingpong(cycles),
  }[clip.wrap];
  return [clip.first_frame, clip.frame_count, clip.steps, phase];
}

/** Copies of a bake, each with its own transform, clip and time. They cast and receive shadows. */
export class BakedCrowd extends THREE.Group {
  #clips;
  #members;
  #attributes;
  #matrices;
  #bounds = new THREE.Box3();

  constructor(bake, count) {
    super();
    this.#clips = bake.sidecar.clips;
    for (const { bounds } of this.#clips) this.#bounds.union(new THREE.Box3().setFromArray(bounds.flat()));
    this.#members = new Array(count);
    const createAttribute = (size) => new THREE.InstancedBufferAttribute(new Float32Array(count * size), size);
    this.#attributes = { bakedPlaying: createAttribute(4), bakedLeaving: createAttribute(4), bakedFade: createAttribute(1) };
    this.#matrices = createAttribute(16);
    for (const source of bake.meshes) this.add(this.#createInstances(source, bake, count));
    for (let member = 0; member < count; member++) {
      this.place(member, new THREE.Matrix4());
      this.play(member, this.#clips[0].name);
    }
    this.update(0);
  }

  #createInstances(source, bake, count) {
    const geometry = new THREE.BufferGeometry().setIndex(source.geometry.index);
    Object.assign(geometry.attributes, source.geometry.attributes, this.#attributes);
    // Culling needs the bounds of the clips, not those of the mesh at rest.
    geometry.boundingBox = this.#bounds;
    geometry.boundingSphere = this.#bounds.getBoundingSphere(new THREE.Sphere());

    const mesh = new THREE.InstancedMesh(geometry, animateMaterial(source.material.clone(), bake), count);
    mesh.name = source.name;
    mesh.instanceMatrix = this.#matrices;
    mesh.customDepthMaterial = animateMaterial(new THREE.MeshDepthMaterial(), bake);
    mesh.customDistanceMaterial = animateMaterial(new THREE.MeshDistanceMaterial(), bake);
    mesh.castShadow = mesh.receiveShadow = true;
    return mesh;
  }

  place(member, matrix) {
    matrix.toArray(this.#matrices.array, member * 16);
    this.#matrices.needsUpdate = true;
    for (const mesh of this.children) mesh.boundingSphere = null;
  }

  /** Starts a clip at `seconds`, and fades to it over `fade` seconds. */
  play(member, name, { seconds = 0, fade = 0 } = {}) {
    const clip = this.#clips.find((candidate) => candidate.name === name);
    if (!clip) throw new Error(`there is no clip "${name}"`);
    const playing = { clip, seconds };
    this.#members[member] = { playing, leaving: this.#members[member]?.playing ?? { ...playing }, fade, faded: 0 };
  }

  /** Call once a frame, with the seconds since the last. */
  update(step) {
    const { bakedPlaying, bakedLeaving, bakedFade } = this.#attributes;
    this.#members.forEach((state, member) => {
      state.playing.seconds += step;
      state.leaving.seconds += step;
      state.faded += step;
      bakedPlaying.set(playhead(state.playing), member * 4);
      bakedLeaving.set(playhead(state.leaving), member * 4);
      bakedFade.setX(member, state.faded < state.fade ? state.faded / state.fade : 1);
    });
    bakedPlaying.needsUpdate = bakedLeaving.needsUpdate = bakedFade.needsUpdate = true;
  }
}
