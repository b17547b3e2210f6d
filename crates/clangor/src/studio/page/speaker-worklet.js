// Runs on the browser's audio thread. It plays the stereo frames that it is sent, with enough in hand to ride out
// the gaps between them.

/** Seconds in hand before it starts. Each time that it runs dry it waits for half as much again. */
const CUSHION = { least: 0.06, most: 0.5 };

class Speaker extends AudioWorkletProcessor {
  /** @type {Float32Array[]} Interleaved. */
  #chunks = [];
  /** Samples of the first chunk that have been played, and frames in all that have not. */
  #played = 0;
  #frames = 0;
  #cushion = CUSHION.least * sampleRate;
  #isFilling = true;

  constructor() {
    super();
    this.port.onmessage = ({ ports: [intake] }) => {
      intake.onmessage = (/** @type {MessageEvent<ArrayBuffer>} */ { data }) => this.#take(new Float32Array(data));
    };
  }

  /** @param {Float32Array} chunk */
  #take(chunk) {
    this.#chunks.push(chunk);
    this.#frames += chunk.length / 2;
    // The engine's clock and the browser's differ, so the delay would otherwise grow for ever.
    if (this.#frames < 3 * this.#cushion) return;
    while (this.#chunks.length > 1 && this.#frames > 1.5 * this.#cushion) {
      this.#frames -= (this.#chunks[0].length - this.#played) / 2;
      this.#chunks.shift();
      this.#played = 0;
    }
  }

  /**
   * @param {Float32Array[][]} _inputs
   * @param {Float32Array[][]} outputs
   */
  process(_inputs, [[left, right]]) {
    if (!this.#isFilling && this.#frames < left.length) {
      this.#isFilling = true;
      this.#cushion = Math.min(1.5 * this.#cushion, CUSHION.most * sampleRate);
    }
    this.#isFilling &&= this.#frames < this.#cushion;
    if (this.#isFilling) return true;
    for (let frame = 0; frame < left.length; frame++) {
      const chunk = this.#chunks[0];
      left[frame] = chunk[this.#played++];
      right[frame] = chunk[this.#played++];
      if (this.#played < chunk.length) continue;
      this.#chunks.shift();
      this.#played = 0;
    }
    this.#frames -= left.length;
    return true;
  }
}

registerProcessor("speaker", Speaker);
