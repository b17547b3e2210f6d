// `clangor studio` on a project of tones, used through its page and measured at the browser's speakers.

import assert from "node:assert/strict";
import { test } from "node:test";
import { hear, tapSpeakers, tone } from "./hearing.js";
import { CLANGOR, atDesks, colourAt, drag, see, soundRow, until } from "./rig.js";

const SOUNDS = `
Bus() { Name("world"); }
Bus() { Name("voice"); AttenuateBus("world"); Attenuation(0.75); }
ParameterGraph() { Name("revs"); ControlPoint(0, 1); ControlPoint(10, 2); }
Sound()
{
    Name("motor"); Bus("world"); Looping(1); MinDistance(6); MaxDistance(15); RollOff(0);
    ParameterGraph("speed", "revs", "Pitch");
    SampleList() { Sample("low"); }
}
Sound() { Name("whistle"); Bus("voice"); Looping(1); Gain(1); SampleList() { Sample("high"); } }
Sound() { Name("mistake"); SampleList() { Sample("lwo"); } }
SoundStream() { Name("wind"); Looping(1); SegmentList() { Segment("long"); } }
Profile() { Name("narrow"); Inherit("modern"); Voices(1); }
`;
const [LOW, HIGH, LONG] = [400, 1300, 600];

const atDesk = atDesks();

/**
 * @param {string} name
 * @param {(page: import("playwright-core").Page, desk: import("./rig.js").Desk) => Promise<void>} use
 * @param {string} sounds
 */
function scenario(name, use, sounds = SOUNDS) {
  test(name, () =>
    atDesk(async (desk) => {
      desk.write("tones/sounds.snd", sounds);
      for (const [file, hertz] of Object.entries({ low: LOW, high: HIGH, long: LONG })) {
        desk.write(`tones/${file}.wav`, tone(hertz));
      }
      const { url } = await desk.start(CLANGOR, "studio", "tones", "--port", "0");
      await use(await desk.open(url, tapSpeakers), desk);
    }),
  );
}

scenario("a sound that is found and clicked is heard in the browser, and follows its parameter", async (page) => {
  await see(page, "#outlet", "No sound device");
  await page.fill("#search", "mot");
  await see(page, "#sound-count", "1 of 4");
  await soundRow(page, "motor").click();
  await hear(page, LOW, [1, 1]);
  await see(page, "#voices .audible", "motor");
  await see(page, "#log .started", "motor");
  await see(page, "#load", /\d%, peak/);

  await page.getByLabel("speed").fill("5");
  await hear(page, 1.5 * LOW, [1, 1]);
  await see(page, ".parameter .chart", "× 1.5");
  await page.getByText("Stop all").click();
  await hear(page, 1.5 * LOW, [0, 0]);
  await see(page, "#log .ended", "motor");
});

scenario("an emitter that is dragged out of range goes virtual, and comes back", async (page) => {
  const isAt = (/** @type {[number, number]} */ place, /** @type {string} */ state) =>
    until(() => colourAt(page, place), (name) => name === state);
  // The map starts with about 21 pixels to a unit.
  await drag(page, soundRow(page, "motor"), [80, 0]);
  await hear(page, LOW, [0, 1]);
  await isAt([80, 0], "audible");
  await see(page, "#sheet .chart", "reach 15");

  await drag(page, [80, 0], [400, 0]);
  await see(page, "#voices .virtual", "out of range");
  await see(page, "#log .virtual", "out of range");
  await isAt([400, 0], "virtual");
  await hear(page, LOW, [0, 0]);

  // This time the listener moves, to the emitter's other side.
  await drag(page, [0, 0], [440, 0]);
  await hear(page, LOW, [1, 0]);
  await page.getByRole("button", { name: "Stop", exact: true }).click();
  await isAt([400, 0], "idle");
});

scenario(
  "the listener leaves a space, and is turned by its arrow",
  async (page) => {
    await see(page, "#emitter-count", "listening in hut");
    await drag(page, [0, 0], [0, 120]);
    await see(page, "#emitter-count", /emitters$/);
    await drag(page, soundRow(page, "motor"), [80, 120]);
    await hear(page, LOW, [0, 1]);
    await drag(page, [0, 120 - 34], [0, 200]);
    await hear(page, LOW, [1, 0]);
  },
  `${SOUNDS} Space() { Name("hut"); Box(-2, -2, -2, 2, 2, 2); }`,
);

