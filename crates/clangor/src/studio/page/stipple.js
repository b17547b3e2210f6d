// Thousands of small squares, written straight into an image. A call to the canvas for each would take most of a frame.

const sheet = new OffscreenCanvas(1, 1);
let image = new ImageData(1, 1);

export class Stipple {
  #pixels;
  #ink = 0;

  /**
   * Starts a clear image. There is only one, so the last must have been drawn.
   * @param {number} width
   * @param {number} height
   */
  constructor(width, height) {
    if (image.width !== width || image.height !== height) {
      image = new ImageData(width, height);
      Object.assign(sheet, { width, height });
    }
    this.#pixels = new Uint32Array(image.data.buffer).fill(0);
  }

  /** @param {string} colour As `#rrggbb`. */
  choose(colour) {
    const bytes = [1, 3, 5].map((at) => parseInt(colour.slice(at, at + 2), 16));
    [this.#ink] = new Uint32Array(Uint8Array.of(...bytes, 255).buffer);
  }

  /**
   * @param {number} left Of its middle.
   * @param {number} top
   * @param {number} size
   */
  square(left, top, size) {
    const { width, height } = image;
    const west = Math.round(left - size / 2);
    const north = Math.round(top - size / 2);
    for (let y = Math.max(north, 0); y < Math.min(north + size, height); y++) {
      for (let x = Math.max(west, 0); x < Math.min(west + size, width); x++) this.#pixels[y * width + x] = this.#ink;
    }
  }

  /** @param {CanvasRenderingContext2D} pen */
  drawOn(pen) {
    sheet.getContext("2d")?.putImageData(image, 0, 0);
    pen.imageSmoothingEnabled = false;
    pen.drawImage(sheet, 0, 0);
  }
}
