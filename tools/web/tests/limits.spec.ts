import { readFileSync, truncateSync } from "node:fs";
import { createServer } from "node:http";
import type { AddressInfo } from "node:net";
import { join } from "node:path";
import { gzipSync } from "node:zlib";
import { expect } from "@playwright/test";
import { writeLarge } from "./models.ts";
import { PAGE, ROOT, test } from "./user.ts";

test("info needs under 3 MB of compressed files", async ({ user, page }) => {
  const loaded = new Set<string>();
  page.on("request", (request) => loaded.add(request.url()));
  await page.goto(`${PAGE}index.html`);
  await user.pick(user.copyExample("linear"));
  await expect(page.getByText("Where it runs")).toBeVisible();

  const names = [...loaded]
    .filter((url) => url.startsWith(PAGE))
    .map((url) => url.slice(PAGE.length));
  expect(names).toContain("pirkit.wasm");
  expect(names).not.toContain("layout.js");
  const sizes = names.map((name) => gzipSync(readFileSync(join(ROOT, "build/web", name))).length);
  const total = sizes.reduce((sum, size) => sum + size);
  console.log(`The page loads ${total} bytes with gzip.`);
  expect(total).toBeLessThan(3e6);
});

test("500 MB of weights convert, while the page answers and can cancel", async ({ user, page }) => {
  test.slow();
  await user.pick(writeLarge(user, 500, "random"));
  await user.chooseDestination("Paddle 3.0");
  await user.press("Convert");
  await expect(page.locator("[role=progressbar][aria-valuenow]")).toBeVisible();
  await user.press("Cancel");
  await expect(page.getByText("Cancelled.")).toBeVisible();
  await expect.poll(() => page.workers()).toEqual([]);

  // A page that does the work itself could paint no frame in which the bar has moved.
  const steps = await page.evaluateHandle(() => {
    const seen = new Set<string | null | undefined>();
    const watch = (): void => {
      seen.add(document.querySelector("[role=progressbar]")?.ariaValueNow);
      requestAnimationFrame(watch);
    };
    watch();
    return seen;
  });
  await user.press("Convert");
  await page.getByRole("link", { name: /^Download/ }).waitFor();
  expect(await steps.evaluate((seen) => seen.size)).toBeGreaterThan(10);
  await user.download();
  expect(user.read("large_paddle3.0/large.pdiparams").length).toBeGreaterThan(500e6);
  await user.expectAgreement();
});

test("a model past the check's limit converts, and is said to be unchecked", async ({
  user,
  page,
}) => {
  test.slow();
  await user.pick(writeLarge(user, 604, "zeros"));
  await user.chooseDestination("Paddle 3.3");
  await user.press("Convert");
  await page.getByRole("link", { name: /^Download/ }).waitFor();
  const notice = page.getByRole("status").filter({ hasText: "The result has not been checked" });
  await expect(notice).toContainText("up to 600 MB");
  await expect(notice.locator("code")).toHaveText("pirkit check large.pir large_paddle3.3/");
});

test("a model past the page's limit is refused, with commands that work", async ({
  user,
  page,
}) => {
  const files = user.copyExample("linear");
  let workers = 0;
  page.on("worker", () => ++workers);
  truncateSync(user.path("linear.pdiparams"), 2.5e9);
  await user.pick(files);
  await expect(page.getByRole("alert")).toContainText(
    "Its files have 2.5 GB, and the page takes up to 2 GB.",
  );

  user.copyExample("linear");
  truncateSync(user.path("linear.pdmodel"), 150e6);
  await user.pick(files);
  await expect(page.getByRole("alert")).toContainText("Its program has 150 MB");
  expect(workers).toBe(0);

  user.copyExample("linear");
  expect(
    user.shell(`${await user.shownCommands()}\ntest -f linear_converted/linear.json`).status,
  ).toBe(0);
});

test.describe(() => {
  test.use({ expectedErrors: /Content Security Policy|Failed to load resource/ });

  test("the browser keeps the page from any other host", async ({ user }) => {
    let requests = 0;
    const other = createServer((_request, response) => response.end(String(++requests)));
    await new Promise<void>((resolve) => other.listen(0, "127.0.0.1", resolve));
    const url = `http://127.0.0.1:${(other.address() as AddressInfo).port}/`;
    const sending = user.page.evaluate((to) => fetch(to, { mode: "no-cors" }), url);
    await expect(sending).rejects.toThrow("Failed to fetch");
    other.close();
    expect(requests).toBe(0);
  });

  test("a part of the page that fails to load is tried again", async ({ user, page }) => {
    await page.route("**/pirkit.wasm", (route) => route.fulfill({ status: 503 }));
    await page.reload();
    const files = user.copyExample("linear");
    await user.pick(files);
    await expect(page.getByRole("alert")).toContainText(
      /pirkit.wasm: HTTP 503.*pirkit info linear.pdmodel/s,
    );
    await page.unrouteAll();
    await user.pick(files);
    await expect(page.getByText("Where it runs")).toBeVisible();
  });
});
