// The queue: one case after another, each claimed while it is open, the next one fetched ahead.
import { listen } from "./commands.js";
import { cardOf, current, desk, keepCollecting, moveTo, paint, skipped, step } from "./cursor.js";
import { allSent } from "./decisions.js";
import { entries, entryOf, filters, hearNews, loadMore, mark, markCurrent, neighbour } from "./entries.js";
import { complain, get, parse, post } from "./server.js";

const NEWS_MS = 5000;
const IDLE_MS = 5 * 60 * 1000;
const queue = document.getElementById("queue");
const { state } = queue.dataset;
const isWorkList = state === "waiting" || state === "escalated";

let ahead = null;
let loading = false;
let claiming = null;
let lastInput = Date.now();

const thread = () => desk()?.dataset.thread;
const stops = () => desk()?.dataset.stops.split(" ").map(cardOf).filter(Boolean) ?? [];
const isUndecided = (card) => card.dataset.state === (isWorkList ? state : "waiting");
const remaining = () => stops().filter((card) => isUndecided(card) && !skipped.has(card.dataset.key));
const claims = () => desk() && "mayDecide" in desk().dataset;
const fetchCase = (key, comment) => get(`/threads/${key}/case/`, [...filters, ["comment", comment ?? ""]]);

async function open(key, { comment, automatic = false, fresh = false } = {}) {
  loading = true;
  try {
    const early = !fresh && ahead?.key === key && (await ahead.html);
    document.getElementById("desk").replaceChildren(parse(early || (await fetchCase(key, comment))));
    queue.classList.remove("vacant");
    arrive({ comment, automatic, mayBeStale: Boolean(early) });
  } finally {
    loading = false;
  }
}

function arrive({ comment, automatic, mayBeStale } = {}) {
  markCurrent(thread());
  paint();
  moveTo(cardOf(comment) ?? remaining()[0] ?? stops()[0]);
  const key = neighbour(thread(), 1);
  // The next case may be the one that was just left, so its last decision must be saved first.
  ahead = key && { key, html: allSent().then(() => fetchCase(key)).catch(() => null) };
  settle(automatic, mayBeStale).catch(complain);
}

// A case fetched ahead may have been taken or worked on since. That is put right before it can be read.
async function settle(automatic, mayBeStale) {
  const [opened, first] = [desk(), current()];
  const facts = await claim();
  if (desk() !== opened || current() !== first || loading) return;
  if (automatic && isWorkList && (facts?.holder || !first)) {
    mark(thread(), { ...facts, done: !first });
    await nextCase();
  } else if (mayBeStale && facts && facts.waiting !== Number(opened.dataset.waiting)) {
    await open(thread(), { automatic, fresh: true });
  }
}

async function claim() {
  if (!claims()) return null;
  const opened = desk();
  const facts = await (claiming = post(`/threads/${thread()}/claim/`));
  const banner = opened.querySelector("#holder");
  banner.hidden = !facts.holder;
  banner.textContent = facts.holder && `${facts.holder} has this case open. Press n for the next one.`;
  return facts;
}

const release = () => claims() && post(`/threads/${thread()}/release/`).catch(() => {});

async function nextCase({ finish = true } = {}) {
  const from = thread();
  if (!neighbour(from, 1)) {
    loading = true;
    await allSent().then(loadMore).finally(() => (loading = false));
  }
  if (neighbour(from, 1)) return open(neighbour(from, 1), { automatic: true });
  if (!finish) return toast("This is the last case.");
  // A claim that is still on its way would outlast the release.
  await Promise.allSettled([claiming]);
  release();
  markCurrent(null);
  document.getElementById("desk").replaceChildren(document.getElementById("finished").content.cloneNode(true));
}

const previousCase = () => neighbour(thread(), -1) && open(neighbour(thread(), -1));

// Another thread's threat must not wait behind this one's off-topic chat.
function mustGiveWay() {
  const isUnfinished = remaining().length || "more" in desk().dataset;
  const next = entryOf(neighbour(thread(), 1));
  return isWorkList && isUnfinished && !remaining()[0]?.matches("[data-urgent]") && next?.matches("[data-urgent]:not(.visited)");
}

async function advance({ skipping } = {}) {
  if (mustGiveWay()) {
    entryOf(thread())?.removeAttribute("data-urgent");
    unfinish(thread());
    return nextCase();
  }
  if (remaining().length) return moveTo(remaining()[0]);
  if (!isWorkList) return skipping && page.commands.next();
  if ("more" in desk().dataset && !stops().every(isUndecided)) {
    loading = true;
    await allSent();
    return open(thread(), { fresh: true });
  }
  if (!stops().some(isUndecided)) mark(thread(), { done: true });
  return nextCase();
}

function unfinish(key) {
  mark(key, { done: false });
  entryOf(key)?.classList.remove("visited");
}

const page = {
  remaining,
  isLoading: () => loading,
  advance: (options) => advance(options).catch(complain),
  failed: unfinish,
  decided({ refused, made }, key) {
    if (refused.length) unfinish(key);
    // One decision shows at once; only a bulk one can have emptied other cases.
    if (refused.length || made > 1 || entryOf(key)?.matches(".done")) hearNews().catch(() => {});
  },
  undone(comments) {
    for (const one of comments) unfinish(one.thread);
    hearNews().catch(() => {});
    const here = comments.find(({ comment }) => cardOf(comment));
    return here ? moveTo(cardOf(here.comment)) : open(comments[0].thread, { comment: comments[0].comment, fresh: true });
  },
  commands: {
    next: () => step(stops(), 1) || nextCase({ finish: false }),
    previous: () => step(stops(), -1) || previousCase(),
    nextCase: () => nextCase({ finish: false }),
    previousCase,
    more: loadMore,
    open(link) {
      showCases(false);
      return open(link.parentElement.dataset.thread, { fresh: true });
    },
    openThread: () => location.assign(`/threads/${thread()}/?comment=${current()?.dataset.key ?? ""}`),
    reload: () => allSent().then(() => location.reload()),
    search() {
      showCases(true);
      document.querySelector("[name=q]").select();
    },
  },
};

const toggle = document.getElementById("show-cases");
function showCases(shown) {
  toggle.ariaPressed = document.querySelector("main").classList.toggle("show-cases", shown);
}
toggle.addEventListener("click", () => showCases());

async function keepListening() {
  try {
    if (!document.hidden) {
      if (Date.now() - lastInput < IDLE_MS) await claim();
      // With no case on screen there is nothing to move.
      if ((await hearNews()) && !entries().length && !document.activeElement.matches("input")) location.reload();
    }
  } catch {
    // The next round tries again, and a decision that fails says so itself.
  }
  setTimeout(keepListening, NEWS_MS);
}

for (const name of ["keydown", "pointerdown", "wheel"]) addEventListener(name, () => (lastInput = Date.now()));
addEventListener("pagehide", release);
document.querySelector(".filters").addEventListener("formdata", ({ formData }) => {
  for (const [name, value] of [...formData]) if (!value) formData.delete(name);
});

listen(page);
if (desk()) arrive();
keepCollecting(() => [...stops(), current()]);
setTimeout(keepListening, NEWS_MS);
