// The API's reference, drawn from its OpenAPI schema, with a form to try each request.

import { data, element, field, fill, note, table } from "../../pages/assets/dom.js";
import { languageSwitch, say, t } from "../../pages/assets/language.js";
import { request } from "../../pages/assets/requests.js";

const nameIn = (reference) => reference.split("/").pop();
const resolved = (schema) => (schema.$ref ? data.components.schemas[nameIn(schema.$ref)] : schema);
const schemaOf = (body) => body && resolved(body.content["application/json"].schema);

function typeOf(schema) {
  if (schema.$ref) return nameIn(schema.$ref);
  if (schema.anyOf) return schema.anyOf.map(typeOf).join(" | ");
  return schema.type === "array" ? `${typeOf(schema.items)}[]` : schema.type;
}

// An object's fields, and then those of each object that it holds a list of.
function fields(title, schema) {
  const properties = Object.entries(schema.properties);
  const rows = properties.map(([name, property]) => element("tr", {},
    element("th", { scope: "row" }, element("code", {}, name)),
    element("td", {}, element("code", {}, typeOf(property))),
    element("td", {}, !schema.required?.includes(name) && element("span.tag", {}, t("optional")), " ", say(property.description ?? ""))));
  const nested = properties.map(([, { items }]) => items?.$ref && fields(nameIn(items.$ref), resolved(items)));
  return [element("div", {}, element("h3", {}, title), table(".plain.fields", [], rows)), nested];
}

function trial(path, example) {
  const body = example && element("textarea", { rows: 2, value: JSON.stringify(example) });
  const answer = element("pre", { ariaLive: "polite" });
  const onsubmit = async (event) => {
    event.preventDefault();
    try {
      const response = await request(`.${path}`, { body: body ? JSON.parse(body.value) : undefined });
      fill(answer, JSON.stringify(await response.json(), null, 2));
    } catch (error) {
      fill(answer, say(error.message));
    }
  };
  return element("form.stack", { onsubmit }, body && field("JSON", body), element("div", {}, element("button", {}, t("Send"))), answer);
}

function operation(path, method, { description, requestBody, responses }) {
  const asked = schemaOf(requestBody);
  return element("section.card.stack", {},
    element("h2", {}, element("span.tag.blue", {}, method.toUpperCase()), " ", path),
    element("p", {}, say(description)),
    asked && fields(t("Request"), asked),
    trial(path, asked?.examples[0]),
    element("details", {}, element("summary", {}, t("Answer")), element("div.stack", {}, fields("", schemaOf(responses[200])))));
}

document.title = `${t("API reference")} · textgraph`;
document.body.append(element("main.page.narrow.stack", {},
  element("header.spread", {},
    element("h1", {}, t("API reference")),
    element("nav.row", {}, element("a", { href: "." }, t("Try a text")), element("a", { href: "openapi.json" }, "openapi.json"), languageSwitch())),
  note(t("Send JSON. A refusal has a status of 400 or more, and its reason in the field detail.")),
  Object.entries(data.paths).map(([path, methods]) => Object.entries(methods).map((each) => operation(path, ...each)))));
