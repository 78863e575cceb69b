// The page of a whole game that this build plays and loses. The tests hold for any such game.

import assert from "node:assert/strict";
import { readFileSync } from "node:fs";
import { join } from "node:path";
import { test } from "node:test";
import { settle, skitter } from "./browser.js";
import { inProject } from "./games.js";
import { clickMap, folder, onPage, openTab, picture, press, rows, scrub } from "./steps.js";

const game = skitter(folder, "practice", inProject("tests/browser/overrun.toml"), "--out", folder);
const MIDDLE = 12_000;

const onGame = (use) =>
  onPage(game.report, async (page) => {
    await page.setViewportSize({ width: 1024, height: 700 });
    await settle(page);
    await use(page);
  });

const current = (page) => page.locator('.panel:not([inert]) [aria-selected="true"]');

// The selected squad, and the units on screen, as the map last drew them.
const onScreen = (page) =>
  page.evaluate(() => {
    const { game, moment, camera, selection, layers } = view;
    const { left, top, right, bottom } = camera.bounds();
    const isInView = ({ x, y }) => left <= x && x <= right && top <= y && y <= bottom;
    const squad = moment.squads.find(({ id }) => id === selection.squad);
    const enemies = [...moment.units.filter(({ side }) => side === 1), ...moment.remembered.filter(({ located }) => located)];
    return {
      squad: squad && { name: squad.name, state: squad.state, isInView: squad.units.some(isInView), flies: game.kind(squad.units[0].kind).flies },
      enemies: enemies.filter(isInView).map(({ kind }) => game.kind(kind).words[0]),
      ours: moment.units.filter((unit) => unit.side === 0 && isInView(unit)).map(({ id, kind }) => ({ id, name: game.kind(kind).words[0] })),
      threats: ["ground", "air"].filter((name) => layers.shows(name)),
    };
  });

test("the page opens on the account, and a fight or a fallen base is a click from the map", () =>
  onGame(async (page) => {
    assert.ok(!game.won && game.frames > 17_000, `${game.frames} frames`);
    const fights = rows(page).filter({ hasText: /(At|Near) our \w+: lost \d+ .* to \d+ (zealot|dragoon|archon|corsair)/ });
    assert.ok((await fights.count()) >= 5);
    await fights.first().click();
    await settle(page);
    assert.match(await page.innerText("#selection"), /We had .* and lost \d+ .*minerals and gas/);
    assert.ok((await onScreen(page)).enemies.length > 0);

    await openTab(page, "Account", "Bases");
    const [, depot] = (await rows(page).first().innerText()).match(/: lost 1 (hatchery|lair|hive) to \d+/);
    await rows(page).first().click();
    await settle(page);
    const before = (await onScreen(page)).ours.filter(({ name }) => name === depot);
    await press(page, "ArrowRight", "ArrowRight", "ArrowRight");
    const after = (await onScreen(page)).ours.map(({ id }) => id);
    assert.ok(before.some(({ id }) => !after.includes(id)));
  }));

test("the account has the losses that the arena counted, but for those of the last frame", () =>
  onGame(async (page) => {
    const listed = await page.evaluate(() => view.game.story.fights.flatMap(({ deaths }) => deaths).filter(({ team }) => team === "ours").length);
    assert.ok(listed <= game.units_lost && listed >= game.units_lost - 2, `${listed} of ${game.units_lost}`);
  }));

test("each retreat shows its squad retreating, with its enemy in view and the threat to its layer", () =>
  onGame(async (page) => {
    await openTab(page, "Decisions", "Retreats");
    const texts = await rows(page).allInnerTexts();
    assert.ok(texts.length >= 20, `${texts.length} retreats`);
    let shown = 0;
    for (const text of texts) {
      await page.keyboard.press("ArrowDown");
      await settle(page);
      const { squad, enemies, threats } = await onScreen(page);
      // One that died or joined another within the 8 frames to the next record of beliefs has nothing to show.
      if (!squad) continue;
      shown++;
      assert.deepEqual([squad.state, squad.isInView, threats], ["retreating", true, [squad.flies ? "air" : "ground"]], text);
      assert.ok(text.includes(`(${squad.name})`) && enemies.some((name) => text.includes(name)), text);
    }
    assert.ok(shown >= 0.9 * texts.length, `${shown} of ${texts.length}`);
  }));

