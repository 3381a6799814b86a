// The thread page: the cursor goes down the tree, and on to the next page.
import { listen } from "./commands.js";
import { cardOf, cards, current, isOnScreen, keepCollecting, moveTo, skipped, step } from "./cursor.js";
import { allSent } from "./decisions.js";

const remaining = () => cards().filter(({ dataset }) => dataset.state === "waiting" && !skipped.has(dataset.key));
const flagged = () => cards().filter(({ dataset }) => dataset.state);

async function turnPage(relation) {
  await allSent();
  document.querySelector(`.pagination [rel=${relation}]`)?.click();
}

const next = () => step(cards(), 1) || turnPage("next");

listen({
  remaining,
  // A decision leaves the cursor in place, since the reader is following the conversation.
  advance: ({ skipping } = {}) => skipping && (step(remaining(), 1) || next()),
  decided({ refused }) {
    for (const link of document.querySelectorAll(".worst a")) {
      if (!refused.length && cardOf(link.dataset.goto)?.dataset.state === "saving") link.classList.add("done");
    }
  },
  undone(comments) {
    for (const { comment } of comments) document.querySelector(`.worst [data-goto="${comment}"]`)?.classList.remove("done");
    moveTo(cardOf(comments[0].comment));
  },
  commands: {
    next,
    previous: () => step(cards(), -1) || turnPage("prev"),
    nextCase: () => step(flagged(), 1),
    previousCase: () => step(flagged(), -1),
  },
});

const asked = cardOf(new URLSearchParams(location.search).get("comment"));
moveTo(asked ?? cards()[0], { scroll: Boolean(asked) });
keepCollecting(() => cards().filter((card) => card === current() || isOnScreen(card, 0.1)));
