// Asking the page's own server. A refusal becomes an Error whose message is its reason, in English.

export async function request(path, { body, headers = {}, method = body === undefined ? "GET" : "POST" } = {}) {
  const asJson = method === "POST";
  const response = await fetch(path, {
    method,
    headers: { ...headers, ...(asJson && { "Content-Type": "application/json" }) },
    body: asJson ? JSON.stringify(body) : body,
  }).catch(() => {
    throw new Error("textgraph does not answer. Check that its window is still open.");
  });
  if (!response.ok) throw new Error((await response.json()).detail);
  return response;
}
