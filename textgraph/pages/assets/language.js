// English or Chinese. `t` fills in the scripts' own templates; `say` recognises a finished message from Python.
// In a Chinese template {0} is the first blank as it is, {0*} is that blank translated too, and {0;} or {0,} is a
// list with that separator, whose items are translated.

import { button, contents, count } from "./dom.js";

const COOKIE = "textgraph-language"; // unlike other storage, it outlasts a change of port
const asked = new URLSearchParams(location.search).get("lang") ?? document.cookie.match(`${COOKIE}=(\\w+)`)?.[1];
export const chinese = (asked ?? navigator.language).toLowerCase().startsWith("zh");
document.documentElement.lang = chinese ? "zh-Hans" : "en";

export function t(template, ...values) {
  const shown = values.map((value) => (typeof value === "number" ? count(value) : value));
  if (chinese && template in contents.chinese.interface) {
    return contents.chinese.interface[template].replace(/\{(\d)\}/g, (_, at) => shown[at]);
  }
  let next = 0; // [text|texts] agrees with the last number before it
  return template.replace(/\{\}|\[(\w+)\|(\w+)\]/g, (_, one, many) =>
    (one ? (values[next - 1] === 1 ? one : many) : shown[next++]));
}

function patterns(catalogue) {
  const escaped = (text) => text.replace(/[.*+?^${}()|[\]\\]/g, "\\$&");
  return Object.entries(catalogue)
    .sort(([a], [b]) => b.replaceAll("{}", "").length - a.replaceAll("{}", "").length)
    .map(([english, template]) => [new RegExp(`^${english.split("{}").map(escaped).join("(.*?)")}$`, "s"), template]);
}

const MESSAGES = patterns(contents.chinese.messages);
const PARTS = patterns({ ...contents.chinese.messages, ...contents.chinese.parts });
const SEPARATORS = { ";": "；", ",": "，" };

function translated(text, known = PARTS) {
  const [pattern, template] = known.find(([each]) => each.test(text)) ?? [];
  if (!pattern) return text;
  const blanks = text.match(pattern).slice(1);
  return template.replace(/\{(\d)([*;,]?)\}/g, (_, at, kind) => {
    if (kind in SEPARATORS) return blanks[at].split(`${kind} `).map((item) => translated(item)).join(SEPARATORS[kind]);
    return kind ? translated(blanks[at]) : blanks[at];
  });
}

export function say(message) {
  return chinese ? message.split("\n").map((line) => translated(line, MESSAGES)).join("\n") : message;
}

export const sentences = (...some) => some.filter(Boolean).join(chinese ? "" : " ");

export function languageSwitch() {
  const other = chinese ? "en" : "zh";
  const switched = () => {
    document.cookie = `${COOKIE}=${other}; max-age=31536000; samesite=strict; path=/`;
    location.search = `lang=${other}`;
  };
  return Object.assign(button(".quiet.language", switched, chinese ? "English" : "中文"), { lang: other });
}
