// Takes the picture in docs/studio.md, from the built-in project: `node studio/screenshot.js docs/studio.png`.

import { CLANGOR, Desk, drag, launchBrowser, see, soundRow } from "./tests/rig.js";

const browser = await launchBrowser();
const desk = new Desk(browser);
try {
  await desk.run("init", "harbour");
  const { url } = await desk.start(CLANGOR, "studio", "harbour", "--port", "0", "--in-browser");
  const page = await desk.open(url);
  const find = async (/** @type {string} */ name) => {
    await page.fill("#search", name === "launch" ? "launch parameterized" : name);
    return soundRow(page, name);
  };
  await page.locator("#map").hover();
  await page.mouse.wheel(0, 730);

  /** @type {[string, [number, number]][]} */
  const places = [
    ["water", [-40, 130]],
    ["theme", [-150, 85]],
    ["music_box", [-150, -70]],
    ["swan", [-330, -190]],
    ["drip", [10, -105]],
    ["chime_a4", [-110, 15]],
    ["bell_d", [-250, 170]],
    ["ship_horn", [350, -200]],
    ["launch", [150, 10]],
  ];
  for (const [name, place] of places) await drag(page, await find(name), place);
  await page.fill("#search", "");
  await page.getByLabel("speed").fill("0.65");
  await page.getByLabel("Fader of sea").fill("-4.5");
  await page.waitForTimeout(3000);
  await see(page, ".bus.ducked", "−3.7");
  await page.locator("h1").click();
  await page.screenshot({ path: process.argv[2] });
} finally {
  await desk.close();
  await browser.close();
}
