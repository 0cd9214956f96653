// A user of the page, who has the command line too. Every test also checks that the page raises no
// error and asks no other host for anything.
import { spawnSync } from "node:child_process";
import {
  cpSync,
  mkdirSync,
  mkdtempSync,
  readdirSync,
  readFileSync,
  rmSync,
  writeFileSync,
} from "node:fs";
import { tmpdir } from "node:os";
import { delimiter, dirname, join, resolve } from "node:path";
import { test as base, expect, type Locator, type Page } from "@playwright/test";
import { unzipSync } from "fflate";

export const ROOT = join(import.meta.dirname, "../../..");
export const PAGE = `http://127.0.0.1:${process.env.PIRKIT_PORT ?? ""}/web/`;
const BIN = resolve(ROOT, process.env.PIRKIT_BIN ?? "build/release/bin");

export class User {
  readonly page: Page;
  /** The user's own folder, in which commands run. */
  readonly home: string;

  constructor(page: Page, home: string) {
    this.page = page;
    this.home = home;
  }

  path(name: string): string {
    const path = join(this.home, name);
    mkdirSync(dirname(path), { recursive: true });
    return path;
  }

  write(name: string, content: string | Uint8Array): void {
    writeFileSync(this.path(name), content);
  }

  read(name: string): Buffer {
    return readFileSync(this.path(name));
  }

  /** Copies the files of an example, and returns their new names. */
  copyExample(example: string, stem = example): string[] {
    return readdirSync(join(ROOT, "examples"))
      .filter((name) => name.startsWith(`${example}.`))
      .map((name) => {
        const copy = stem + name.slice(example.length);
        cpSync(join(ROOT, "examples", name), this.path(copy));
        return copy;
      });
  }

  shell(script: string): { status: number | null; stdout: string; stderr: string } {
    const env = { ...process.env, PATH: BIN + delimiter + (process.env.PATH ?? "") };
    return spawnSync("sh", ["-ec", script], {
      cwd: this.home,
      env,
      encoding: "utf8",
      maxBuffer: 1 << 30,
    });
  }

  button(name: string): Locator {
    return this.page.getByRole("button", { name, exact: true });
  }

  async press(name: string): Promise<void> {
    await this.button(name).click();
  }

  async pick(names: string[], button = "Choose files"): Promise<void> {
    const dialog = this.page.waitForEvent("filechooser");
    await this.press(button);
    await (await dialog).setFiles(names.map((name) => this.path(name)));
  }

  /** Drags files or folders in from outside the browser. */
  async drop(names: string[]): Promise<void> {
    const session = await this.page.context().newCDPSession(this.page);
    const data = { items: [], files: names.map((name) => this.path(name)), dragOperationsMask: 1 };
    for (const type of ["dragEnter", "dragOver", "drop"] as const) {
      await session.send("Input.dispatchDragEvent", { type, x: 200, y: 200, data });
    }
  }

  async show(tab: string): Promise<void> {
    await this.page.getByRole("tab", { name: tab }).click();
  }

  async chooseDestination(title: string): Promise<void> {
    await this.show("Convert");
    await this.page.getByRole("radio", { name: title }).check();
  }

  async shownCommands(): Promise<string> {
    const lines = this.page.getByRole("group", { name: "Command line" }).first().locator("code");
    await lines.first().waitFor();
    return (await lines.allTextContents()).join("\n");
  }

  /** The messages of pirkit's within `part`, as it printed them. */
  async messagesIn(part: Locator): Promise<string> {
    return (await part.locator(".messages li").allTextContents())
      .map((line) => `${line}\n`)
      .join("");
  }

  /** Expects the page's error to be the one that `command` prints. */
  async expectErrorOf(command: string): Promise<void> {
    const { status, stderr } = this.shell(command);
    expect(status).toBe(1);
    await expect.poll(() => this.messagesIn(this.page.getByRole("alert"))).toBe(stderr);
  }

  /**
   * Downloads the result, runs the commands that the page shows, and expects the same files and the
   * same messages from both. Returns the files' paths.
   */
  async download(): Promise<string[]> {
    const link = this.page.getByRole("link", { name: /^Download/ });
    await link.waitFor();
    const [download] = await Promise.all([this.page.waitForEvent("download"), link.click()]);
    const archive = unzipSync(readFileSync(await download.path()));

    const { status, stderr } = this.shell(await this.shownCommands());
    expect(status, stderr).toBe(0);
    expect(await this.messagesIn(this.page.locator(".result > details"))).toBe(stderr);
    const folder = dirname(Object.keys(archive)[0] ?? "");
    const paths = readdirSync(this.path(folder))
      .map((name) => `${folder}/${name}`)
      .sort();
    expect(Object.keys(archive).sort()).toEqual(paths);
    for (const [path, bytes] of Object.entries(archive)) {
      expect(this.read(path).equals(bytes), `${path} has the command line's bytes`).toBe(true);
    }
    return paths;
  }

  async convert(): Promise<string[]> {
    await this.press("Convert");
    return this.download();
  }

  async expectAgreement(): Promise<void> {
    await this.page.getByText("The outputs agree").waitFor();
  }
}

export const test = base.extend<{ user: User; expectedErrors: RegExp | undefined }>({
  expectedErrors: [undefined, { option: true }],
  user: async ({ page, expectedErrors }, use) => {
    const faults: string[] = [];
    page.on("pageerror", (error) => faults.push(error.message));
    page.on("dialog", (dialog) => faults.push(`a dialog: ${dialog.message()}`));
    page.on("console", (message) => {
      if (message.type() === "error" && !expectedErrors?.test(message.text()))
        faults.push(message.text());
    });
    page.on("request", (request) => {
      const isOwn = request.url().startsWith(PAGE) || request.url().startsWith("blob:");
      if (!isOwn || request.method() !== "GET") faults.push(`a request: ${request.url()}`);
    });
    page.on("worker", (worker) => {
      if (!worker.url().startsWith("blob:"))
        faults.push(`outside the page's policy: ${worker.url()}`);
    });
    const home = mkdtempSync(join(tmpdir(), "pirkit-web-"));
    await page.goto(PAGE);
    await use(new User(page, home));
    rmSync(home, { recursive: true });
    expect(faults).toEqual([]);
  },
});
