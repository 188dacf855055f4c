// three.js plays what `kineo bake bones` and `kineo bake vat` write. KINEO_MANNEQUIN names the mannequin's .glb file.
import assert from "node:assert/strict";
import { readFileSync } from "node:fs";
import path from "node:path";
import { after, before, describe, it } from "node:test";
import { validateBytes } from "gltf-validator";
import { PNG } from "pngjs";
import { writeRibbon } from "./ribbon.js";
import { runKineo, startTestSite } from "./site.js";

const kinds = ["bones", "vat"];
const millimeter = 0.001;

function computeMaxDistance(points, expected) {
  assert.equal(points.length, expected.length);
  return Math.max(...points.map((point, index) => Math.hypot(...point.map((value, axis) => value - expected[index][axis]))));
}

describe("a texture bake", { timeout: 300_000 }, () => {
  let site, models;
  const poseCache = new Map();

  before(async () => {
    site = await startTestSite();
    models = { mannequin: process.env.KINEO_MANNEQUIN, ribbon: writeRibbon(site.directory) };
    for (const kind of kinds) {
      runKineo("bake", kind, models.mannequin, "-o", site.directory, "--fps", "10");
      runKineo("bake", kind, models.ribbon, "-o", site.directory, "--once");
    }
  });

  after(() => site?.close());

  function readBake(model, kind) {
    const name = `${path.parse(models[model]).name}.${kind}.json`;
    return { url: `/output/${encodeURIComponent(name)}`, ...JSON.parse(readFileSync(path.join(site.directory, name))) };
  }

  function getReferenceVertices(model, { clip, seconds }) {
    const commandArguments = ["pose", models[model], "--clip", clip, "--time", `${seconds}`, "--vertices"];
    if (!poseCache.has(`${commandArguments}`)) poseCache.set(`${commandArguments}`, JSON.parse(runKineo(...commandArguments)).vertices);
    return poseCache.get(`${commandArguments}`);
  }

  for (const kind of kinds) {
    for (const model of ["mannequin", "ribbon"]) {
      it(`of ${kind} puts the ${model} within 1 mm of \`kineo pose\``, async (test) => {
        const { url, clips } = readBake(model, kind);
        const samples = clips.flatMap(({ name, frame_count: count, fps }) =>
          [0, 1, count >> 2, count >> 1, count - 1].map((frame) => ({ clip: name, seconds: frame / fps })),
        );
        const actual = await site.callPageFunction("three", "captureVertices", { url, samples });
        const maxError = Math.max(...samples.map((sample, index) => computeMaxDistance(actual[index], getReferenceVertices(model, sample))));
        test.diagnostic(`${(maxError / millimeter).toFixed(4)} mm at worst in ${samples.length} frames`);
        assert.ok(maxError < millimeter);
      });

      it(`of ${kind} has a ${model} that passes the Khronos validator`, async () => {
        const { issues } = await validateBytes(readFileSync(path.join(site.directory, readBake(model, kind).mesh)));
        // The validator notes, at severity 2, that no material reads the further UV sets.
        assert.deepEqual(issues.messages.filter(({ severity }) => severity < 2), []);
      });
    }

    it(`of ${kind} cross-fades`, async () => {
      const [from, to] = [{ clip: "curl", seconds: 0.8 }, { clip: "走", seconds: 0.5 }];
      const samples = [{ ...to, from, fade: 0.25 }];
      const [actual] = await site.callPageFunction("three", "captureVertices", { url: readBake("ribbon", kind).url, samples });
      const target = getReferenceVertices("ribbon", to);
      const blended = getReferenceVertices("ribbon", from).map((point, index) => point.map((x, axis) => 0.75 * x + 0.25 * target[index][axis]));
      assert.ok(computeMaxDistance(actual, blended) < millimeter);
    });

    it(`of ${kind} casts the shadow of its pose`, async (test) => {
      const request = { url: readBake("mannequin", kind).url, clip: "run", seconds: 0.1 };
      const { unionCount, intersectionCount } = await site.callPageFunction("three", "measureShadowOverlap", request);
      test.diagnostic(`${intersectionCount} of ${unionCount} pixels agree`);
      assert.ok(unionCount > 500 && intersectionCount > 0.9 * unionCount);
    });
  }

  it("moves on both sides of the example's page", async () => {
    const [first, second] = await site.visitPage("/example/index.html", async (page) => {
      await page.getByText("mannequin.vat.json").waitFor();
      const takeScreenshot = async () => {
        await page.evaluate("new Promise((done) => requestAnimationFrame(() => requestAnimationFrame(done)))");
        return PNG.sync.read(await page.screenshot());
      };
      return [await takeScreenshot(), await takeScreenshot()];
    });
    const changedByteCounts = [0, 0];
    const getHalfIndex = (index) => ((index >> 2) % first.width < first.width / 2 ? 0 : 1);
    first.data.forEach((byte, index) => (changedByteCounts[getHalfIndex(index)] += byte !== second.data[index]));
    assert.ok(Math.min(...changedByteCounts) > 1000, `${changedByteCounts} bytes changed`);
  });
});
