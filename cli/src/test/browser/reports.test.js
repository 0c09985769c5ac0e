// Run by BrowserIT, which writes the files that REPORTS names.
import assert from "node:assert/strict";
import { mkdirSync, readFileSync } from "node:fs";
import { createRequire } from "node:module";
import { after, test } from "node:test";
import { pathToFileURL } from "node:url";
import { chromium } from "playwright-core";

const require = createRequire(import.meta.url);
const file = (name) => `${process.env.REPORTS}/${name}`;
const read = (name) => readFileSync(file(name), "utf8");
const TRACES = ["failover", "long", "lasso", "faults", "awkward"];

const browser = await chromium.launch({
  executablePath: process.env.CHROMIUM,
  args: ["--disable-background-networking", "--host-resolver-rules=MAP * ~NOTFOUND"],
});
after(() => browser.close());
mkdirSync(file("screenshots"), { recursive: true });

/** Opens a page, hands it to the check, and fails on any console message, dialog or request. */
async function onPage(name, check, colorScheme = "light") {
  const context = await browser.newContext({ viewport: { width: 1280, height: 860 }, colorScheme, permissions: ["clipboard-read", "clipboard-write"] });
  const page = await context.newPage();
  const url = pathToFileURL(file(`${name}.html`)).href;
  const trouble = [];
  page.on("console", (message) => trouble.push(message.text()));
  page.on("pageerror", (error) => trouble.push(error.message));
  page.on("dialog", (dialog) => trouble.push(dialog.message()) && dialog.dismiss());
  page.on("request", (request) => request.url() !== url && trouble.push(request.url()));
  await page.goto(url);
  await check(page);
  await page.screenshot({ path: file(`screenshots/${name}.png`) });
  await context.close();
  assert.deepEqual(trouble, []);
}

const texts = (page, selector) => page.locator(selector).allTextContents();

test("steps by key, button and click, and highlights what changed", () =>
  onPage("failover", async (page) => {
    assert.deepEqual(await texts(page, ".position"), ["5 / 5"]);
    assert.deepEqual(await texts(page, ".acting .changed"), ["captures{m1/k1=1} → {m1/k1=2}"]);
    assert.match(await page.textContent(".handler"), /Provider \(CheckoutFailover\.java:\d+\)/);
    await page.keyboard.press("ArrowLeft");
    assert.deepEqual(await texts(page, ".acting .changed"), ["captures{} → {m1/k1=1}"]);
    await page.keyboard.press("Home");
    assert.deepEqual(await texts(page, ".changed"), []);
    assert.deepEqual(await texts(page, ".flights .field"), ["client → aPay[m1/k1]"]);
    await page.click("[aria-label='Step forwards']");
    assert.equal(await page.getAttribute(".row.current", "data-step"), "1");
    await page.click("[data-run=passing]");
    assert.match(await page.textContent(".panel h3"), /b: Replicate\[m1\/k1\] from a/);
    await page.click("[data-run=failing]");
    await page.click(".rerun button");
    assert.match(await page.evaluate(() => navigator.clipboard.readText()), /^testlab replay /);
    await page.click(".row[data-step='3']");
    assert.deepEqual(await texts(page, ".flights h4"), ["In flight: 4"]);
    assert.equal(await page.locator("svg > .arrow").count(), 4);
    assert.equal(await page.locator(".arrow.current").count(), 3);
    assert.ok((await texts(page, ".under-way .label")).includes("Replicate[m1/k1]"));
  }));

test("sets the causal past off from the rest, and marks faults", () =>
  onPage("faults", async (page) => {
    assert.ok((await page.locator(".event.fault").count()) >= 2);
    assert.ok((await page.locator(".event.outside").count()) >= 1);
    assert.equal(await page.locator(".event.violation:not(.outside)").count(), 1);
    assert.ok((await page.locator(".arrow.lost").count()) >= 1);
  }));

test("shows a lasso, in the dark", () =>
  onPage("lasso", async (page) => {
    const background = () => page.evaluate(() => getComputedStyle(document.body).backgroundColor);
    assert.deepEqual(await texts(page, ".loop text"), ["↻ for ever"]);
    const dark = await background();
    await page.click("#theme");
    assert.notEqual(await background(), dark);
    await page.click("#theme");
  }, "dark"));

