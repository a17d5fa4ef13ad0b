/** @file Drives the page as a reader would. `.ci/page` runs it. */

/** @import { Page } from "playwright-core" */
import assert from "node:assert/strict";
import { once } from "node:events";
import { readFileSync } from "node:fs";
import { test } from "node:test";
import { fileURLToPath } from "node:url";
import { inArabic, inChinese, MARKUP, withMarkup } from "./corpora.js";
import { open, pivot } from "./harness.js";

const SAMPLE = "sample.index";
pivot("build", "--src", "en", "--pivot", "de,fr", "--index", SAMPLE);

/** @param {string} name */
const released = (name) =>
  fileURLToPath(new URL(`../../fixtures/released/${name}.index`, import.meta.url));

/** @type {(page: Page, name: string | RegExp) => Promise<void>} */
const press = (page, name) => page.getByRole("button", { name, exact: true }).first().click();

/** @type {(page: Page, name: string | RegExp) => Promise<void>} */
const follow = (page, name) => page.getByRole("link", { name, exact: true }).last().click();

/** @type {(page: Page, name: string) => Promise<string>} */
async function download(page, name) {
  const [file] = await Promise.all([
    page.waitForEvent("download"),
    press(page, `Download ${name}`),
  ]);
  assert.equal(file.suggestedFilename(), name);
  return file.path();
}

test("a phrase is completed by keyboard, and the address and back button follow", async (t) => {
  const { page, texts } = await open(t, SAMPLE);
  await page.keyboard.insertText("under c");
  await page.getByRole("option", { name: "under control", exact: true }).waitFor();
  await page.keyboard.press("ArrowDown");
  await page.keyboard.press("Enter");
  assert.ok((await texts(".row .phrase")).includes("in check"));
  assert.ok(page.url().endsWith("/?phrase=under+control"));

  await follow(page, "in check");
  assert.ok((await texts(".row .phrase")).includes("under control"));
  assert.equal(await page.title(), "in check · pivot");

  await page.goBack();
  assert.deepEqual(await texts(".flow .source"), ["under control"]);
  assert.equal(await page.getByRole("combobox").inputValue(), "under control");
});

test("answers come by sense, with their flow and examples, and fit a phone", async (t) => {
  const { page, texts } = await open(t, SAMPLE, "?phrase=bank&all=1");
  const sense = (/** @type {string} */ name) => `.group:has(h2:has-text("${name}")) .phrase`;
  assert.equal((await texts(sense("banque")))[0], "lender");
  assert.equal((await texts(sense("Ufer")))[0], "shore");
  assert.ok((await page.locator(".flow svg path").count()) >= 4);
  const marked = await texts(".evidence:visible .text mark");
  assert.ok(["bank", "lender", "shore"].every((word) => marked.includes(word)));

  await page.setViewportSize({ width: 340, height: 700 });
  assert.ok(await page.evaluate(() => document.documentElement.scrollWidth <= innerWidth));
  const paper = () => page.evaluate(() => getComputedStyle(document.documentElement).background);
  const light = await paper();
  await page.emulateMedia({ colorScheme: "dark" });
  assert.notEqual(await paper(), light);

  await follow(page, "fr banque");
  assert.ok(!(await texts(".row .phrase")).includes("shore"));
});

test("a phrase of a sentence is replaced where it stands", async (t) => {
  const { page, texts } = await open(t, SAMPLE, "?view=sentence");
  const sentence = "Zoë 🙂 and I want to buy a car, and you want to buy a house.";
  await page.keyboard.insertText(sentence);
  await page.keyboard.press("Enter");
  await page.getByRole("button", { name: "buy" }).last().press("Enter");
  await follow(page, "purchase");
  assert.deepEqual(await texts(".sentence"), [sentence.replace("buy a house", "purchase a house")]);

  await page.goBack();
  await press(page, "car");
  await page.getByRole("link", { name: "an automobile", exact: true }).first().click();
  assert.deepEqual(await texts(".sentence"), [sentence.replace("a car", "an automobile")]);
});

