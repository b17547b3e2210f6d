// Which part of the world the map shows. X runs to the right and Z downwards, so the default facing is up.

/** @import { Point } from "./messages.js" */

/** Pixels for each unit of the world. */
const SCALES = { least: 1e-4, most: 2000 };
/** Fitting shows at least this far around, and leaves this share of the map as a border. */
const LEAST_EXTENT = 24;
const BORDER = 0.16;

export class MapView {
  width = 1;
  height = 1;
  /** The point of the world that is in the middle. */
  x = 0;
  z = 0;
  scale = 12;

  /** @param {number} x */
  left(x) {
    return this.width / 2 + (x - this.x) * this.scale;
  }

  /** @param {number} z */
  top(z) {
    return this.height / 2 + (z - this.z) * this.scale;
  }

  /**
   * @param {number} left
   * @param {number} top
   * @returns {Point} X and Z.
   */
  toWorld(left, top) {
    return [this.x + (left - this.width / 2) / this.scale, this.z + (top - this.height / 2) / this.scale];
  }

  /**
   * Puts a point of the world under a pixel.
   * @param {Point} point
   * @param {number} left
   * @param {number} top
   */
  pin([x, z], left, top) {
    const [nowX, nowZ] = this.toWorld(left, top);
    this.x += x - nowX;
    this.z += z - nowZ;
  }

  /** @param {number} scale */
  setScale(scale) {
    this.scale = Math.min(Math.max(scale, SCALES.least), SCALES.most);
  }

  /** @param {Iterable<Point>} points There must be at least one. */
  fit(points) {
    let [west, east, north, south] = [Infinity, -Infinity, Infinity, -Infinity];
    for (const [x, z] of points) {
      [west, east, north, south] = [Math.min(west, x), Math.max(east, x), Math.min(north, z), Math.max(south, z)];
    }
    [this.x, this.z] = [(west + east) / 2, (north + south) / 2];
    const [across, down] = [east - west, south - north].map((extent) => Math.max(extent, LEAST_EXTENT));
    this.setScale((1 - BORDER) * Math.min(this.width / across, this.height / down));
  }

  /**
   * The least of 1, 2, 5, 10 and so on that is at least so many pixels long.
   * @param {number} pixels
   */
  roundLength(pixels) {
    const least = pixels / this.scale;
    const power = 10 ** Math.floor(Math.log10(least));
    return power * ([1, 2, 5].find((step) => step * power >= least) ?? 10);
  }
}
