// The app's requests, which carry its token, and the state that every screen follows.

import { data, element } from "../../../pages/assets/dom.js";
import { t } from "../../../pages/assets/language.js";
import { request } from "../../../pages/assets/requests.js";

// The token comes after #, which is never sent. Unlike a cookie, storage is not shown to servers on other ports.
const given = location.hash.match(/^#token=(.+)/)?.[1];
if (given) {
  localStorage.setItem("token", given);
  history.replaceState(null, "", `${location.pathname}${location.search}`);
}
const send = (path, options) => request(path, { ...options, headers: { Authorization: `Bearer ${localStorage.getItem("token")}` } });

export const get = async (path, query = {}) => (await send(`${path}?${new URLSearchParams(query)}`)).json();
export const post = async (path, body) => (await send(path, { body })).json();

export async function upload(path, file) {
  if (file.size > data.max_upload) throw new Error(t("{} is over the limit of {} MB. Split it.", file.name, data.max_upload / 2 ** 20));
  return (await send(`${path}?${new URLSearchParams({ name: file.name })}`, { method: "PUT", body: file })).json();
}

export async function download(path, name) {
  const href = URL.createObjectURL(await (await send(path)).blob());
  element("a", { href, download: name }).click();
  setTimeout(() => URL.revokeObjectURL(href), 60_000);
}

export const state = { status: null, classes: [], onchange: () => {} };

export async function refresh() {
  const status = await get("/status");
  const renewed = status.version !== state.status?.version;
  if (renewed) state.classes = status.corpus ? await get("/classes") : [];
  state.status = status;
  state.onchange(renewed);
}