test("terms are refused, kept, taken back, downloaded and loaded again", async (t) => {
  const { page, texts } = await open(t, SAMPLE, "?view=terms");
  const pairOf = async (/** @type {number} */ group) =>
    (await texts(`.group:nth-child(${group}) .phrase`)).slice(0, 2);
  const [[first, second], [third, fourth]] = [await pairOf(1), await pairOf(2)];
  await press(page, "Places");
  assert.equal(
    (await texts(".evidence:visible .text mark"))[0]?.toLowerCase(),
    first?.toLowerCase(),
  );
  await press(page, `Refuse ${second} for ${first}`);
  await press(page, `Refuse ${fourth} for ${third}`);
  await press(page, `Undo refusing ${fourth} for ${third}`);

  await page.goto("/?phrase=buy");
  await press(page, "Refuse purchase for buy");
  await page.reload();
  assert.ok(!(await texts(".row .phrase")).includes("purchase"));

  await follow(page, "Review 2");
  const list = await download(page, "rejected.tsv");
  assert.equal(readFileSync(list, "utf8"), `${first}\t${second}\nbuy\tpurchase\n`);
  const synonyms = readFileSync(await download(page, "synonyms.txt"), "utf8");
  const dump = ["dump", "--index", SAMPLE, "--format", "solr"];
  assert.equal(synonyms, pivot(...dump, "--reject", list));
  assert.notEqual(synonyms, pivot(...dump));

  await press(page, "Clear all");
  await press(page, "Undo");
  assert.deepEqual(await texts("#refused-count"), ["2"]);
  await press(page, "Clear all");
  const picker = page.locator("input[type=file]");
  await picker.setInputFiles({ name: "bad.tsv", mimeType: "", buffer: Buffer.from("a\tb\nc\n") });
  await page.getByText("bad.tsv, line 2").waitFor();
  await picker.setInputFiles(list);
  await page.getByText("Added 2 pairs").waitFor();
  assert.deepEqual(await texts(".pairs .phrase"), ["buy", "purchase", first, second]);
});

test("a refused phrase that begins like a comment is not downloaded as one", async (t) => {
  const { page } = await open(t, SAMPLE, "?view=review");
  const buffer = Buffer.from(" # of\tnumber of\n");
  await page.locator("input[type=file]").setInputFiles({ name: "a.tsv", mimeType: "", buffer });
  await page.getByText("Added 1 pair").waitFor();
  assert.deepEqual(readFileSync(await download(page, "rejected.tsv")), buffer);
});

test("markup in the corpus, in a file's name and in the address stays text", async (t) => {
  const { page, texts } = await open(t, withMarkup(), "?phrase=car&all=1");
  const madeElements = () => page.locator("main img, main i").count();
  assert.ok((await texts(".text"))[0]?.includes(MARKUP));
  assert.equal((await texts(".text mark"))[0], "car");
  assert.equal((await texts(".translation mark"))[0], "voiture");
  assert.match((await texts(".examples figcaption"))[0] ?? "", /^<i>notes\.en:\d+$/);
  assert.equal(await madeElements(), 0);

  await page.goto(`/?${new URLSearchParams({ phrase: MARKUP })}`);
  assert.deepEqual(await texts("h1"), [MARKUP]);
  assert.equal(await madeElements(), 0);
});

test("right-to-left text runs that way, and so does its flow", async (t) => {
  const { page, texts } = await open(t, inArabic(), "?phrase=بيت&all=1");
  assert.equal((await texts(".row .phrase"))[0], "منزل");
  assert.equal(await page.locator(".text:dir(ltr), .translation:dir(rtl)").count(), 0);
  const left = async (/** @type {string} */ it) => (await page.locator(it).boundingBox())?.x ?? NaN;
  assert.ok((await left(".source")) > (await left(".targets")));
});

test("a sentence needs no spaces", async (t) => {
  const { page, texts } = await open(t, inChinese(), "?view=sentence&sentence=我们需要医生。");
  await press(page, "医生");
  await follow(page, "大夫");
  assert.deepEqual(await texts(".sentence"), ["我们需要大夫。"]);
});

test("an empty answer and a failure say why", async (t) => {
  const { page, server, texts } = await open(t, SAMPLE, "?phrase=under+contrl");
  assert.match((await texts(".notice")).join(), /Unknown word: "contrl"/);
  await follow(page, "under control");
  assert.ok((await texts(".row .phrase")).includes("in check"));

  await page.goto(`/?phrase=${"a".repeat(1001)}`);
  assert.match((await texts("[role=alert]")).join(), /the limit is 1000/);
  server.kill();
  await once(server, "exit");
  await press(page, "Try again");
  assert.match((await texts("[role=alert]")).join(), /does not answer/);
});

test("an index says what it lacks", async (t) => {
  const old = await open(t, released("v1-pivot"));
  await old.page.locator(".suggestions a").first().click();
  assert.match((await old.texts(".hint")).join(), /no example sentences/);

  pivot("pack", "--index", SAMPLE, "--output", "packed.index");
  const packed = await open(t, "packed.index", "?phrase=buy");
  assert.deepEqual(await packed.texts(".row .phrase, .flow"), ["purchase"]);

  const { page, texts } = await open(t, released("v1-dirt"), "?phrase=X+grows+Y");
  assert.deepEqual(await texts(".row .phrase"), ["X sells Y"]);
  assert.match((await texts(".hint")).join(), /no translations/);
  await follow(page, "Sentence");
  assert.match((await texts(".notice")).join(), /can’t weigh a sentence/);
  await follow(page, "Terms");
  assert.match((await texts(".notice")).join(), /no translations/);
});
