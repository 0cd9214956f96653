import type { VNode } from "preact";
import { useEffect, useLayoutEffect, useRef, useState } from "preact/hooks";
import type { Job } from "../engine/job.ts";
import type { Files } from "../engine/tasks.ts";
import { NO_CHOICES } from "../model/choices.ts";
import { openFiles, openSource, type Opening } from "../model/opening.ts";
import { droppedFiles } from "../model/picking.ts";
import { findPrograms, withWeights, type Source } from "../model/source.ts";
import { lacksWeights } from "../model/work.ts";
import {
  LANGUAGES,
  preferredLanguage,
  rememberLanguage,
  WordsContext,
  type Language,
} from "../text/language.ts";
import { Switch } from "./controls.tsx";
import { Icon } from "./icon.tsx";
import { ModelView, type Tab } from "./model_view.tsx";
import { Start } from "./start.tsx";
import { useTask, valueOf } from "./task.ts";

/** Takes files that are dropped anywhere on the page. Returns whether some are held over it. */
function useDrop(onDrop: (files: Promise<Files>) => void): boolean {
  const [depth, setDepth] = useState(0);
  const handler = useRef(onDrop);
  handler.current = onDrop;
  useEffect(() => {
    const listening = new AbortController();
    const on = (
      type: "dragenter" | "dragleave" | "dragover" | "drop",
      act?: (transfer: DataTransfer) => void,
    ): void => {
      const listener = (event: DragEvent): void => {
        if (!event.dataTransfer?.types.includes("Files")) return;
        event.preventDefault();
        act?.(event.dataTransfer);
      };
      addEventListener(type, listener, listening);
    };
    // Each element that the pointer crosses is entered before the last one is left.
    on("dragenter", () => setDepth((count) => count + 1));
    on("dragleave", () => setDepth((count) => Math.max(count - 1, 0)));
    on("dragover");
    on("drop", (transfer) => {
      setDepth(0);
      handler.current(droppedFiles(transfer));
    });
    return () => listening.abort();
  }, []);
  return depth > 0;
}

export function App(): VNode {
  const [language, setLanguage] = useState(preferredLanguage);
  const { words, tag } = LANGUAGES[language];
  useLayoutEffect(() => {
    document.documentElement.lang = tag;
    document.title = words.title;
  }, [language]);

  const [request, setRequest] = useState<{ open: (job: Job) => Promise<Opening> }>();
  const opening = useTask(request?.open, [request]);
  const opened = valueOf(opening);
  const model = opened?.is === "open" ? opened : undefined;
  // These outlive the view of a model, which is opened anew when it gets its weights.
  const [choices, setChoices] = useState(NO_CHOICES);
  const [tab, setTab] = useState<Tab>("overview");

  const choose = (source: Source): void => setRequest({ open: (job) => openSource(source, job) });
  const open = (files: Files | Promise<Files>): void => {
    setChoices(NO_CHOICES);
    setTab("overview");
    setRequest({ open: async (job) => openFiles(await files, job) });
  };
  const openOrAddWeights = async (dropped: Promise<Files>): Promise<void> => {
    const files = await dropped;
    const areWeights =
      model && lacksWeights(model.info) && (await findPrograms(files)).length === 0;
    if (areWeights) choose(withWeights(model.source, files));
    else open(files);
  };
  const isDropping = useDrop(
    (dropped) => void openOrAddWeights(dropped).catch(() => open(dropped)),
  );

  return (
    <WordsContext.Provider value={words}>
      <header class="top">
        <p class="brand">
          <img src="icon.svg" alt="" width="28" height="28" />
          <strong>pirkit</strong>
          <span>{words.tagline}</span>
        </p>
        <Switch
          label={words.language}
          options={Object.entries(LANGUAGES).map(([value, { name, tag }]) => ({
            value: value as Language,
            name,
            lang: tag,
          }))}
          value={language}
          onChange={(chosen) => {
            rememberLanguage(chosen);
            setLanguage(chosen);
          }}
        />
      </header>
      <main>
        {model ? (
          <ModelView
            model={model}
            choices={choices}
            tab={tab}
            onChoices={setChoices}
            onTab={setTab}
            onWeights={(files) => choose(withWeights(model.source, files))}
            onClose={() => setRequest(undefined)}
          />
        ) : (
          <Start opening={opening} onOpen={open} onChoose={choose} />
        )}
      </main>
      <footer>
        <Icon name="lock" />
        <span>
          {words.footer}{" "}
          <a href="licences.txt" target="_blank">
            {words.licences}
          </a>
        </span>
      </footer>
      {isDropping && (
        <div class="drop-cover">
          <Icon name="open" />
          {words.dropNow}
        </div>
      )}
    </WordsContext.Provider>
  );
}
