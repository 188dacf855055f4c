import { AnimatedSprite, Application, Assets } from "/node_modules/pixi.js/dist/pixi.mjs";
import { readCanvasPixels } from "./canvas.js";

/** Plays each of `clips`, which maps names to timed textures, and returns its images at the given milliseconds. */
async function captureClips(clips, { stage, times }) {
  const app = new Application();
  await app.init({ width: stage.size, height: stage.size, background: stage.color, autoStart: false });
  const images = {};
  for (const [clip, frames] of clips) {
    const sprite = new AnimatedSprite({ textures: frames, autoUpdate: false, updateAnchor: true });
    sprite.position.set(stage.size / 2);
    app.stage.addChild(sprite).play();
    let currentTime = 0;
    images[clip] = times[clip].map((time) => {
      for (; currentTime < time; currentTime += 1) sprite.update({ deltaTime: 60 / 1000 });
      app.render();
      return readCanvasPixels(app.canvas);
    });
    sprite.destroy();
  }
  return images;
}

/** Plays the clips that PixiJS builds from each page. */
export async function playClips(request) {
  const firstSheet = await Assets.load(request.pages[0].json);
  const clips = new Map();
  for (const sheet of [firstSheet, ...firstSheet.linkedSheets]) {
    for (const [clip, keys] of Object.entries(sheet.data.animations)) {
      const getDuration = (index) => sheet.data.frames[keys[index]].duration;
      clips.set(clip, sheet.animations[clip].map((texture, index) => ({ texture, time: getDuration(index) })));
    }
  }
  return captureClips(clips, request);
}

/** Plays the clips as docs/sprites.md builds them, from all the pages. */
export async function playAcrossPages(request) {
  const sheet = await Assets.load(request.pages[0].json);
  const textures = Object.assign({}, ...[sheet, ...sheet.linkedSheets].map((page) => page.textures));
  const getFrames = (clip) => clip.frames.map(({ frame, duration }) => ({ texture: textures[frame], time: duration }));
  return captureClips(new Map(sheet.data.anims.map((clip) => [clip.key, getFrames(clip)])), request);
}
