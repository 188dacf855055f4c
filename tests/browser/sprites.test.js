// PixiJS and Phaser play what `kineo bake sprites` makes of KINEO_MANNEQUIN.
import assert from "node:assert/strict";
import { readFileSync } from "node:fs";
import path from "node:path";
import { after, before, describe, it } from "node:test";
import { PNG } from "pngjs";
import { runKineo, startTestSite } from "./site.js";

const stage = { size: 96, color: 0x203040 };

/** Bakes two clips from two sides, and returns the page's addresses and the sidecar. */
function bakeSprites(directory, name, options) {
  const output = path.join(directory, name);
  const bakeOptions = ["--clip", "walk", "--clip", "run", "--directions", "2", "--size", "40x48", "--fps", "5"];
  runKineo("bake", "sprites", process.env.KINEO_MANNEQUIN, "-o", output, ...bakeOptions, ...options);
  const getUrl = (suffix) => `/output/${name}/mannequin${suffix}`;
  return {
    output,
    page: { json: getUrl(".json"), png: getUrl(".png"), normals: getUrl("_n.png") },
    sidecar: JSON.parse(readFileSync(path.join(output, "mannequin.sprites.json"), "utf8")),
  };
}

/** The stage's RGBA bytes with a whole frame over it, and the pivot at its centre. */
function renderExpectedStage(frame, [pivotX, pivotY]) {
  const bytes = Buffer.alloc(4 * stage.size ** 2);
  for (let index = 0; index < bytes.length; index += 4) bytes.writeUInt32BE(stage.color * 256 + 255, index);
  for (let y = 0; y < frame.height; y += 1) {
    for (let x = 0; x < frame.width; x += 1) {
      const from = 4 * (y * frame.width + x);
      const to = 4 * ((y + stage.size / 2 - pivotY) * stage.size + x + stage.size / 2 - pivotX);
      for (const channel of [0, 1, 2]) {
        const delta = ((frame.data[from + channel] - bytes[to + channel]) * frame.data[from + 3]) / 255;
        bytes[to + channel] += Math.round(delta);
      }
    }
  }
  return bytes;
}

/** For each of the atlas's clips, the milliseconds in the middle of its frames, and what Kineo shows then. */
function getExpectedPlayback({ output, sidecar }) {
  runKineo("frames", path.join(output, sidecar.atlas), "-o", output);
  const readFrame = (frame) => PNG.sync.read(readFileSync(path.join(output, `${String(frame).padStart(3, "0")}.png`)));
  const times = {};
  const images = {};
  assert.ok(sidecar.clips.length > 0 && sidecar.clips.every(({ directions }) => directions.length > 0));
  for (const { fps, frame_count: count, directions } of sidecar.clips) {
    const steps = [...Array(count + 1).keys()];
    for (const { name, first_frame: first } of directions) {
      times[name] = steps.map((step) => Math.round(((step + 0.5) * 1000) / fps));
      images[name] = steps.map((step) => renderExpectedStage(readFrame(first + (step % count)), sidecar.pivot));
    }
  }
  return { times, images };
}

describe("baked sprites", { timeout: 300_000 }, () => {
  let site;
  before(async () => (site = await startTestSite()));
  after(() => site?.close());

  // Premultiplying and blending each round a soft edge's bytes.
  for (const [style, options, tolerance] of [["smooth", [], 1], ["pixel-art", ["--pixel-art"], 0]]) {
    for (const engine of ["pixi", "phaser"]) {
      it(`play in ${engine} as ${style}, on one pivot`, async () => {
        const baked = bakeSprites(site.directory, style, options);
        const { times, images } = getExpectedPlayback(baked);
        const actual = await site.callPageFunction(engine, "playClips", { pages: [baked.page], stage, times });
        assert.deepEqual(Object.keys(actual).sort(), ["run_0", "run_1", "walk_0", "walk_1"]);
        for (const [clip, frames] of Object.entries(images)) {
          frames.forEach((frame, step) => {
            const mismatchCount = frame.filter((byte, index) => Math.abs(byte - actual[clip][step][index]) > tolerance).length;
            assert.equal(mismatchCount, 0, `"${clip}" at ${times[clip][step]} ms differs in ${mismatchCount} bytes`);
          });
        }
      });
    }
  }

  it("are lit by their normals in phaser, on the side where the light is", async () => {
    const { page } = bakeSprites(site.directory, "lit", ["--unlit", "--normals"]);
    const lightDirections = [[1, 0], [-1, 0], [0, 1], [0, -1]];
    const { normals, litImages } = await site.callPageFunction("phaser", "captureLighting", { page, stage, lightDirections });
    // Red says how far a pixel faces right, and green how far up.
    for (const channel of [0, 1]) {
      const [towards, away] = litImages.slice(2 * channel);
      let litPixelCount = 0;
      for (let index = 0; index < normals.length; index += 4) {
        if (normals[index + channel] < 215 || normals[index + 2] < 128) continue;
        assert.ok(towards[index + 2] >= away[index + 2], `pixel ${index / 4} is brighter when lit from behind`);
        litPixelCount += towards[index + 2] > away[index + 2] ? 1 : 0;
      }
      assert.ok(litPixelCount > 10);
    }
  });
});
