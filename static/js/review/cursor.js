// The comment that keys and buttons act on, and the details beside it.
import { complain, each, get, parse } from "./server.js";

const NARROW = matchMedia("(max-width: 960px)");
const POLL_MS = 1500;

export const selected = new Set();
export const skipped = new Set();
// A note belongs to the comment it was typed for, until a decision on that comment has been saved.
export const drafts = new Map();
document.addEventListener("input", ({ target }) => target.id === "note" && drafts.set(current()?.dataset.key, target.value));

export const desk = () => document.querySelector(".desk");
export const cards = () => [...document.querySelectorAll(".comment")];
export const cardOf = (key) => document.getElementById(`comment-${key}`);
export const current = () => document.querySelector(".comment[aria-current]");

export function paint() {
  for (const card of cards()) {
    card.classList.toggle("selected", selected.has(card.dataset.key));
    card.classList.toggle("skipped", skipped.has(card.dataset.key));
  }
  const button = document.getElementById("selection");
  if (button) Object.assign(button, { hidden: !selected.size, textContent: `Decide ${selected.size} selected…` });
}

export function moveTo(card, { scroll = true } = {}) {
  if (!card) return;
  if (card !== current()) {
    current()?.removeAttribute("aria-current");
    card.ariaCurrent = "true";
    const note = document.getElementById("note");
    if (note) note.value = drafts.get(card.dataset.key) ?? "";
  }
  placeDetails();
  if (shownDetails()?.dataset.key !== card.dataset.key) loadDetails().catch(complain);
  if (!scroll) return;
  card.focus({ preventScroll: true });
  bringIntoView(card);
}

// What a comment answers stands above it, so a comment out of view comes to rest low on the screen.
function bringIntoView(card) {
  if (!isOnScreen(card, 1)) {
    card.scrollIntoView({ block: card.offsetHeight + 60 < visibleBounds().height ? "end" : "start" });
  }
  showMarkedWords(card);
}

function showMarkedWords(card) {
  const mark = card.querySelector(".long mark.strong");
  if (mark) mark.closest(".long").scrollTop = mark.offsetTop - 80;
}

function visibleBounds() {
  const { top, bottom } = document.querySelector(".scroller").getBoundingClientRect();
  const dock = document.querySelector(".dock").getBoundingClientRect();
  return new DOMRect(0, Math.max(top, 0), 0, Math.min(bottom, dock.top) - Math.max(top, 0));
}

export function isOnScreen(card, share) {
  const [box, bounds] = [card.getBoundingClientRect(), visibleBounds()];
  return Math.min(box.bottom, bounds.bottom) - Math.max(box.top, bounds.top) >= box.height * share - 1;
}

const shownDetails = () => document.querySelector(".details");

function placeDetails() {
  const details = document.getElementById("details");
  const home = NARROW.matches && current() ? current().parentElement : desk()?.querySelector(".side");
  if (details && details.parentElement !== home) home.append(details);
}
NARROW.addEventListener("change", placeDetails);

// One request at a time, so that running down a thread asks only about where the cursor stops.
let loadingDetails = false;
async function loadDetails() {
  const key = current()?.dataset.key;
  if (!key) return;
  shownDetails()?.classList.toggle("outdated", shownDetails().dataset.key !== key);
  if (loadingDetails) return;
  loadingDetails = true;
  const query = "forecast" in desk().dataset ? { forecast: 1 } : {};
  const html = await get(`/comments/${key}/details/`, query).finally(() => (loadingDetails = false));
  if (current()?.dataset.key !== key) return loadDetails();
  const details = document.getElementById("details");
  details.dispatchEvent(new Event("charts-leaving", { bubbles: true }));
  details.replaceChildren(parse(html));
  details.dispatchEvent(new Event("charts-added", { bubbles: true }));
}

export async function refresh(keys, { onlyScores = false } = {}) {
  const shown = keys.filter(cardOf);
  if (!shown.length) return;
  const html = await get(`/threads/${desk().dataset.thread}/cards/`, each("comment", shown.slice(0, 200)));
  for (const fresh of [...parse(html).children]) {
    const old = cardOf(fresh.dataset.key);
    // An edit must not slip in unnoticed between reading a comment and deciding it.
    if (onlyScores && old?.dataset.stamp !== fresh.dataset.stamp) delete old?.dataset.pending;
    else if (old && !(onlyScores && (old.dataset.state === "saving" || isUnchanged(old, fresh)))) replace(old, fresh);
  }
  paint();
}

function isUnchanged(old, fresh) {
  const flags = (card) => card.querySelector(".flags").textContent;
  return "pending" in fresh.dataset && flags(old) === flags(fresh);
}

function replace(old, fresh) {
  const hadFocus = old.contains(document.activeElement);
  const pictures = old.querySelectorAll(".picture");
  fresh.querySelectorAll(".picture").forEach((picture, at) => {
    picture.classList.toggle("revealed", Boolean(pictures[at]?.classList.contains("revealed")));
  });
  fresh.ariaCurrent = old.ariaCurrent;
  old.replaceWith(fresh);
  if (hadFocus) fresh.focus({ preventScroll: true });
  showMarkedWords(fresh);
}

// Scores and the words behind flags show as the worker delivers them.
export async function keepCollecting(candidates) {
  try {
    if (!document.hidden) {
      const pending = candidates().filter((card) => card && "pending" in card.dataset);
      await refresh(pending.map((card) => card.dataset.key), { onlyScores: true });
      if (document.querySelector(".details[data-pending]")) await loadDetails();
    }
  } catch {
    // Nobody is waiting on this, and the next round tries again.
  }
  setTimeout(keepCollecting, POLL_MS, candidates);
}

export function step(stops, direction) {
  const all = cards();
  const at = all.indexOf(current());
  const ahead = direction > 0 ? all.slice(at + 1) : all.slice(0, Math.max(at, 0)).reverse();
  const next = ahead.find((card) => stops.includes(card));
  moveTo(next);
  return Boolean(next);
}
