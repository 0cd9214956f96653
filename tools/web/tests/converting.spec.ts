import { expect } from "@playwright/test";
import type { Info } from "../src/model/reports.ts";
import { chain, weightedLoss } from "./models.ts";
import { test, type User } from "./user.ts";

function infoOf(user: User, model: string): Info {
  return JSON.parse(user.shell(`pirkit info ${model} --json`).stdout) as Info;
}

test("each destination gets the command line's files", async ({ user }) => {
  await user.pick(user.copyExample("classifier"));
  const destinations = {
    "Paddle 3.0": "--target 3.0 -o classifier_paddle3.0/classifier.json",
    "Paddle 2.6": "-o classifier_paddle2.6/classifier.pdmodel",
    OpenVINO: "--for openvino -o classifier_openvino/classifier.pdmodel",
    "Paddle Lite": "--for lite -o classifier_lite/classifier.pdmodel",
    Paddle2ONNX: "--for paddle2onnx -o classifier_paddle2onnx/classifier.json",
  };
  for (const [title, options] of Object.entries(destinations)) {
    await user.chooseDestination(title);
    expect(await user.shownCommands()).toBe(`pirkit convert classifier.json ${options}`);
    expect(await user.convert()).toHaveLength(2);
    await user.expectAgreement();
  }
});

test("the overview leads to a conversion, whose command can be copied", async ({
  user,
  page,
  context,
}) => {
  await context.grantPermissions(["clipboard-read", "clipboard-write"]);
  await user.pick(user.copyExample("loop"));
  await user.press("Convert for Paddle 3.1");
  await user.press("Copy");
  await expect(user.button("Copied")).toBeVisible();
  expect(await page.evaluate(() => navigator.clipboard.readText())).toBe(
    "pirkit convert loop.pdmodel --target 3.1 -o loop_paddle3.1/loop.json",
  );
  await user.convert();
  await user.expectAgreement();
});

test("a size is fixed, and a wrong one is refused", async ({ user, page }) => {
  await user.pick(user.copyExample("convnet"));
  await user.chooseDestination("OpenVINO");
  await page.getByLabel("Size 1 of image").fill("two");
  await expect(page.getByText("A size is a whole number")).toBeVisible();
  await expect(user.button("Convert")).toBeDisabled();

  await page.getByLabel("Size 1 of image").fill("２");
  await page.getByLabel("Size 2 of image").fill("5");
  await user.press("Convert");
  await user.expectErrorOf(await user.shownCommands());

  await page.getByLabel("Size 2 of image").fill("3");
  await user.convert();
  await user.expectAgreement();
  expect(infoOf(user, "convnet_openvino").outputs[0]?.shape).toEqual([2, 10]);
});

test("a size is freed", async ({ user, page }) => {
  await user.pick(user.copyExample("classifier"));
  await user.show("Convert");
  await page.getByLabel("Size 1 of image").clear();
  await user.convert();
  await user.expectAgreement();
  expect(infoOf(user, "classifier_edited").outputs[0]?.shape).toEqual([-1, 10]);
});

test("a model is cut, renamed, resized and simplified at once", async ({ user, page }) => {
  user.copyExample("convnet", "net/model");
  user.write("net/labels.txt", "cat\ndog\n");
  await user.drop(["net"]);
  await user.chooseDestination("Paddle 3.3");
  await page.getByRole("combobox", { name: "End at" }).fill("relu_0.tmp_0");
  await page.keyboard.press("Enter");
  await page.getByLabel("Name of the output relu_0.tmp_0").fill("特征");
  await page.getByLabel("Name of the input image").fill("a picture");
  await page.getByLabel("Size 1 of image").fill("4");
  await page.getByRole("checkbox", { name: "Simplify" }).check();
  expect(await user.convert()).toContain("net_paddle3.3/labels.txt");
  await user.expectAgreement();

  const { inputs, outputs, ops } = infoOf(user, "net_paddle3.3");
  expect(inputs).toMatchObject([{ name: "a picture", shape: [4, 3, 16, 16] }]);
  expect(outputs).toMatchObject([{ name: "特征", shape: [4, 4, 14, 14] }]);
  expect(Object.keys(ops).join()).not.toContain("batch_norm");
});

