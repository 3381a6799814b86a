import { answerByKey, isPlainPress } from "./label_keys.js";

const RIVALS = { off_topic: "new_topic", new_topic: "off_topic" };
const form = document.getElementById("labelling");

if (form) {
  const cannotTell = document.getElementById("cannot-tell");
  cannotTell.addEventListener("click", () => {
    for (const radio of form.querySelectorAll("[value='null']")) radio.checked = true;
  });
  const reveal = (pictures) => pictures.forEach((picture) => picture.classList.toggle("revealed"));
  document.addEventListener("click", ({ target }) => target.matches(".reveal") && reveal([target.closest(".picture")]));
  form.addEventListener("change", ({ target: { name, value } }) => {
    if (name in RIVALS && value === "true") form.elements[RIVALS[name]].value = "false";
  });
  document.addEventListener("keydown", (event) => {
    if (event.target.matches("select")) return;
    if (event.key === "Enter" && !event.target.matches("a, button, summary")) {
      event.preventDefault();
      if (isPlainPress(event)) form.requestSubmit();
    } else if (isPlainPress(event) && event.key === "k") form.elements.skip.click();
    else if (isPlainPress(event) && event.key === "u") cannotTell.click();
    else if (isPlainPress(event) && event.key === "v") reveal(document.querySelectorAll(".blurred"));
    else answerByKey(form, event);
  });
}
