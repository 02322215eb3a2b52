import { Translator } from "../../shared/translator.js";

export const translator = new Translator({}, "en");

/** @type {(count: number, noun: string) => string} */
export const counted = (count, noun) =>
  `${count.toLocaleString("en")} ${noun}${Math.abs(count) === 1 ? "" : "s"}`;

/** @param {Record<string, string>} parameters */
export const address = (parameters) => `questions?${new URLSearchParams(parameters)}`;
