// Every command has a name, which a key or a button's data-action calls.
import * as bulk from "./bulk.js";
import { cardOf, cards, current, desk, isOnScreen, moveTo, paint, selected, skipped, step } from "./cursor.js";
import { decide, isOpen, stamped, undo } from "./decisions.js";
import { complain, get, parse, post } from "./server.js";

const KEYS = {
  j: "next", k: "previous", J: "down", K: "up", n: "nextCase", p: "previousCase", s: "skip", u: "undo",
  F: "keepRest", x: "select", a: "sameAuthor", d: "nearIdentical", l: "labels", L: "threadLabels", m: "note",
  v: "reveal", o: "openThread", r: "reload", "/": "search", "?": "help", Escape: "unselect",
};
const REPEATABLE = ["next", "previous", "down", "up"];
const ALWAYS = ["help", "search", "reload", "undo"];

const mayDecide = () => "mayDecide" in desk().dataset && current();
const openLabels = (path) => htmx.ajax("GET", path, { target: "#label-dialog", source: "#label-dialog" });

function sharedCommands(page) {
  return {
    down: () => step(cards(), 1),
    up: () => step(cards(), -1),
    help: () => document.getElementById("help").showModal(),
    note: () => document.getElementById("note")?.focus(),
    labels: () => mayDecide() && void openLabels(`/labels/comments/${current().dataset.key}/`),
    threadLabels: () => "mayDecide" in desk().dataset && void openLabels(`/labels/threads/${desk().dataset.thread}/`),
    undo: () => undo(page),
    reopen: (button) => undo(page, button.dataset.decision),
    bulk: () => bulk.preview(),
    sameAuthor: () => mayDecide() && bulk.preview("author"),
    nearIdentical: () => mayDecide() && bulk.preview("similar"),

    decide({ dataset: { decision } }) {
      if (!mayDecide()) return;
      if (selected.size) return bulk.preview(null, decision);
      if (!isOnScreen(current(), 0.1)) {
        toast("The cursor was out of view, so nothing was decided. Here it is.");
        return moveTo(current());
      }
      if (isOpen(current())) return decide([stamped(current())], decision, page);
      if (current().dataset.state !== "saving") toast("This comment is decided. Undo that to change it.");
    },
    keepRest() {
      const rest = mayDecide() ? page.remaining().filter((card) => isOnScreen(card, 0.8)) : [];
      if (rest.length) decide(rest.map(stamped), "keep", page);
      else toast("Nothing on screen is waiting.");
    },
    skip() {
      if (current() && isOpen(current())) skipped.add(current().dataset.key);
      paint();
      return page.advance({ skipping: true });
    },
    select() {
      if (mayDecide() && !selected.delete(current().dataset.key)) selected.add(current().dataset.key);
      paint();
    },
    unselect() {
      selected.clear();
      paint();
    },
    reveal(button) {
      const clicked = button?.closest(".picture");
      const own = clicked ? [clicked] : [...(current()?.querySelectorAll(".blurred") ?? [])];
      const pictures = own.length ? own : document.querySelectorAll(".post .blurred");
      for (const picture of pictures) picture.classList.toggle("revealed");
    },
    async unfold(button) {
      const { first, last } = button.dataset;
      const rows = parse(await get(`/threads/${desk().dataset.thread}/fold/`, { first, last }));
      for (const card of rows.querySelectorAll(".comment")) if (cardOf(card.dataset.key)) card.parentElement.remove();
      button.parentElement.replaceWith(rows);
      current()?.focus({ preventScroll: true });
    },
  };
}

// Caps Lock must not turn "keep" into "keep the rest", and other alphabets go by the key's place.
function keyOf({ key, code, shiftKey }) {
  const letter = /^[a-z]$/i.test(key) ? key : /^[\p{L}\p{M}]$/u.test(key) && code.match(/^Key(.)$/)?.[1];
  return letter ? (shiftKey ? letter.toUpperCase() : letter.toLowerCase()) : key;
}

export function listen(page) {
  const commands = { ...sharedCommands(page), ...page.commands };
  let busy = false;

  // While the screen is about to change, a key would act on a comment that nobody has seen.
  async function run(name, button) {
    if (busy || page.isLoading?.() || !(desk() || ALWAYS.includes(name) || name === "more" || name === "open")) return;
    busy = true;
    try {
      await commands[name]?.(button);
    } catch (error) {
      complain(error);
    }
    busy = false;
  }

  document.addEventListener("keydown", (event) => {
    if (event.ctrlKey || event.metaKey || event.altKey || event.isComposing || !event.key) return;
    const key = keyOf(event);
    if (bulk.dialog.open && bulk.chooseByKey(key)) event.preventDefault();
    if (document.querySelector("dialog[open]")) return;
    if (event.target.matches("input, textarea, select")) {
      if (key === "Escape" || (key === "Enter" && event.target.id === "note")) {
        event.target.blur();
        current()?.focus({ preventScroll: true });
      }
      return;
    }
    const button = /^\w$/.test(key) && document.querySelector(`.dock [data-shortcut="${key}"]`);
    const name = button ? "decide" : KEYS[key];
    if (!name) return;
    event.preventDefault();
    if (!event.repeat || REPEATABLE.includes(name)) run(name, button || null);
  });

  document.addEventListener("click", (event) => {
    if (event.ctrlKey || event.metaKey || event.shiftKey) return;
    const control = event.target.closest("[data-action]");
    const linked = cardOf(event.target.closest("[data-goto]")?.dataset.goto);
    if (control || linked) event.preventDefault();
    if (linked) return moveTo(linked);
    const card = event.target.closest(".comment");
    if (card) moveTo(card, { scroll: false });
    // The second half of a double click would land on the next comment.
    if (control && !(event.detail > 1 && control.dataset.action === "decide")) run(control.dataset.action, control);
  });

  document.getElementById("blur-all").addEventListener("change", ({ target }) => {
    post("/queue/blur/", target.checked ? { blur: "on" } : {}).then(() => location.reload(), complain);
  });
  bulk.listen(page);
}
