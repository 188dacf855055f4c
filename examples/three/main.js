// A group of characters for each bake, which cross-fade from clip to clip. For other files than the mannequin's, open
// the page as index.html?bake=baked/hero.bones.json&bake=baked/hero.vat.json.
import * as THREE from "three";
import { OrbitControls } from "three/addons/controls/OrbitControls.js";
import { BakedCrowd, loadBake } from "./baked.js";

const side = 3;
const secondsPerClip = 4;

/** A square of members round `x`, scaled to be about 1.8 m in size. */
function makeGroup(bake, x) {
  const crowd = new BakedCrowd(bake, side * side);
  const rest = new THREE.Box3();
  for (const mesh of bake.meshes) rest.expandByObject(mesh);
  const scale = 1.8 / Math.max(...rest.getSize(new THREE.Vector3()));
  const { clips } = bake.sidecar;
  const lift = Math.max(-clips[0].bounds[0][1], 0) * scale;
  for (let member = 0; member < side * side; member++) {
    const [column, row] = [member % side, Math.floor(member / side)].map((index) => index - (side - 1) / 2);
    const matrix = new THREE.Matrix4().makeScale(scale, scale, scale);
    crowd.place(member, matrix.setPosition(x + column * 1.5 + row * 0.3, lift, row * 2));
    crowd.play(member, clips[member % clips.length].name, { seconds: member * 0.37 });
  }
  return { crowd, clips };
}

function makeScene() {
  const scene = new THREE.Scene();
  scene.background = new THREE.Color(0xcfdde8);
  scene.fog = new THREE.Fog(scene.background, 14, 40);
  const sun = new THREE.DirectionalLight(0xfff2e0, 2.4);
  sun.position.set(-5, 9, 6);
  sun.castShadow = true;
  sun.shadow.mapSize.set(2048, 2048);
  sun.shadow.normalBias = 0.03;
  Object.assign(sun.shadow.camera, { left: -8, right: 8, top: 8, bottom: -8 });
  const ground = new THREE.Mesh(
    new THREE.CircleGeometry(60).rotateX(-Math.PI / 2),
    new THREE.MeshStandardMaterial({ color: 0xb4bcae }),
  );
  ground.receiveShadow = true;
  return scene.add(sun, ground, new THREE.HemisphereLight(0xdfeaff, 0x8a8070, 1.3));
}

const requestedUrls = new URLSearchParams(location.search).getAll("bake");
const urls = requestedUrls.length > 0 ? requestedUrls : ["baked/mannequin.bones.json", "baked/mannequin.vat.json"];
const caption = document.querySelector("p");
const bakes = await Promise.all(urls.map(loadBake)).catch((error) => {
  caption.textContent = `Bake first, as docs/baking.md says: ${error.message}`;
  throw error;
});
const groups = bakes.map((bake, index) => makeGroup(bake, (index - (bakes.length - 1) / 2) * 5.4));
const scene = makeScene().add(...groups.map(({ crowd }) => crowd));

const renderer = new THREE.WebGLRenderer({ antialias: true });
renderer.shadowMap.enabled = true;
renderer.setPixelRatio(devicePixelRatio);
document.body.append(renderer.domElement);
const camera = new THREE.PerspectiveCamera(28);
camera.position.set(0, 4.5, 12.5);
const controls = new OrbitControls(camera, renderer.domElement);
controls.target.set(0, 0.7, 0);
controls.update();

function fitWindow() {
  renderer.setSize(innerWidth, innerHeight);
  camera.aspect = innerWidth / innerHeight;
  camera.updateProjectionMatrix();
}
addEventListener("resize", fitWindow);
fitWindow();

// Members take turns to move on to their next clip.
const timer = new THREE.Timer();
let switchCount = 0;
renderer.setAnimationLoop(() => {
  const step = timer.update().getDelta();
  for (; switchCount < Math.floor((timer.getElapsed() / secondsPerClip) * side * side); switchCount++) {
    const member = switchCount % (side * side);
    const round = Math.floor(switchCount / (side * side)) + 1;
    for (const { crowd, clips } of groups) {
      crowd.play(member, clips[(member + round) % clips.length].name, { fade: 0.4 });
    }
  }
  for (const { crowd } of groups) crowd.update(step);
  renderer.render(scene, camera);
});
caption.textContent = urls.join("  |  ");
