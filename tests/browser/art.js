// A small sheet to pack, and what it must look like when played.
import { writeFileSync } from "node:fs";
import path from "node:path";
import { PNG } from "pngjs";

export const stage = { size: 64, color: 0x203040 };

const width = 24;
const height = 32;

/** Each frame's visible box, its pivot in pixels and its duration. Frame 2 is wholly clear. */
const frames = [
  { box: [2, 1, 9, 28], pivot: [12, 32], duration: 100 },
  { box: [0, 12, 24, 9], pivot: [12, 32], duration: 60 },
  { box: [0, 0, 0, 0], pivot: [12, 32], duration: 80 },
  { box: [13, 3, 11, 25], pivot: [6, 24], duration: 140 },
  { box: [0, 0, 24, 32], pivot: [0, 0], duration: 60 },
  { box: [5, 9, 12, 20], pivot: [18, 8], duration: 120 },
  { box: [1, 20, 21, 8], pivot: [18, 8], duration: 80 },
];

const frameTags = [
  { name: "walk", from: 0, to: 3, direction: "forward" },
  { name: "back", from: 0, to: 1, direction: "reverse" },
  { name: "wave", from: 4, to: 6, direction: "pingpong" },
  { name: "sway", from: 4, to: 6, direction: "pingpong_reverse" },
];

/** The frames that each clip shows, up to a little past its first turn. */
export const expectedFrameOrder = {
  walk: [0, 1, 2, 3, 0, 1],
  back: [1, 0, 1],
  wave: [4, 5, 6, 5, 4, 5],
  sway: [6, 5, 4, 5, 6, 5],
};

/** The middle of each of the clip's frames, in milliseconds. */
export function getFrameMidpoints(clip) {
  let end = 0;
  return expectedFrameOrder[clip].map((frame) => (end += frames[frame].duration) - frames[frame].duration / 2);
}

/** Every visible pixel has a colour of its own, so a shift, a flip or a wrong frame shows. */
function drawFrame(frame, image, left, top) {
  const [boxX, boxY, boxWidth, boxHeight] = frames[frame].box;
  for (let y = boxY; y < boxY + boxHeight; y += 1) {
    for (let x = boxX; x < boxX + boxWidth; x += 1) {
      const isHole = x === boxX + 3 && y === boxY + 2;
      if (!isHole) image.data.set([10 * x, 8 * y, 40 * frame, 255], 4 * ((top + y) * image.width + left + x));
    }
  }
}

/** The stage's RGBA bytes with the frame's pivot at its centre. */
export function renderExpectedStage(frame) {
  const image = new PNG({ width: stage.size, height: stage.size });
  for (let index = 0; index < image.data.length; index += 4) image.data.writeUInt32BE(stage.color * 256 + 255, index);
  const [pivotX, pivotY] = frames[frame].pivot;
  drawFrame(frame, image, stage.size / 2 - pivotX, stage.size / 2 - pivotY);
  return image.data;
}

/** Writes the frames, untrimmed and in a row, as Aseprite does, and returns the JSON's path. */
export function writeSheet(directory) {
  const image = new PNG({ width: width * frames.length, height, fill: true });
  const entries = frames.map(({ pivot, duration }, frame) => {
    drawFrame(frame, image, width * frame, 0);
    return {
      filename: `art ${frame}`,
      frame: { x: width * frame, y: 0, w: width, h: height },
      pivot: { x: pivot[0] / width, y: pivot[1] / height },
      duration,
    };
  });
  writeFileSync(path.join(directory, "art.png"), PNG.sync.write(image));
  const file = path.join(directory, "art.json");
  writeFileSync(file, JSON.stringify({ frames: entries, meta: { image: "art.png", frameTags } }));
  return file;
}

/** Writes frames 0 and 1 as `large_N.png`, with their pivots centred, too large for both to fit 4096 pixels a side. */
export function writeLargeFrames(directory) {
  const sideLength = 2100;
  return [0, 1].map((frame) => {
    const image = new PNG({ width: sideLength, height: sideLength, fill: true });
    const [pivotX, pivotY] = frames[frame].pivot;
    drawFrame(frame, image, sideLength / 2 - pivotX, sideLength / 2 - pivotY);
    // Opaque corners keep the frame from being trimmed.
    image.data[3] = 255;
    image.data[image.data.length - 1] = 255;
    const file = path.join(directory, `large_${frame}.png`);
    writeFileSync(file, PNG.sync.write(image, { filterType: 0 }));
    return file;
  });
}
