// Requests that fail with a sentence fit to show.

const HEADERS = JSON.parse(document.body.getAttribute("hx-headers"));

async function request(path, options) {
  const reply = await fetch(path, options).catch(() => null);
  if (reply?.redirected) throw new Error("You are signed out. Reload the page to sign in again.");
  const isJson = reply?.headers.get("Content-Type") === "application/json";
  if (!reply?.ok) throw new Error(isJson ? (await reply.json()).message : failureText(reply?.status));
  return isJson ? reply.json() : reply.text();
}

export const get = (path, pairs = []) => request(`${path}?${new URLSearchParams(pairs)}`);

// With keepalive, a decision still arrives if the page is closed just after it.
export const post = (path, pairs = []) =>
  request(path, { method: "POST", headers: HEADERS, body: new URLSearchParams(pairs), keepalive: true });

export const each = (name, values) => [...values].map((value) => [name, value]);
export const complain = (error) => toast(error.message, "error");

export function parse(html) {
  const template = document.createElement("template");
  template.innerHTML = html;
  showLocalTimes(template.content);
  return template.content;
}
