// The label panel saves each answer at once, in the order given, however fast they come.
import { answerByKey } from "./label_keys.js";

const dialog = document.getElementById("label-dialog");
let saving = Promise.resolve();
let unsaved = 0;

async function send(form, body) {
  const reply = await fetch(form.action, { method: "POST", body, keepalive: true }).catch(() => null);
  // A redirect leads to the sign-in page.
  const panel = reply?.ok && !reply.redirected && (await reply.text().catch(() => ""));
  unsaved -= 1;
  const status = form.querySelector(".save-status");
  if (!panel) {
    const message = "Not saved. Check your connection, or reload the page.";
    status.textContent = message;
    status.classList.add("failed");
    form.reset();
    if (!dialog.open || !form.isConnected) toast(`Label: ${message}`, "error");
    return;
  }
  dialog.dispatchEvent(new Event("labels-changed", { bubbles: true }));
  // An earlier reply would undo answers that are still on their way.
  if (unsaved || !form.isConnected) return;
  const failure = status.classList.contains("failed") && status;
  htmx.swap(dialog, panel, { swapStyle: "innerHTML" });
  if (failure) dialog.querySelector(".save-status").replaceWith(failure);
  if (dialog.open && !dialog.contains(document.activeElement)) dialog.focus();
}

function save({ form, name, value }) {
  const body = new URLSearchParams({ [name]: value, csrfmiddlewaretoken: form.csrfmiddlewaretoken.value });
  const status = form.querySelector(".save-status");
  status.textContent = "Saving…";
  status.classList.remove("failed");
  unsaved += 1;
  saving = saving.then(() => send(form, body));
}

dialog.addEventListener("change", ({ target }) => save(target));
dialog.addEventListener("submit", (event) => {
  event.preventDefault();
  if (event.submitter) save(event.submitter);
});

// Keys typed while the panel loads belong to it: "l", then "1", must not remove a comment.
let early = null;
document.addEventListener("htmx:beforeRequest", ({ detail }) => detail.target === dialog && (early = []));
document.addEventListener("htmx:afterRequest", ({ detail }) => {
  if (detail.target !== dialog) return;
  const typed = early ?? [];
  early = null;
  if (!detail.successful) return;
  dialog.showModal();
  dialog.focus();
  for (const event of typed) event.key === "Escape" ? dialog.close() : dialog.open && press(event);
});

function press(event) {
  // Enter on a radio button would press the form's first button, which takes an answer back.
  if (event.key === "Enter" && !event.target.matches("#label-dialog button")) {
    event.preventDefault();
    dialog.close();
  } else answerByKey(dialog.querySelector("form"), event);
}

window.addEventListener(
  "keydown",
  (event) => {
    if (!early && !dialog.open) return;
    event.stopPropagation();
    if (early) early.push(event);
    else press(event);
  },
  { capture: true },
);
