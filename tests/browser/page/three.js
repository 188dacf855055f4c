// Plays bakes with the example's own code, and reports what the GPU made of them.
import * as THREE from "three";
import { BakedCrowd, loadBake } from "/example/baked.js";
import { readCanvasPixels } from "./canvas.js";

const width = 256;

/** Draws each vertex of one of the crowd's meshes as a pixel that holds its position. */
function createVertexReader(mesh) {
  const { count } = mesh.geometry.getAttribute("position");
  const target = new THREE.WebGLRenderTarget(width, Math.ceil(count / width), { type: THREE.FloatType });
  const material = new THREE.MeshStandardMaterial();
  material.customProgramCacheKey = () => `pixels ${count}`;
  material.onBeforeCompile = (shader) => {
    mesh.material.onBeforeCompile(shader);
    shader.vertexShader = `flat out vec3 result;\n${shader.vertexShader}`.replace(
      /}\s*$/,
      `result = transformed;
      vec2 pixel = vec2(gl_VertexID % ${width}, gl_VertexID / ${width}) + 0.5;
      gl_Position = vec4(pixel / vec2(${width}, ${target.height}) * 2.0 - 1.0, 0, 1);
      gl_PointSize = 1.0; }`,
    );
    shader.fragmentShader = "flat in vec3 result; void main() { gl_FragColor = vec4(result, 1); }";
  };
  const points = new THREE.Points(mesh.geometry.clone().setIndex(null), material);
  points.geometry.attributes = mesh.geometry.attributes;
  points.frustumCulled = false;
  return (renderer) => {
    const pixels = new Float32Array(width * target.height * 4);
    renderer.setRenderTarget(target);
    renderer.render(points, new THREE.OrthographicCamera());
    renderer.readRenderTargetPixels(target, 0, 0, width, target.height, pixels);
    return Array.from({ length: count }, (_, vertex) => [...pixels.subarray(4 * vertex, 4 * vertex + 3)]);
  };
}

/** For each sample, the vertices of a bake of one mesh. One with `from` is `fade` of the way over from that. */
export async function captureVertices({ url, samples }) {
  const renderer = new THREE.WebGLRenderer();
  const crowd = new BakedCrowd(await loadBake(url), 1);
  const readVertices = createVertexReader(crowd.children[0]);
  return samples.map(({ clip, seconds, from, fade = 0 }) => {
    if (from) crowd.play(0, from.clip, { seconds: from.seconds - fade });
    crowd.play(0, clip, { seconds: seconds - fade, fade: from ? 1 : 0 });
    crowd.update(fade);
    return readVertices(renderer);
  });
}

/** Looks straight down along the light, and counts the pixels that show the character or its shadow, and both. */
export async function measureShadowOverlap({ url, clip, seconds }) {
  const sideLength = 128;
  const renderer = new THREE.WebGLRenderer();
  renderer.setSize(sideLength, sideLength);
  renderer.shadowMap.enabled = true;
  const crowd = new BakedCrowd(await loadBake(url), 1);
  crowd.play(0, clip, { seconds });
  crowd.update(0);

  const camera = new THREE.OrthographicCamera(-1, 1, 1, -1, 0, 10).translateY(5).rotateX(-Math.PI / 2);
  const sun = new THREE.DirectionalLight();
  sun.position.copy(camera.position);
  sun.castShadow = true;
  Object.assign(sun.shadow.camera, { left: -1, right: 1, top: 1, bottom: -1 });
  const floor = new THREE.PlaneGeometry(4, 4).rotateX(-Math.PI / 2).translate(0, -1, 0);
  const ground = new THREE.Mesh(floor, new THREE.MeshLambertMaterial({ color: "white" }));
  ground.receiveShadow = true;
  const scene = new THREE.Scene().add(crowd, sun, ground);

  const findDarkPixels = (threshold) => {
    renderer.render(scene, camera);
    return readCanvasPixels(renderer.domElement).filter((_, index) => index % 4 === 0).map((red) => red < threshold);
  };
  for (const { material } of crowd.children) material.colorWrite = material.depthWrite = false;
  const shadow = findDarkPixels(110);
  renderer.shadowMap.enabled = false;
  ground.visible = false;
  scene.background = new THREE.Color("white");
  for (const { material } of crowd.children) material.colorWrite = true;
  const body = findDarkPixels(250);
  const countPixels = (predicate) => body.filter((_, index) => predicate(body[index], shadow[index])).length;
  return { unionCount: countPixels((a, b) => a || b), intersectionCount: countPixels((a, b) => a && b) };
}
