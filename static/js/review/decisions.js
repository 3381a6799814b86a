// The cursor moves on at once, while decisions reach the server one after another, in order.
import { cardOf, cards, current, desk, drafts, refresh } from "./cursor.js";
import { complain, each, post } from "./server.js";

const UNDOABLE = 50;
let sending = Promise.resolve();
let unsent = 0;

export const allSent = () => sending;
export const isOpen = (card) => ["", "waiting", "escalated"].includes(card.dataset.state);
export const stamped = (card) => `${card.dataset.key}:${card.dataset.stamp}`;

// Kept for the tab, so that undo survives a change of filters or a visit to a thread.
const batches = () => JSON.parse(sessionStorage.getItem("batches") ?? "[]");
const remember = (list) => sessionStorage.setItem("batches", JSON.stringify(list.slice(-UNDOABLE)));

function inTurn(work) {
  unsent += 1;
  return (sending = sending.then(work).catch(complain).finally(() => (unsent -= 1)));
}
window.addEventListener("beforeunload", (event) => unsent > 1 && event.preventDefault());

// A quick next decision must not wipe out the news that an earlier one did not go through.
function report({ message, refused }) {
  if (refused.length) toast(message, "error");
  else if (!document.querySelector("#toast.error:not(:empty)")) toast(message);
}

export function decide(comments, decision, page) {
  const keys = comments.map((comment) => comment.split(":")[0]);
  const before = new Map(keys.filter(cardOf).map((key) => [cardOf(key), cardOf(key).dataset.state]));
  for (const card of before.keys()) card.dataset.state = "saving";
  const field = document.getElementById("note");
  const pairs = [...each("comment", comments), ["decision", decision], ["note", field.value.toWellFormed()]];
  const noted = current()?.dataset.key;
  const { thread } = desk().dataset;
  field.value = "";

  inTurn(async () => {
    try {
      const outcome = await post("/decisions/", pairs);
      if (outcome.batch) {
        remember([...batches(), outcome.batch]);
        drafts.delete(noted);
      }
      report(outcome);
      page.decided(outcome, thread);
    } catch (error) {
      for (const [card, state] of before) card.dataset.state = state;
      page.failed?.(thread);
      throw new Error(`Not saved. ${error.message}`);
    }
    refresh(keys).catch(complain);
  });
  if (current() && !before.has(current())) return;
  // A decision that reaches into other cases may empty the next one, so it must be saved before that opens.
  if (keys.every(cardOf)) page.advance();
  else allSent().then(() => page.advance());
}

export function undo(page, decision) {
  return inTurn(async () => {
    const batch = batches().at(-1);
    if (!decision && !batch) return toast("There is nothing to undo.");
    const { message, comments } = await post("/decisions/undo/", decision ? { decision } : { batch });
    if (!decision) remember(batches().slice(0, -1));
    toast(message);
    await refresh(decision ? cards().map((card) => card.dataset.key) : comments.map(({ comment }) => comment));
    if (comments.length) await page.undone(comments);
  });
}
