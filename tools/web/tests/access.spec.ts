// Languages, the keyboard, screen readers and small screens.
import { AxeBuilder } from "@axe-core/playwright";
import { expect, type Locator } from "@playwright/test";
import { en } from "../src/text/en.ts";
import { zh } from "../src/text/zh.ts";
import { test } from "./user.ts";

test("the keyboard alone does a cut and a conversion", async ({ user, page }) => {
  const tabTo = async (target: Locator): Promise<void> => {
    await target.waitFor();
    for (
      let i = 0;
      i < 60 && !(await target.evaluate((element) => element.matches(":focus")));
      ++i
    ) {
      await page.keyboard.press("Tab");
    }
    await expect(target).toBeFocused();
  };
  const type = async (...keys: string[]): Promise<void> => {
    for (const key of keys) await page.keyboard.press(key);
  };
  await tabTo(page.getByRole("button", { name: "Legacy convnet" }));
  await type("Enter");
  await expect(page.getByRole("heading", { name: "convnet" })).toBeFocused();
  await tabTo(page.getByRole("tab", { name: "Overview" }));
  await type("ArrowRight", "ArrowRight");
  await tabTo(page.getByRole("listbox"));
  await type("ArrowDown", "ArrowDown");
  await expect(page.getByRole("option", { selected: true })).toHaveAccessibleName(/^conv2d/);
  await tabTo(user.button("End here"));
  await type("Space", "Tab");
  await tabTo(user.button("Go to Convert"));
  await type("Enter", "Tab", "ArrowRight");
  await expect(page.getByRole("radio", { name: "Paddle 3.3" })).toBeChecked();
  await user.shownCommands();
  await tabTo(user.button("Convert"));
  await type("Enter");
  await expect(page.getByRole("link", { name: /^Download/ })).toBeFocused();
  const [download] = await Promise.all([page.waitForEvent("download"), type("Enter")]);
  expect(download.suggestedFilename()).toBe("convnet_paddle3.3.zip");
});

test.describe(() => {
  test.use({ locale: "zh-TW" });

  test("the language is the browser's, until another is chosen", async ({ user, page }) => {
    await expect(page.locator("html")).toHaveAttribute("lang", "zh-CN");
    await user.pick(user.copyExample("linear"), "选择文件");
    await expect(page.getByText("能在哪里运行")).toBeVisible();
    await user.press("English");
    await expect(page.getByText("Where it runs")).toBeVisible();
    await page.reload();
    await expect(page).toHaveTitle(en.title);
  });
});

const SCREENS = [
  { words: en, locale: "en-US", colorScheme: "light", viewport: { width: 1280, height: 800 } },
  { words: zh, locale: "zh-CN", colorScheme: "dark", viewport: { width: 320, height: 640 } },
] as const;

for (const { words, ...screen } of SCREENS) {
  test.describe(() => {
    test.use(screen);

    test(`each state is accessible, and fits ${screen.viewport.width} pixels in ${screen.locale}`, async ({
      user,
      page,
    }) => {
      const audit = async (sign: Locator): Promise<void> => {
        await sign.waitFor();
        const { violations } = await new AxeBuilder({ page }).setLegacyMode().analyze();
        expect(
          violations.flatMap(({ id, nodes }) => nodes.map(({ html }) => `${id}: ${html}`)),
        ).toEqual([]);
        expect(await page.evaluate(() => document.documentElement.scrollWidth)).toBeLessThanOrEqual(
          screen.viewport.width,
        );
      };
      const { tabs } = words.model;
      user.copyExample("classifier");
      await user.drop(["classifier.pdiparams"]);
      await audit(page.getByRole("alert"));
      await user.drop(["classifier.json"]);
      await audit(page.getByText(words.weights.missing));
      await user.show(tabs.graph);
      await page.getByRole("option").nth(1).click();
      await user.press(words.graph.cutHere.output);
      await audit(user.button(words.graph.toConvert));
      await user.show(tabs.convert);
      await user.press(words.convert.start);
      await audit(page.getByText(words.check.agreements.same));
      await user.show(tabs.text);
      await page.getByRole("searchbox").fill("conv");
      await audit(page.locator(".line.current"));
    });
  });
}