test("the camera follows a squad until the map is dragged", () =>
  onGame(async (page) => {
    // The first overlord is on its way across the map.
    await scrub(page, 1000);
    await page.locator("#missions p", { hasText: "overlord" }).getByRole("button").click();
    const camera = () => page.evaluate(() => view.camera.bounds());
    await settle(page);
    const first = await camera();
    await press(page, "Shift+ArrowLeft", "Shift+ArrowLeft");
    assert.notDeepEqual(await camera(), first);
    assert.ok((await onScreen(page)).squad.isInView);
    await page.dragAndDrop("#map", "#map", { sourcePosition: { x: 200, y: 200 }, targetPosition: { x: 220, y: 220 } });
    const dragged = await camera();
    await press(page, "Shift+ArrowRight");
    assert.deepEqual(await camera(), dragged);
  }));

test("a click anywhere on a squad's label selects that squad", () =>
  onGame(async (page) => {
    await scrub(page, MIDDLE);
    const labels = await page.evaluate(() => view.labels.map((label) => ({ ...label, name: view.game.squads.name(label.squad) })));
    assert.ok(labels.length >= 2);
    for (const { x, y, width, height, name } of labels) {
      for (const corner of [-0.35, 0.35]) {
        await press(page, "Escape");
        assert.ok((await clickMap(page, x + corner * width, y + corner * height)).startsWith(`${name}: `), name);
      }
    }
  }));

test("intel and the missions say what the bot thought and what it was about", () =>
  onGame(async (page) => {
    await openTab(page, "Decisions", "Intel");
    const moveOut = rows(page).filter({ hasText: "See a move-out" }).first();
    const [, force] = (await moveOut.innerText()).match(/move-out: (\d+ \w+)/);
    await moveOut.click();
    await settle(page);
    const intel = await page.innerText("#intel");
    assert.match(intel, new RegExp(`Attacking: ${force}.*, at our \\w+ (now|by \\d+:\\d\\d)`));
    const [, army] = intel.match(/about ([\d,]+) minerals and gas/);
    assert.match(await page.innerText("#charts"), new RegExp(`Army value\\s+us [\\d,]+\\s+believed ${army}\\s`));
    assert.match(await page.innerText("#missions"), /Plan: [^]*(Army|Defence|Runby) \d+: \d+ \w+/);
    const expected = await picture(page);
    await page.click("summary >> text=Layers");
    await page.click("#layer-marches");
    await settle(page);
    assert.ok((await picture(page)) !== expected);
  }));

test("a list is one stop for Tab, moves by the arrows, filters, and keeps its place", () =>
  onGame(async (page) => {
    await scrub(page, MIDDLE);
    await page.getByRole("tab", { name: "Account" }).focus();
    await press(page, "ArrowRight", "Tab", "Tab", "Tab");
    assert.equal(await page.locator(":focus").getAttribute("aria-label"), "Decisions");
    const next = await page.locator('.panel:not([inert]) [aria-selected="true"] + .row').innerText();
    assert.ok((await press(page, "ArrowDown")) > MIDDLE);
    assert.equal(await current(page).innerText(), next);

    const scroll = () => page.getByRole("listbox", { name: "Decisions" }).evaluate((list) => list.scrollTop);
    const place = await scroll();
    assert.ok(place > 1000);
    await openTab(page, "Account");
    await openTab(page, "Decisions");
    assert.deepEqual([await scroll(), await current(page).innerText()], [place, next]);

    const [frame, all] = [await press(page, "/"), await rows(page).count()];
    await page.keyboard.type("ZEALOT retreat 1");
    assert.equal(await settle(page), frame);
    const found = await rows(page).allInnerTexts();
    assert.ok(found.length > 0 && found.length < all && found.every((text) => /retreat/i.test(text) && text.includes("zealot")));
  }));

