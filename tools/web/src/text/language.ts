import { createContext } from "preact";
import { useContext } from "preact/hooks";
import { en, type Words } from "./en.ts";
import { zh } from "./zh.ts";

export const LANGUAGES = {
  en: { name: "English", tag: "en", words: en },
  zh: { name: "中文", tag: "zh-CN", words: zh },
};

export type Language = keyof typeof LANGUAGES;

const STORAGE_KEY = "pirkit-language";

function stored(): string | null {
  try {
    return localStorage.getItem(STORAGE_KEY);
  } catch {
    return null; // The user has turned storage off.
  }
}

/** The language that the user last chose, or else the first of the browser's that the page has. */
export function preferredLanguage(): Language {
  const codes = [stored(), ...navigator.languages].map((tag) => tag?.split("-")[0]);
  return codes.find((code) => code === "en" || code === "zh") ?? "en";
}

export function rememberLanguage(language: Language): void {
  try {
    localStorage.setItem(STORAGE_KEY, language);
  } catch {
    // The choice then lasts as long as the page.
  }
}

export const WordsContext = createContext(en);

export function useWords(): Words {
  return useContext(WordsContext);
}

export function sizeText(bytes: number): string {
  const units = ["B", "kB", "MB", "GB", "TB"];
  const rounded = Number(bytes.toPrecision(3));
  const power = Math.min(Math.floor(Math.log10(Math.max(rounded, 1)) / 3), units.length - 1);
  return `${rounded / 1000 ** power} ${units[power] ?? ""}`;
}
