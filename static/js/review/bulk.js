// A decision on many comments, always after a look at which they are.
import { current, paint, selected } from "./cursor.js";
import { allSent, decide } from "./decisions.js";
import { each, parse, post } from "./server.js";

export const dialog = document.getElementById("preview");

export async function preview(kind, decision = "") {
  const keys = kind ? [current().dataset.key] : selected;
  await allSent();
  dialog.replaceChildren(parse(await post("/decisions/preview/", [...each("comment", keys), ["kind", kind ?? ""]])));
  const choice = dialog.querySelector("select");
  if (choice) choice.value = decision;
  dialog.showModal();
}

export function chooseByKey(key) {
  const option = /^\w$/.test(key) && dialog.querySelector(`option[data-shortcut="${key}"]`);
  if (option) option.selected = true;
  return Boolean(option);
}

export function listen(page) {
  const ticked = () => new FormData(dialog.querySelector("form")).getAll("comment");
  dialog.addEventListener("change", () => {
    const { length } = ticked();
    Object.assign(dialog.querySelector(".primary"), { textContent: `Apply to ${length}`, disabled: !length });
  });
  dialog.addEventListener("submit", (event) => {
    event.preventDefault();
    dialog.close();
    selected.clear();
    paint();
    decide(ticked(), dialog.querySelector("select").value, page);
  });
}