test("a wrong cut or name gets the command line's message, and can be mended", async ({
  user,
  page,
}) => {
  await user.pick(user.copyExample("linear"));
  await user.show("Convert");
  await page.getByRole("combobox", { name: "Start at" }).fill("relu_0.tmp");
  await user.press("Add to “Start at”");
  await user.expectErrorOf(
    "pirkit extract linear.pdmodel --inputs relu_0.tmp --outputs save_infer_model/scale_0.tmp_0 -o a.pdmodel",
  );
  await user.press("Remove relu_0.tmp");

  await page.getByLabel("Name of the input x").fill("a=b");
  await expect(user.button("Convert")).toBeDisabled();
  await page.getByLabel("Name of the input x").fill("linear_0.w_0");
  await user.press("Convert");
  await user.expectErrorOf(await user.shownCommands());
  await page.getByLabel("Name of the input x").fill("features");
  await user.convert();
  await user.expectAgreement();
});

test("a result that computes otherwise is warned of, and the check says where", async ({
  user,
  page,
}) => {
  user.write("loss.pir", weightedLoss());
  await user.pick(["loss.pir"]);
  await user.chooseDestination("Paddle 3.3");
  await user.convert();
  await page.getByText("Converted, with 1 warning").waitFor();
  await expect(page.getByRole("alert")).toContainText(
    /The outputs differ.*loss.pir: %1 = pd_op.sigmoid_cross_entropy/s,
  );
});

test("an unknown op is explained, can be kept, and leaves the result unchecked", async ({
  user,
  page,
}) => {
  user.write("custom.pir", chain(["pd_op.relu", "custom_op.magic"]));
  await user.pick(["custom.pir"]);
  await expect(page.locator(".supports > li", { hasText: "Paddle 2.6" })).toContainText(
    /Cannot run.*magic/,
  );
  await user.chooseDestination("Paddle 3.2");
  await user.press("Convert");
  await user.expectErrorOf(await user.shownCommands());

  await page.getByRole("checkbox", { name: "Keep unknown ops" }).check();
  await user.convert();
  await expect(page.getByRole("alert")).toContainText(/The result has not been checked.*magic/s);
});

test("a name that holds HTML or shell stays text", async ({ user, page }) => {
  const input = `<img src=x onerror="alert(1)">`;
  const output = `</text></svg><script>alert(2)</script> $(touch gone) '`;
  const file = "<b>it's.pir";
  user.write(file, chain(["pd_op.relu"], input, output));
  await user.pick([file]);
  await expect(page.getByRole("heading", { name: "<b>it's" })).toBeVisible();
  await expect(page.getByText(input, { exact: true })).toBeVisible();

  await user.show("Graph");
  await page.getByRole("option", { name: "relu </text></svg>" }).click();
  await user.press("End here");
  await user.show("Text");
  await page.getByRole("searchbox").fill("<img src");
  await expect(page.locator(".line.current code mark")).toHaveText("<img src");

  await user.chooseDestination("Paddle 3.3");
  await page.getByLabel(`Name of the input ${input}`).fill("<i>`id`</i>");
  await page.getByLabel(`Size 1 of ${input}`).fill("2");
  await user.press("Convert");
  await user.expectAgreement();
  await expect(page.locator("main").locator("img, script, b, i")).toHaveCount(0);
  await user.download();
  expect(user.shell("test ! -e gone").status).toBe(0);
});

test.describe("on Windows", () => {
  test.use({ userAgent: "Mozilla/5.0 (Windows NT 10.0; Win64; x64)" });

  test("the command is quoted for PowerShell", async ({ user, page }) => {
    await user.pick(user.copyExample("linear", "Li’s $net"));
    await user.show("Convert");
    await page.getByLabel("Size 1 of x").fill("2");
    expect(await user.shownCommands()).toBe(
      "pirkit convert 'Li’’s $net.pdmodel' --input-shape 'x=2,4' -o 'Li’’s $net_edited/Li’’s $net.pdmodel'",
    );
  });
});
