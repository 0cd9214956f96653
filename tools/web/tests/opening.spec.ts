import { mkdirSync, truncateSync } from "node:fs";
import { expect } from "@playwright/test";
import type { Info } from "../src/model/reports.ts";
import { en } from "../src/text/en.ts";
import { test } from "./user.ts";

test("an example shows what info says", async ({ user, page }) => {
  await page.getByRole("button", { name: "Image classifier" }).click();
  user.copyExample("classifier");
  const info = JSON.parse(user.shell("pirkit info classifier.json --json").stdout) as Info;

  await expect(page.locator(".facts")).toContainText("Paddle 3.3");
  await expect(page.locator(".facts")).toContainText("Parameters610");
  await expect(page.getByText("image float32 [1, 3, 32, 32]")).toBeVisible();
  const supports = [
    ...info.releases.map((support) => ({ ...support, title: `Paddle ${support.release}` })),
    ...info.runtimes,
  ];
  expect(info.runtimes).not.toEqual([]);
  expect(supports.flatMap(({ reasons }) => reasons)).not.toEqual([]);
  for (const { title, runs, reasons, warnings = [] } of supports) {
    const row = page.locator(".supports > li", { has: page.getByText(title, { exact: true }) });
    for (const text of [en.runs[runs], ...reasons, ...warnings])
      await expect(row).toContainText(text);
  }
});

test("a picked folder brings the files beside its model along", async ({ user, page }) => {
  user.copyExample("convnet", "我的 模型/inference");
  user.write("我的 模型/inference.yml", "Global:\n  model_name: convnet\n");
  user.write("我的 模型/config.json", "{}");
  await user.pick(["我的 模型"], "Choose a folder");
  await expect(page.getByRole("heading", { name: "我的 模型" })).toBeVisible();
  await user.chooseDestination("Paddle 3.3");
  expect(await user.convert()).toEqual(
    ["config.json", "inference.json", "inference.pdiparams", "inference.yml"].map(
      (name) => `我的 模型_paddle3.3/${name}`,
    ),
  );
});

test("a dropped folder of several models asks which", async ({ user, page }) => {
  user.copyExample("convnet", "ocr/det/inference");
  user.copyExample("linear", "ocr/rec/a");
  user.copyExample("classifier", "ocr/rec/b");
  await user.drop(["ocr"]);
  await expect(page.locator(".programs button")).toHaveText([
    "ocr/det/inference.pdmodel",
    "ocr/rec/a.pdmodel",
    "ocr/rec/b.json",
  ]);
  await user.press("ocr/rec/a.pdmodel");
  await user.chooseDestination("Paddle 3.1");
  expect(await user.convert()).toEqual(["rec_paddle3.1/a.json", "rec_paddle3.1/a.pdiparams"]);
});

test("missing weights are asked for, and wrong ones are explained", async ({ user, page }) => {
  user.copyExample("convnet");
  user.copyExample("linear");
  await user.drop(["convnet.pdmodel"]);
  await expect(page.getByText("Choose or drop convnet.pdiparams")).toBeVisible();
  await user.chooseDestination("Paddle 3.0");

  await user.pick(["linear.pdiparams"], "Choose the weights");
  await user.expectErrorOf("pirkit info convnet.pdmodel --params linear.pdiparams");
  await user.drop(["convnet.pdiparams"]);
  await expect(page.getByRole("radio", { name: "Paddle 3.0" })).toBeChecked();
  await expect(user.button("Choose the weights")).toBeHidden();
  expect(await user.convert()).toContain("convnet_paddle3.0/convnet.pdiparams");
});

test("a model converts without its weights, and the page says so", async ({ user, page }) => {
  user.copyExample("convnet");
  user.shell("rm convnet.pdiparams");
  await user.pick(["convnet.pdmodel"]);
  await user.chooseDestination("Paddle 3.3");
  expect(await user.convert()).toEqual(["convnet_paddle3.3/convnet.json"]);
  await expect(page.getByText("only the program is written")).toBeVisible();
  await expect(page.getByText("the same made-up weights")).toBeVisible();
});

test("weights under another name serve the conversion and the check", async ({ user, page }) => {
  user.copyExample("convnet", "-net");
  user.shell("mv ./-net.pdiparams best.pdiparams");
  await user.pick(["-net.pdmodel", "best.pdiparams"]);
  await user.chooseDestination("Paddle 3.3");
  await page.getByRole("checkbox", { name: "Simplify" }).check();
  expect(await user.convert()).toContain("-net_paddle3.3/-net.pdiparams");
  await user.expectAgreement();
});

test("damaged files get the command line's message, and the next model opens", async ({
  user,
  page,
}) => {
  const files = user.copyExample("convnet");
  user.copyExample("classifier");
  const damaged = {
    "short.pdmodel": user.read("convnet.pdmodel").subarray(0, 3000),
    "short.json": user.read("classifier.json").subarray(0, 3000),
    "empty.pdmodel": "",
    "deep.pir": `(%0) = "a.b" () {a:${"[".repeat(100_000)}`,
    "page.pdmodel": "<!DOCTYPE html><html><script>alert(1)</script></html>",
    "only.pdiparams": user.read("convnet.pdiparams"),
    "model.zip": "PK\x03\x04 and so on",
  };
  for (const [name, content] of Object.entries(damaged)) {
    user.write(name, content);
    await user.pick([name]);
    await user.expectErrorOf(`pirkit info ${name}`);
  }
  user.write("notes/readme.txt", "no model");
  await user.drop(["notes"]);
  await user.expectErrorOf("pirkit info notes/");
  mkdirSync(user.path("nothing"));
  await user.drop(["nothing"]);
  await expect(page.getByRole("alert")).toHaveText("That folder holds no files.");

  await user.pick(files);
  await user.chooseDestination("Paddle 3.2");
  await user.convert();
  await user.expectAgreement();
});

test("truncated weights fail the conversion with the command line's message", async ({
  user,
  page,
}) => {
  const files = user.copyExample("convnet");
  truncateSync(user.path("convnet.pdiparams"), 5000);
  await user.pick(files);
  await user.chooseDestination("Paddle 3.3");
  await user.press("Convert");
  const alert = page.locator(".result").getByRole("alert");
  await expect(alert).toContainText("truncated");
  expect(await user.messagesIn(alert)).toBe(user.shell(await user.shownCommands()).stderr);
});

test("a file that is gone since it was picked is an error", async ({ user, page }) => {
  await user.pick(user.copyExample("convnet"));
  await user.chooseDestination("Paddle 3.3");
  user.shell("rm convnet.pdiparams");
  await user.press("Convert");
  await expect(page.getByRole("alert")).toContainText("convnet.pdiparams: error: cannot read");
});

test("a second model starts afresh", async ({ user, page }) => {
  await user.pick(user.copyExample("convnet"));
  await user.chooseDestination("Paddle 3.0");
  await page.getByLabel("Name of the input image").fill("picture");
  await user.convert();
  await user.drop(user.copyExample("linear"));
  await expect(page.getByRole("heading", { name: "linear" })).toBeVisible();
  await user.show("Convert");
  expect(await user.shownCommands()).toBe(
    "pirkit convert linear.pdmodel -o linear_edited/linear.pdmodel",
  );
  await user.convert();
  await user.press("Open another model");
  await expect(user.button("Choose files")).toBeVisible();
});
