// PixiJS and Phaser play what `kineo pack` writes.
import assert from "node:assert/strict";
import { readFileSync } from "node:fs";
import path from "node:path";
import { after, before, describe, it } from "node:test";
import { getFrameMidpoints, renderExpectedStage, expectedFrameOrder, stage, writeLargeFrames, writeSheet } from "./art.js";
import { runKineo, startTestSite } from "./site.js";

/** Packs `inputs` and returns the pages' addresses, all their frames, and the tags that span pages. */
function packAtlas(directory, name, options, inputs = [writeSheet(directory)]) {
  const readJson = (file) => JSON.parse(readFileSync(path.join(directory, "atlas", file), "utf8"));
  const output = path.join(directory, "atlas", name);
  runKineo("pack", ...inputs, "-o", output, ...options);
  const files = [name, ...(readJson(name).meta.related_multi_packs ?? [])];
  return {
    pages: files.map((file) => ({ json: `/output/atlas/${file}`, png: `/output/atlas/${readJson(file).meta.image}` })),
    frames: files.flatMap((file) => Object.values(readJson(file).frames)),
    multiPageTags: files.flatMap((file) => readJson(file).meta.multiPageTags ?? []),
  };
}

describe("a packed atlas", { timeout: 300_000 }, () => {
  let site;
  before(async () => (site = await startTestSite()));
  after(() => site?.close());

  async function expectMatchingPixels(engine, pages, functionName = "playClips") {
    const times = Object.fromEntries(Object.keys(expectedFrameOrder).map((clip) => [clip, getFrameMidpoints(clip)]));
    const images = await site.callPageFunction(engine, functionName, { pages, stage, times });

    assert.deepEqual(Object.keys(images).sort(), Object.keys(expectedFrameOrder).sort());
    for (const [clip, frames] of Object.entries(expectedFrameOrder)) {
      frames.forEach((frame, step) => {
        const mismatchCount = renderExpectedStage(frame).filter((byte, index) => byte !== images[clip][step][index]).length;
        assert.equal(mismatchCount, 0, `"${clip}" at ${times[clip][step]} ms differs from frame ${frame} in ${mismatchCount} bytes`);
      });
    }
  }

  for (const engine of ["pixi", "phaser"]) {
    it(`plays in ${engine} from several pages`, async () => {
      const { pages, frames } = packAtlas(site.directory, "paged.json", ["--max-size", "50"]);
      assert.ok(pages.length > 1);
      assert.ok(frames.some((frame) => frame.trimmed));
      await expectMatchingPixels(engine, pages);
    });

    it(`plays in ${engine} a clip that spans pages`, async () => {
      const { pages, multiPageTags } = packAtlas(site.directory, "split.json", ["--max-size", "34"]);
      assert.ok(multiPageTags.some((tag) => tag.name === "sway"));
      await expectMatchingPixels(engine, pages, "playAcrossPages");
    });

    it(`plays in ${engine} a clip that is larger than the usual page`, async () => {
      const { pages } = packAtlas(site.directory, "enlarged.json", ["--fps", "10"], writeLargeFrames(site.directory));
      const images = await site.callPageFunction(engine, "playClips", { pages, stage, times: { large: [50, 150] } });
      for (const frame of [0, 1]) assert.ok(renderExpectedStage(frame).equals(images.large[frame]), `frame ${frame} differs`);
    });
  }

  // Phaser's WebGL renderer can't draw these.
  it("plays in pixi with rotated frames", async () => {
    const { pages, frames } = packAtlas(site.directory, "rotated.json", ["--rotate"]);
    assert.ok(frames.some((frame) => frame.rotated));
    await expectMatchingPixels("pixi", pages);
  });
});
