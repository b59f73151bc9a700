/** Control characters, and those that reorder or break the text around them. */
const UNPRINTABLE = /[\p{Cc}\u061c\u200e\u200f\u2028-\u202e\u2066-\u2069]/gu;
/** Those of them that JSON.stringify lets through. */
const UNPRINTABLE_IN_JSON = /[\x7f-\x9f\u061c\u200e\u200f\u2028-\u202e\u2066-\u2069]/g;

const escape = (char: string) => `\\u${char.charCodeAt(0).toString(16).padStart(4, "0")}`;

/** Up to the last `@`, since people leave `@` and `/` in passwords unescaped. A URL taken for a path has one slash. */
const URL_PASSWORD = /(:[\\/]{1,2}[^\s:/"]{0,256}:)[^\s"]{1,1024}@/g;
const PORT_AND_PATH = /^\d+\//;
const QUERY_PASSWORD = /([?&;](?:password|passwd|pwd|sslpassword)=)[^\s&"]+/gi;

export function hidePasswords(text: string): string {
  return text
    .replace(URL_PASSWORD, (all, start: string) => (PORT_AND_PATH.test(all.slice(start.length)) ? all : `${start}***@`))
    .replace(QUERY_PASSWORD, "$1***");
}

/** One line that a terminal shows and does not obey. */
export function safeText(text: string): string {
  return hidePasswords(text).replace(UNPRINTABLE, (char) => (char === "\n" ? "\\n" : escape(char)));
}

/** The same JSON value, in characters that are safe on a terminal. */
export const safeJson = (json: string): string => json.replace(UNPRINTABLE_IN_JSON, escape);

/** Hides passwords first: a URL that has lost its `@` no longer shows where one was. */
export function shorten(text: string, charsMax: number): string {
  const hidden = hidePasswords(text.slice(0, charsMax + 2048));
  return hidden.length > charsMax ? `${hidden.slice(0, charsMax - 1).toWellFormed()}…` : hidden;
}

export const count = (n: number, noun: string, plural = `${noun}s`): string =>
  `${n.toLocaleString("en-US")} ${n === 1 ? noun : plural}`;

/** An argument of a command that is printed to be pasted. */
export const shellWord = (word: string): string =>
  /^[\w@%+=:,./-]+$/.test(word) ? word : `'${word.replaceAll("'", "'\\''")}'`;
