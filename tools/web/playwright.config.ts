import { execSync } from "node:child_process";
import { defineConfig } from "@playwright/test";

const { CHROMIUM } = process.env;

export default defineConfig({
  testDir: "tests",
  outputDir: "../../build/web-tests",
  reporter: "list",
  fullyParallel: true,
  workers: 2,
  timeout: 120_000,
  expect: { timeout: 30_000 },
  // Playwright hands the port on in PIRKIT_PORT. The page is in a subfolder, as it is on most hosts.
  webServer: { command: "node serve.ts ../../build", wait: { stdout: /:(?<pirkit_port>\d+)\// } },
  use: {
    locale: "en-US",
    screenshot: "only-on-failure",
    launchOptions: {
      executablePath: CHROMIUM ?? execSync("command -v chromium").toString().trim(),
      args: ["--disable-gpu"],
    },
  },
});