test("a copied link shows the same moment, selection, view and list", () =>
  onGame(async (page) => {
    await openTab(page, "Decisions", "Squads");
    await page.fill(".panel:not([inert]) input", "retreat");
    await rows(page).nth(9).click();
    await press(page, "3", "7", "f");
    await page.waitForURL((url) => url.hash.includes("fog") && !url.hash.includes("follow"));
    const state = async () => [
      await settle(page),
      await page.innerText("#inspector"),
      await current(page).innerText(),
      await rows(page).count(),
      await page.$$eval("#layers input", (boxes) => boxes.map(({ checked }) => checked)),
    ];
    const bounds = () => page.evaluate(() => Object.values(view.camera.bounds()));
    const [link, before, framed] = [page.url(), await state(), await bounds()];
    await page.goto("about:blank");
    await page.goto(link);
    assert.deepEqual(await state(), before);
    assert.ok((await bounds()).every((edge, at) => Math.abs(edge - framed[at]) < 2));
  }));

test("a chart gives its values under the pointer, and a click goes there", () =>
  onGame(async (page) => {
    const chart = page.getByRole("img", { name: "Larvae" });
    await chart.hover();
    const [, time, larvae] = (await page.innerText("#readout")).match(/Larvae at (\d+:\d\d)\s+Waiting: (\d+)/);
    assert.equal(await settle(page), 0);
    await chart.click();
    assert.ok(Math.abs((await settle(page)) - game.frames / 2) < 400);
    assert.ok((await page.innerText("#clock")).startsWith(time));
    assert.match(await page.innerText("#charts"), new RegExp(`Larvae\\s+${larvae}\\s`));
    await openTab(page, "Account", "Supply blocks");
    await rows(page).first().click();
    await settle(page);
    assert.match(await page.innerText("#charts"), /Supply\s+\d+\s+of \d+\s+blocked/);
  }));

test("nothing is cut off in a small window, and rows still to come can be read", () =>
  onGame(async (page) => {
    for (const frame of [MIDDLE, 16_000]) {
      await scrub(page, frame);
      const cut = await page.$$eval("html, header, #tools, #tabs, figcaption, #clock, #command, .row", (boxes) =>
        boxes.filter((box) => box.scrollWidth > box.clientWidth + 1 || box.scrollHeight > box.clientHeight + 1).map((box) => box.textContent.slice(0, 80)),
      );
      assert.deepEqual(cut, []);
    }
    const contrasts = await page.$$eval(".row.later, .row.later *", (parts) => {
      const linear = (channel) => ((channel / 255 + 0.055) / 1.055) ** 2.4;
      const light = (color) => color.match(/\d+/g).reduce((sum, channel, at) => sum + [0.2126, 0.7152, 0.0722][at] * linear(channel), 0.05);
      const panel = light(getComputedStyle(document.getElementById("lists")).backgroundColor);
      return parts.map((part) => getComputedStyle(part)).map(({ color, opacity }) => (opacity * light(color)) / panel);
    });
    assert.ok(contrasts.length > 0 && Math.min(...contrasts) >= 4.5);
  }));

test("the page gives the command that practises the moment on show", () =>
  onGame(async (page) => {
    await scrub(page, 7777);
    await page.context().grantPermissions(["clipboard-read", "clipboard-write"]);
    await page.click("#copy");
    await page.getByText("Copied").waitFor();
    const command = await page.evaluate(() => navigator.clipboard.readText());
    assert.equal(command, `skitter practice ${game.record} --frame 7777`);
    const { saved } = skitter(folder, ...command.split(" ").slice(1), "--save", join(folder, "moment.toml"));
    assert.match(readFileSync(saved, "utf8"), /= 7777$/m);
  }));