scenario("a saved edit is seen and heard, and a broken one keeps the last good version", async (page, desk) => {
  await soundRow(page, "whistle").click();
  await hear(page, HIGH, [1, 1]);
  desk.write("tones/sounds.snd", SOUNDS.replace("Gain(1)", "Gain(0.5)").replace('"mistake"', '"renamed"'));
  await soundRow(page, "renamed").waitFor();
  await see(page, "#log .reloaded", "sounds.snd");
  await see(page, "#sheet dd", /^0\.5$/);
  await hear(page, HIGH, [0.5, 0.5]);

  desk.write("tones/sounds.snd", SOUNDS.replace("Gain(1)", "Gian(0.1)"));
  await see(page, "#sheet .error", "Gian");
  await hear(page, HIGH, [0.5, 0.5]);
  desk.write("tones/high.wav", tone(2000));
  await hear(page, 2000, [0.5, 0.5]);
});

scenario("a sound that cannot play says why", async (page) => {
  await soundRow(page, "mistake").locator(".flag.error").click();
  await see(page, "#log .refused", "missing sample lwo");
  await see(page, "#sheet .error", "did you mean `low`?");
  await page.click("#problems-tab");
  await see(page, "#problems .row", "sounds.snd:12");
});

scenario("ducking, faders, mute, solo and the profile change the mix", async (page) => {
  await drag(page, soundRow(page, "motor"), [-80, 0]);
  await hear(page, LOW, [1, 0]);
  await soundRow(page, "whistle").click();
  await hear(page, LOW, [0.25, 0]);
  await see(page, ".bus.ducked", "−12.0 dB");
  await page.getByTitle("Peak −12.0 dB, RMS").first().waitFor();

  await page.getByLabel("Fader of world").fill("6");
  await hear(page, LOW, [0.5, 0]);
  for (const [title, hertz, gains] of /** @type {const} */ ([
    ["Mute voice", HIGH, [1, 1]],
    ["Solo voice", LOW, [0.5, 0]],
  ])) {
    await page.getByTitle(title).click();
    await hear(page, hertz, [0, 0]);
    await page.getByTitle(title).and(page.locator("[aria-pressed=true]")).click();
    await hear(page, hertz, [...gains]);
  }

  await page.selectOption("#profile", "narrow");
  await see(page, "#voices-used", "1 / 1");
  await see(page, "#voices .virtual", "motor");
  await hear(page, LOW, [0, 0]);
});

scenario("a playing stream follows its pitch and gain", async (page) => {
  await soundRow(page, "wind").click();
  await hear(page, LONG, [1, 1]);
  await page.getByRole("slider", { name: "Pitch" }).fill("-12");
  await page.getByRole("slider", { name: "Gain" }).fill("-6");
  await hear(page, LONG / 2, [0.5, 0.5]);
});

const MARKUP = "<img src=x onerror=document.title=1><b>&amp;";

scenario(
  "a name that is markup is shown as text",
  async (page) => {
    await drag(page, soundRow(page, MARKUP), [80, 0]);
    await hear(page, LOW, [0, 1]);
    const panels = ["#sounds", "#voices", "#log", "#buses", "#identity h2", ".parameter", ".chart", "#sheet dd"];
    for (const panel of panels) await see(page, panel, MARKUP);
    await page.click("#problems-tab");
    await (await see(page, "#problems .row", MARKUP)).click();
    await see(page, "#sheet pre", MARKUP);
    assert.equal(await page.locator("main img").count(), 0);
    assert.equal(await page.title(), "tones · Clangor studio");
  },
  `Bus() { Name("${MARKUP}"); }
  ParameterGraph() { Name("flat"); ControlPoint(0, 1); ControlPoint(1, 1); }
  Sound()
  {
      Name("${MARKUP}"); Bus("${MARKUP}"); Looping(1); MinDistance(6);
      ParameterGraph("${MARKUP}", "flat", "Gain");
      SampleList() { Sample("low"); }
  }
  Sound() { Name("mistake"); SampleList() { Sample("${MARKUP}"); } }`,
);
