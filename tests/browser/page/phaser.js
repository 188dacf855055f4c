import { Game, WEBGL } from "/node_modules/phaser/dist/phaser.esm.js";
import { readCanvasPixels } from "./canvas.js";

function loadScene(stage, load) {
  return new Promise((resolve) => {
    new Game({
      type: WEBGL,
      width: stage.size,
      height: stage.size,
      backgroundColor: stage.color,
      banner: false,
      audio: { noAudio: true },
      scene: {
        preload() {
          load(this.load);
        },
        create() {
          resolve(this);
        },
      },
    });
  });
}

/** Plays each of `configs` on a sprite, and returns its images at the given milliseconds. */
function captureClips(scene, configs, { stage, times }) {
  scene.game.loop.stop();
  const images = {};
  for (const config of configs) {
    const { key } = config;
    const sprite = scene.add.sprite(stage.size / 2, stage.size / 2).play(config);
    let currentTime = 0;
    images[key] = times[key].map((time) => {
      for (; currentTime < time; currentTime += 1) sprite.anims.update(currentTime, 1);
      scene.game.step(currentTime, 0);
      return readCanvasPixels(scene.game.canvas);
    });
    sprite.destroy();
  }
  return images;
}

/** Plays the clips that Phaser builds from each page's tags. */
export async function playClips(request) {
  const load = (loader) => request.pages.forEach((page) => loader.aseprite(page.json, page.png, page.json));
  const scene = await loadScene(request.stage, load);
  const clips = request.pages.flatMap((page) => scene.anims.createFromAseprite(page.json));
  return captureClips(scene, clips.map(({ key }) => ({ key, repeat: -1 })), request);
}

/** Plays the clips as docs/sprites.md builds them, from all the pages and with their own repeat counts. */
export async function playAcrossPages(request) {
  const getStem = (page) => page.json.split("/").at(-1).replace(".json", "");
  const load = (loader) => request.pages.forEach((page) => loader.aseprite(getStem(page), page.png, page.json));
  const scene = await loadScene(request.stage, load);
  const clips = scene.anims.fromJSON(scene.cache.json.get(getStem(request.pages[0])));
  return captureClips(scene, clips.map(({ key }) => ({ key })), request);
}

/** The first frame's normal map, and the frame under a distant light from each of `lightDirections`: right and up. */
export async function captureLighting({ page, stage, lightDirections }) {
  const scene = await loadScene(stage, (loader) => {
    loader.aseprite("hero", [page.png, page.normals], page.json);
    loader.aseprite("normals", page.normals, page.json);
  });
  scene.game.loop.stop();
  const captureImage = () => {
    scene.game.step(0, 0);
    return readCanvasPixels(scene.game.canvas);
  };
  const center = stage.size / 2;
  const sprite = scene.add.sprite(center, center, "normals", "0");
  const normals = captureImage();
  sprite.setTexture("hero", "0").setLighting(true);
  const pointLight = scene.lights.enable().setAmbientColor(0).addLight(0, 0, 10_000, 0xffffff, 1, 100);
  const litImages = lightDirections.map(([right, up]) => {
    pointLight.setPosition(center + 1000 * right, center - 1000 * up);
    return captureImage();
  });
  return { normals, litImages };
}
