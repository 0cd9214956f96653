// How the page shows progress, messages, failures and commands.
import type { ComponentChildren, VNode } from "preact";
import { useEffect, useState } from "preact/hooks";
import type { Progress } from "../engine/job.ts";
import { CommandError, type Command } from "../engine/pirkit.ts";
import { shellWords } from "../model/shell.ts";
import { useWords } from "../text/language.ts";
import { Icon } from "./icon.tsx";
import type { Task } from "./task.ts";

export type Tone = "good" | "warning" | "bad";

export function Notice({
  tone,
  title,
  children,
}: {
  tone: Tone;
  title: string;
  children?: ComponentChildren;
}): VNode {
  return (
    <div class={`notice ${tone}`} role={tone === "bad" ? "alert" : "status"}>
      <p class="notice-title">
        <Icon name={tone} />
        {title}
      </p>
      {children}
    </div>
  );
}

/** Each message of pirkit's, with the indented lines that belong to it. */
export function splitMessages(text: string): { text: string; isWarning: boolean }[] {
  return text
    .split(/\n(?=\S)/)
    .map((message) => message.trimEnd())
    .filter((message) => message !== "")
    .map((message) => ({
      text: message,
      isWarning: /(?:^|: )(error|warning|note): /.exec(message)?.[1] === "warning",
    }));
}

/** What pirkit wrote to standard error, word for word. */
export function Messages({ text }: { text: string }): VNode {
  return (
    <ul class="messages" lang="en">
      {splitMessages(text).map((message, i) => (
        <li key={i} class={message.isWarning ? "is-warning" : undefined}>
          {message.text}
        </li>
      ))}
    </ul>
  );
}

const SHELL = navigator.userAgent.includes("Windows") ? "powershell" : "posix";

export function Commands({ commands }: { commands: readonly Command[] }): VNode {
  const words = useWords().command;
  const lines = commands.map((command) => shellWords(command, SHELL));
  const text = lines.map((line) => line.join(" ")).join("\n");
  const [copied, setCopied] = useState<string>();
  useEffect(() => {
    const timer = setTimeout(() => setCopied(undefined), 2000);
    return () => clearTimeout(timer);
  }, [copied]);
  return (
    <div class="commands" role="group" aria-label={words.label}>
      <div class="commands-head">
        <span>{SHELL === "powershell" ? "PowerShell" : words.label}</span>
        {/* Browsers offer the clipboard only over HTTPS and on localhost. */}
        {isSecureContext && (
          <button
            type="button"
            aria-live="polite"
            onClick={() => void navigator.clipboard.writeText(text).then(() => setCopied(text))}
          >
            {copied === text ? words.copied : words.copy}
          </button>
        )}
      </div>
      {lines.map((line, i) => (
        <code key={i} lang="en">
          {line.map((word, k) => [k > 0 && " ", <span key={k}>{word}</span>])}
        </code>
      ))}
    </div>
  );
}

export function Failure({
  title,
  error,
  children,
}: {
  title: string;
  error: unknown;
  children?: ComponentChildren;
}): VNode {
  const words = useWords().failure;
  const isPirkits = error instanceof CommandError && !error.isBrowsers;
  return (
    <Notice tone="bad" title={title}>
      {!isPirkits && <p>{words.browser}</p>}
      <Messages text={error instanceof Error ? error.message : String(error)} />
      {error instanceof CommandError &&
        (error.isBrowsers || /error: .*memory/i.test(error.message)) && (
          <>
            <p>{words.command}</p>
            <Commands commands={[error.command]} />
          </>
        )}
      {children}
    </Notice>
  );
}

export function Working({
  progress,
  onCancel,
}: {
  progress: Progress;
  onCancel: () => void;
}): VNode {
  const words = useWords();
  const label = words.activities[progress.activity];
  const percent = progress.fraction === undefined ? undefined : Math.round(100 * progress.fraction);
  return (
    <div class="working">
      <div>
        <p>
          <span role="status">{label}</span>
          {percent !== undefined && <span aria-hidden="true">{percent}%</span>}
        </p>
        <div class="bar" role="progressbar" aria-label={label} aria-valuenow={percent}>
          <div style={percent === undefined ? {} : { width: `${percent}%` }} />
        </div>
      </div>
      <button type="button" class="button" onClick={onCancel}>
        {words.cancel}
      </button>
    </div>
  );
}

/** Stands in for a view until its task is done. */
export function Pending({ task, failed }: { task: Task<unknown>; failed: string }): VNode | null {
  const words = useWords();
  if (task.is === "idle" || task.is === "done") return null;
  return (
    <div class="pending stack">
      {task.is === "running" && <Working progress={task.progress} onCancel={task.cancel} />}
      {task.is === "failed" && <Failure title={failed} error={task.error} />}
      {task.is === "cancelled" && <p role="status">{words.cancelled}</p>}
      {task.is !== "running" && (
        <button type="button" class="button" onClick={task.restart}>
          {words.retry}
        </button>
      )}
    </div>
  );
}
