/** The RGBA bytes of a canvas that has just been drawn. */
export function readCanvasPixels(canvas) {
  const context = new OffscreenCanvas(canvas.width, canvas.height).getContext("2d");
  context.drawImage(canvas, 0, 0);
  return new Uint8Array(context.getImageData(0, 0, canvas.width, canvas.height).data);
}