test("keeps the step in sight among 2,000, and redraws no diagram to get there", () =>
  onPage("long", async (page) => {
    await page.evaluate(() => (document.querySelector(".arrow").isOriginal = true));
    for (const key of ["Home", "PageDown", "End", "PageUp"]) await page.keyboard.press(key);
    assert.deepEqual(await texts(page, ".acting .changed").then((all) => all[0]), "hops1980 → 1990");
    const [row, view] = await Promise.all([".row.current", ".diagram"].map((part) => page.locator(part).boundingBox()));
    assert.ok(row.y >= view.y && row.y + row.height <= view.y + view.height);
    const lastLane = await page.locator(".heads text").last().boundingBox();
    assert.ok(lastLane.x + lastLane.width <= view.x + view.width);
    assert.ok(await page.evaluate(() => document.querySelector(".arrow").isOriginal));
  }));

test("keeps awkward names as text, in a trace and in a run", async () => {
  for (const name of ["awkward", "run"]) {
    await onPage(name, async (page) => {
      assert.equal(await page.locator("img").count(), 0);
      assert.ok((await texts(page, ".card h4")).includes("</script><img src=x onerror=alert(1)>"));
      assert.ok((await texts(page, ".card h4")).includes("😀 ``` | <!--"));
    });
  }
});

test("the overview has verdicts, depths, savings, coverage and owners", () =>
  onPage("run", async (page) => {
    const overview = await page.textContent("#overview");
    for (const part of ["verified", "sampled", "product bug", "payments", "dpor: ", "client_is_paid in", "Budgets: time", "of 200"]) {
      assert.ok(overview.includes(part), part);
    }
    assert.ok((await page.locator(".depths rect").count()) > 10);
  }));

test("Mermaid's own parser takes every diagram, and loses no text", async () => {
  const page = await browser.newPage();
  await page.addScriptTag({ path: require.resolve("mermaid/dist/mermaid.min.js") });
  for (const name of TRACES) {
    const type = await page.evaluate(async (text) => (await mermaid.parse(text)).diagramType, read(`${name}.mermaid`));
    assert.equal(type, "sequence");
  }
  await page.evaluate(async (text) => (document.body.innerHTML = (await mermaid.render("id", text)).svg), read("awkward.mermaid"));
  const shown = await page.textContent("body");
  for (const part of ["a;b#1", "%0A::error", "😀", "<img src=x"]) assert.ok(shown.includes(part), part);
  assert.equal(await page.locator("img").count(), 0);
});

test("Quint's reader takes every ITF trace", () => {
  const { ofItf } = require("@informalsystems/quint/dist/src/itf.js");
  for (const name of TRACES) {
    const itf = JSON.parse(read(`${name}.itf`));
    const states = ofItf(itf);
    assert.equal(states.length, itf.states.length);
    states.forEach((state) => assert.deepEqual(state.args.filter((_, i) => i % 2 === 0).map((key) => key.value), itf.vars));
  }
  const awkward = JSON.stringify(ofItf(JSON.parse(read("awkward.itf"))), (_, value) => (typeof value === "bigint" ? `${value}` : value));
  assert.ok(awkward.includes('"value":"a;b#1"') && awkward.includes('"opcode":"Map"'));
  assert.equal(JSON.parse(read("lasso.itf")).loop, 0);
});

test("a ShiViz log matches its own expression, and each host counts up by one", () => {
  for (const name of TRACES) {
    const [pattern, , ...lines] = read(`${name}.shiviz`).split("\n");
    const events = [...lines.join("\n").matchAll(new RegExp(pattern, "g"))].map((match) => match.groups);
    assert.equal(2 * events.length + 1, lines.length);
    const counts = new Map();
    for (const { host, clock } of events) {
      counts.set(host, (counts.get(host) ?? 0) + 1);
      assert.equal(JSON.parse(clock)[host], counts.get(host));
      Object.entries(JSON.parse(clock)).forEach(([other, count]) => assert.ok(count <= counts.get(other)));
    }
  }
});
