import { expect } from "@playwright/test";
import { chain } from "./models.ts";
import { test } from "./user.ts";

test("a cut is picked in the graph, and the result can be browsed", async ({ user, page }) => {
  await user.pick(user.copyExample("convnet"));
  await user.show("Convert");
  await user.press("Pick them in the graph");
  const details = page.getByRole("region", { name: "Selected op" });

  await page.getByRole("searchbox").fill("CONV2D_0.w_0");
  await page.keyboard.press("Enter");
  await expect(details.getByRole("heading", { level: 2 })).toHaveText("conv2d");
  await user.press("Start here");
  await page.getByRole("option", { name: /^pool2d/ }).click();
  await user.press("End here");
  await user.press("Show in the text");
  await expect(page.locator(".line.current")).toContainText("pd_op.pool2d");
  await user.show("Graph");
  await user.press("Go to Convert");
  expect(await user.shownCommands()).toContain("--inputs conv2d_1.tmp_0 --outputs pool2d_0.tmp_0");
  await user.convert();
  await user.expectAgreement();

  await user.show("Graph");
  await user.press("Result");
  await expect(page.getByRole("option").first()).toHaveAccessibleName(/^input conv2d_1.tmp_0/);
  await expect(page.getByRole("option", { name: /^softmax/ })).toHaveCount(0);
});

test("a loop's body is framed, and offers no cut", async ({ user, page }) => {
  await page.getByRole("button", { name: "Loop" }).click();
  await user.show("Graph");
  await expect(page.locator(".region")).toHaveText("while: body");
  await page.getByRole("option", { name: /^multiply/ }).click();
  await expect(page.getByText("Inside “while: body”")).toBeVisible();
  await expect(user.button("End here")).toBeHidden();

  const picture = page.locator(".viewport > svg");
  const width = Number(await picture.getAttribute("width"));
  await user.press("Zoom in");
  await expect(picture).toHaveAttribute("width", String(1.25 * width));
  await user.press("Fit");
  await expect(page.getByRole("option").last()).toBeInViewport();
});

test("the text is what print gives, and is searched by name", async ({ user, page }) => {
  await user.pick(user.copyExample("convnet"));
  await user.show("Text");
  const lines = page.locator(".line code");
  await lines.first().waitFor();
  expect(`${(await lines.allTextContents()).join("\n")}\n`).toBe(
    user.shell("pirkit print convnet.pdmodel").stdout,
  );

  // The text itself lacks the names of a legacy program's variables.
  await page.getByRole("searchbox").fill("relu_0.tmp_0");
  await expect(page.locator(".line.current")).toContainText("pd_op.relu");
  await page.getByRole("searchbox").fill("pd_op.add");
  await page.keyboard.press("Enter");
  await expect(page.getByRole("search")).toContainText("2 of 2");
  await page.getByRole("searchbox").fill("(no such [name");
  await expect(page.getByRole("search")).toContainText("Nothing found");
});

test("a model of thousands of ops is browsed in parts", async ({ user, page }) => {
  const ops = Array.from({ length: 5000 }, (_, i) => (i === 4321 ? "pd_op.tanh" : "pd_op.relu"));
  user.write("long.pir", chain(ops));
  await user.pick(["long.pir"]);
  await user.show("Graph");
  await expect(page.getByText("Nodes 1–400 of 5,002")).toBeVisible();
  await user.press("Later nodes");
  await expect(page.getByRole("option").first()).toHaveAccessibleName("relu %400 -1×4 f32");
  await page.getByRole("searchbox").fill("relu");
  await expect(page.getByText("4,999 matches; the first 50 are listed")).toBeVisible();
  await page.getByRole("searchbox").fill("tanh");
  await user.press("tanh %4322");
  await expect(page.getByRole("option", { selected: true })).toBeInViewport();

  await user.show("Text");
  await page.getByRole("searchbox").fill("tanh");
  await expect(page.locator(".line.current code mark")).toBeInViewport();
  expect(await page.locator(".line").count()).toBeLessThan(200);
});
