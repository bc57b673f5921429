// A reader's jobs on the report of a real audit, in Chromium, by keyboard alone.
import assert from "node:assert/strict";
import { execSync, spawnSync } from "node:child_process";
import { copyFileSync, mkdirSync, readFileSync, writeFileSync } from "node:fs";
import { test } from "node:test";
import { pathToFileURL } from "node:url";
import puppeteer from "puppeteer-core";

const { VICINITY, SAMPLES, CHROMIUM } = process.env;

// A set of tiles has a header of 40 bytes, and then a ref and a size before each tile.
function withoutTile(set, index) {
  const after = (start) => start + 8 + set.readInt32LE(start + 4);
  let start = 40;
  for (let i = 0; i < index; ++i) start = after(start);
  const rest = Buffer.concat([set.subarray(0, start), set.subarray(after(start))]);
  rest.writeInt32LE(set.readInt32LE(8) - 1, 8);
  return rest;
}

mkdirSync("maps");
copyFileSync(`${SAMPLES}/keep.navmesh`, "maps/keep.navmesh");
writeFileSync("maps/it's a town.navmesh", withoutTile(readFileSync(`${SAMPLES}/town.navmesh`), 5));
assert.equal(spawnSync(VICINITY, ["audit", "maps", "--report", "report"]).status, 1);

for (const width of [1300, 390]) {
  test(`at ${width} px`, async (context) => {
    const args = ["--disable-quic", ...(process.getuid() === 0 ? ["--no-sandbox"] : [])];
    const browser = await puppeteer.launch({ executablePath: CHROMIUM, pipe: true, args, defaultViewport: { width, height: 800 } });
    context.after(() => browser.close());
    const page = await browser.newPage();
    const errors = [];
    page.on("pageerror", (error) => errors.push(error.message));

    const texts = (selector) => page.$$eval(selector, (all) => all.map(({ textContent }) => textContent));
    const picture = () => page.$eval("#map", (map) => map.toDataURL());
    const fits = () => page.evaluate(() => document.documentElement.scrollWidth <= document.documentElement.clientWidth);
    async function tabTo(selector) {
      for (let presses = 0; !(await page.$eval(selector, (wanted) => wanted === document.activeElement)); ++presses) {
        assert.ok(presses < 400, `Tab never reaches ${selector}`);
        await page.keyboard.press("Tab");
      }
    }
    async function follow(selector) {
      await tabTo(selector);
      await Promise.all([page.waitForNavigation(), page.keyboard.press("Enter")]);
    }
    async function choose(selector, value) {
      await tabTo(selector);
      await page.keyboard.press("Home");
      for (let presses = 0; (await page.$eval(selector, (menu) => menu.value)) !== value; ++presses) {
        assert.ok(presses < 50, `${selector} has no ${value}`);
        await page.keyboard.press("ArrowDown");
      }
    }
    const back = () => page.evaluate(() => new Promise((done) => {
      addEventListener("popstate", () => done(), { once: true });
      history.back();
    }));

    await page.goto(pathToFileURL("report/index.html").href);
    await follow("a[href*=town]");
    assert.ok(await fits());
    assert.ok((await texts("#key span")).includes("missing tile"));

    // "Show me only the wrong moves."
    const everything = await picture();
    await choose("#query", "move");
    assert.notEqual(await picture(), everything);
    const causes = await texts("#places [data-label=Mostly]");
    assert.ok(causes.length > 0 && causes.every((cause) => cause.endsWith(" in move")), causes.join());
    await choose("#query", "all");
    await choose("#cause", "rim-refused");
    assert.deepEqual([...new Set(await texts("#places [data-label=Mostly]"))], ["rim-refused in height"]);
    await choose("#floor", "1");
    assert.deepEqual([...new Set(await texts("#places [data-label=Floor]"))], ["2"]);

    const before = await picture();
    await tabTo("#places button");
    await page.keyboard.press("Enter");
    const zoomed = await picture();
    assert.notEqual(zoomed, before);
    const command = await page.$eval("#pin-text", ({ value }) => value);
    const { verdict } = JSON.parse(execSync(`${command.replace("vicinity", '"$VICINITY"')} --json`));
    assert.equal(verdict.cause, "rim-refused");
    await page.keyboard.press("+");
    assert.notEqual(await picture(), zoomed);
    await back();
    assert.equal(await picture(), zoomed);
    await back();
    assert.equal(await picture(), before);

    for (const difference of await texts(".difference")) assert.match(difference, /^(It|The oracle) (?!.*e\+38)/);
    const spilt = await page.$$eval(".pair > svg, .pair > svg > text", (all) =>
      all.filter((part) => part.getBoundingClientRect().right > innerWidth).map(({ textContent }) => textContent));
    assert.deepEqual(spilt, []);

    await follow("nav a");
    await follow("a[href='manual.html']");
    assert.ok(await fits());
    await page.$$eval("pre, code", (all) => all.forEach((code) => code.remove()));
    assert.doesNotMatch(await page.$eval("body", ({ innerText }) => innerText), /`|\]\(|\*\*|^#|\| |<!--|\.md\b|!\[/m);
    assert.deepEqual(errors, []);
  });
}
