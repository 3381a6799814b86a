// The list of cases. Entries are marked and added to, and never move.
import { each, get, parse } from "./server.js";

const { state, since } = document.getElementById("queue").dataset;
const list = document.getElementById("entries");

export const filters = [...new URLSearchParams(location.search)].filter(([name]) => name !== "comment");
export const entries = () => [...list.querySelectorAll("[data-thread]")];
export const entryOf = (thread) => list.querySelector(`[data-thread="${thread}"]`);
const unfinished = () => entries().filter((entry) => !entry.matches(".done"));
const have = (some) => each("have", some.map((entry) => entry.dataset.thread));

export function markCurrent(thread) {
  list.querySelector("[aria-current]")?.removeAttribute("aria-current");
  const entry = entryOf(thread);
  if (!entry) return;
  entry.firstElementChild.ariaCurrent = "true";
  entry.classList.add("visited");
  entry.scrollIntoView({ block: "nearest" });
}

export function mark(thread, { holder, waiting, done = state === "waiting" && waiting === 0 }) {
  const entry = entryOf(thread);
  if (!entry) return;
  entry.classList.toggle("done", done);
  entry.classList.toggle("held", Boolean(holder));
  const count = state === "waiting" && waiting > 1 ? `${waiting} waiting` : "";
  entry.querySelector(".entry-note").textContent = done ? "Done" : holder ? `with ${holder}` : count;
}

export function neighbour(thread, direction) {
  const all = entries();
  const at = all.indexOf(entryOf(thread));
  if (direction < 0) return all[at - 1]?.dataset.thread;
  const free = (entry) => !entry.matches(".done, .held");
  const passedOver = (entry) => free(entry) && !entry.matches(".visited");
  return (all.slice(at + 1).find(free) ?? all.find(passedOver))?.dataset.thread;
}

export async function loadMore() {
  const more = list.querySelector(".more");
  if (!more) return;
  const fresh = parse(await get("/queue/more/", [...filters, ...have(unfinished().slice(-900))]));
  for (const entry of fresh.querySelectorAll("[data-thread]")) {
    const old = entryOf(entry.dataset.thread);
    old?.classList.remove("done", "visited");
    if (old) entry.remove();
  }
  more.replaceWith(fresh);
}

export async function hearNews() {
  const news = await get("/queue/news/", [...filters, ["since", since], ...have(unfinished().slice(0, 200))]);
  for (const [thread, facts] of Object.entries(news.cases)) mark(thread, facts);
  for (const count of document.querySelectorAll("[data-count]")) {
    count.textContent = news.counts[count.dataset.count].toLocaleString("en");
  }
  document.getElementById("backlog").innerHTML = news.backlog;
  const offer = document.getElementById("arrivals");
  const text = `Show ${news.arrivals.toLocaleString("en")} new`;
  offer.hidden = !news.arrivals;
  if (offer.textContent !== text) offer.textContent = text;
  return news.arrivals;
}
