/** @import { ApiError } from "../store/api.js" */
/** @import { Strings } from "./types" */

const ERROR_STRINGS = {
  UNAUTHENTICATED: "Sign in to do that.",
  RATE_LIMITED: "Not so fast. Try again in {n} s.",
  NETWORK: "The comments cannot be reached just now.",
};
const UNITS = { year: 31_536_000, month: 2_592_000, day: 86_400, hour: 3_600, minute: 60 };

/** Puts strings, errors and times into the reader's language. */
export class Translator {
  /** @param {Strings} strings
   * @param {string} [lang] */
  constructor(strings, lang) {
    /** @type {Strings} */
    this.strings = { ...ERROR_STRINGS, ...strings };
    this.lang = lang;
    this.plurals = new Intl.PluralRules(lang);
    this.times = new Intl.RelativeTimeFormat(lang, { numeric: "auto", style: "short" });
  }

  /** Returns a string in the plural form for `n`, with `n` in place of `{n}`.
   * @param {string} name
   * @param {number | string} n */
  t = (name, n = "") => {
    const forms = this.strings[name];
    const text =
      typeof forms === "string"
        ? forms
        : (!n && forms.zero) || forms[this.plurals.select(+n)] || forms.other;
    return text.replace("{n}", () => n.toLocaleString(this.lang));
  };

  /** Returns the string for an error's code, or else its message. With no error, it is empty.
   * @param {unknown} error */
  explain(error) {
    if (!error) return "";
    const { code, extensions, message } = /** @type {ApiError} */ (error);
    return code in this.strings ? this.t(code, extensions.retryAfter) : String(message);
  }

  /** @param {string} instant */
  ago(instant) {
    const seconds = (Date.now() - Date.parse(instant)) / 1000;
    const [unit, size] = Object.entries(UNITS).find(([, size]) => seconds >= size) ?? [
      "second",
      Infinity,
    ];
    return this.times.format(-Math.floor(Math.max(seconds, 0) / size), /** @type {"day"} */ (unit));
  }
}
