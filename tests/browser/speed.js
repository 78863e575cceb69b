// Times a game's page: `node tests/browser/speed.js PAGE.html`. The CPU times are those of the
// page's process, which other programs hardly disturb.

import { resolve } from "node:path";
import { launch, open, settle } from "./browser.js";

const STEPS = 100;

const browser = await launch();
const page = await open(browser, resolve(process.argv[2]));
const session = await page.context().newCDPSession(page);
await session.send("Performance.enable");
await settle(page);

async function spent() {
  const { metrics } = await session.send("Performance.getMetrics");
  const cpu = 1000 * metrics.find(({ name }) => name === "ProcessTime").value;
  return { cpu, real: await page.evaluate(() => performance.now()) };
}

// Moves the scrubber by `stride` of the game before each picture.
async function scrub(stride) {
  const before = await spent();
  await page.evaluate(async ([steps, stride]) => {
    const scrubber = document.getElementById("scrubber");
    for (let step = 0; step < steps; step++) {
      scrubber.value = ((0.5 + step * stride) % 1) * scrubber.max;
      scrubber.dispatchEvent(new Event("input"));
      await new Promise(requestAnimationFrame);
    }
  }, [STEPS, stride]);
  const after = await spent();
  return { cpu: (after.cpu - before.cpu) / STEPS, real: (after.real - before.real) / STEPS };
}

console.log(JSON.stringify({ open_ms: await spent(), drag_ms: await scrub(0.002), leap_ms: await scrub(0.618) }));
await browser.close();
