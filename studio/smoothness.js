// Measures how smoothly the page runs, for docs/studio.md:
//
//   node studio/smoothness.js           the swarm example, with 10,000 emitters
//   node studio/smoothness.js PATH...   a project, given as to `clangor studio` with whole paths
//
// Times are the processor time of the page's main thread, as Chromium counts it.

import { CLANGOR, Desk, SWARM, launchBrowser } from "./tests/rig.js";

/** @import { Page } from "playwright-core" */

const SECONDS = 8;

/**
 * Is run in the page. Gives the time between frames, in milliseconds, while something is done in each.
 * @param {{ activity: string, seconds: number }} run
 */
async function frameGaps({ activity, seconds }) {
  const [map, sounds, search] = ["map", "sounds", "search"].map((id) => document.getElementById(id) ?? document.body);
  /** @type {Record<string, (frame: number) => void>} */
  const activities = {
    watching() {},
    zooming(frame) {
      map.dispatchEvent(new WheelEvent("wheel", { deltaY: frame % 120 < 60 ? -10 : 10, clientX: 800, clientY: 350 }));
    },
    scrolling: (frame) => sounds.scrollTo(0, 200 * frame),
    searching(frame) {
      if (frame % 6 > 0) return;
      Object.assign(search, { value: "weap fire".slice(0, (frame / 6) % 10) }).dispatchEvent(new Event("input"));
    },
  };
  const times = [await new Promise(requestAnimationFrame)];
  while (times[times.length - 1] - times[0] < 1000 * seconds) {
    activities[activity](times.length);
    times.push(await new Promise(requestAnimationFrame));
  }
  return times.slice(1).map((time, frame) => time - times[frame]);
}

/**
 * @param {Page} page
 * @param {string} activity
 */
async function measure(page, activity) {
  const session = await page.context().newCDPSession(page);
  await session.send("Performance.enable", { timeDomain: "threadTicks" });
  const gaps = (await page.evaluate(frameGaps, { activity, seconds: SECONDS })).sort((a, b) => a - b);
  const { metrics } = await session.send("Performance.getMetrics");
  await session.detach();
  const perFrame = (/** @type {string} */ name) =>
    (1000 * (metrics.find((metric) => metric.name === name)?.value ?? NaN)) / gaps.length;
  const figures = {
    "frames a second": (1000 * gaps.length) / gaps.reduce((sum, gap) => sum + gap),
    "99th percentile gap, ms": gaps[Math.floor(0.99 * gaps.length)],
    "script a frame, ms": perFrame("ScriptDuration"),
    "all work a frame, ms": perFrame("TaskDuration"),
  };
  return Object.fromEntries(Object.entries(figures).map(([name, value]) => [name, Number(value.toFixed(1))]));
}

const project = process.argv.slice(2);
const browser = await launchBrowser();
const desk = new Desk(browser);
try {
  const { url } = await (project.length > 0
    ? desk.start(CLANGOR, "studio", "--port", "0", ...project)
    : desk.start(SWARM, "10000", "0"));
  const began = performance.now();
  const page = await desk.open(url);
  const opening = ((performance.now() - began) / 1000).toFixed(1);
  const counts = ["#sounds-tab", "#problems-tab", "#emitter-count"].map((id) => page.textContent(id));
  console.log(`${(await Promise.all(counts)).join("; ")}. The page opened in ${opening} s.`);

  /** @type {Record<string, object>} */
  const table = {};
  for (const activity of project.length > 0 ? ["watching", "scrolling", "searching"] : ["watching", "zooming"]) {
    table[activity] = await measure(page, activity);
  }
  console.table(table);
} finally {
  await desk.close();
  await browser.close();
}
