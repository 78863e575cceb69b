// Times a game's page: `node tests/browser/speed.js PAGE.html`.

import { resolve } from "node:path";
import { launch, open, settle } from "./browser.js";

const browser = await launch();
const page = await open(browser, resolve(process.argv[2]));
await settle(page);
const times = await page.evaluate(async () => {
  const openMs = performance.now();
  const scrubber = document.getElementById("scrubber");
  const start = performance.now();
  const steps = 200;
  for (let step = 0; step < steps; step++) {
    // Strides of the golden ratio visit the whole game, in leaps both ways.
    scrubber.value = ((step * 0.618) % 1) * scrubber.max;
    scrubber.dispatchEvent(new Event("input"));
    await new Promise(requestAnimationFrame);
  }
  return { frames: Number(scrubber.max) + 1, open_ms: openMs, scrub_ms: (performance.now() - start) / steps };
});
console.log(JSON.stringify(times));
await browser.close();
