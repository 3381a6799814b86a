// What every page does: local times, menus, dialogs, the theme and failed requests.

const DATE = new Intl.DateTimeFormat(undefined, { dateStyle: "medium", timeStyle: "short" });
const FULL = new Intl.DateTimeFormat(undefined, { dateStyle: "full", timeStyle: "long" });
const RELATIVE = new Intl.RelativeTimeFormat("en", { style: "short" });
const UNITS = [["year", 31536000], ["month", 2592000], ["day", 86400], ["hour", 3600], ["minute", 60]];

function ago(date) {
  const seconds = (date - Date.now()) / 1000;
  const [unit, size] = UNITS.find(([, size]) => Math.abs(seconds) >= size) ?? [];
  return unit ? RELATIVE.format(Math.trunc(seconds / size), unit) : "just now";
}

function showLocalTimes(root) {
  for (const time of root.querySelectorAll("time[data-local]")) {
    const date = new Date(time.dateTime);
    time.textContent = time.dataset.local === "ago" ? ago(date) : DATE.format(date);
    time.title = FULL.format(date);
  }
}

let toastTimer;
function toast(message, tone = "") {
  const element = document.getElementById("toast");
  element.textContent = message;
  element.className = tone;
  clearTimeout(toastTimer);
  toastTimer = setTimeout(() => element.replaceChildren(), tone ? 8000 : 3000);
}

function failureText(status) {
  if (!status) return "The server did not answer. Check your connection, then try again.";
  if (status === 403) return "That was refused. Reload the page, and ask an admin if you need a higher role.";
  if (status === 404) return "That is no longer here. Reload the page.";
  return `That failed (error ${status}). Try again, or reload the page.`;
}

function closeMenus(except) {
  for (const menu of document.querySelectorAll("details.menu[open]")) if (menu !== except) menu.open = false;
}

function setTheme(theme) {
  localStorage.setItem("theme", theme);
  document.documentElement.dataset.theme = theme;
  markTheme();
  document.dispatchEvent(new Event("theme-changed"));
}

function markTheme() {
  for (const button of document.querySelectorAll("[data-set-theme]")) {
    button.ariaPressed = button.dataset.setTheme === document.documentElement.dataset.theme;
  }
}

document.addEventListener("click", ({ target }) => {
  closeMenus(target.closest(".menu-items button") ? null : target.closest("details.menu"));
  const { openDialog, closeDialog, setTheme: theme } = target.closest("button")?.dataset ?? {};
  if (openDialog) document.getElementById(openDialog).showModal();
  if (closeDialog !== undefined) target.closest("dialog").close();
  if (theme) setTheme(theme);
});
document.addEventListener("keydown", ({ key }) => key === "Escape" && closeMenus());
document.addEventListener("change", ({ target }) => target.matches("[data-submit]") && target.form.requestSubmit());

document.addEventListener("htmx:load", ({ target }) => showLocalTimes(target));
for (const name of ["htmx:responseError", "htmx:sendError"]) {
  document.addEventListener(name, ({ detail }) => toast(failureText(detail.xhr.status), "error"));
}
// Once a session has ended, the sign-in form must not land inside some corner of the page.
document.addEventListener("htmx:beforeSwap", (event) => {
  if (new URL(event.detail.xhr.responseURL).pathname !== document.body.dataset.login) return;
  event.preventDefault();
  location.reload();
});

markTheme();
showLocalTimes(document);
setInterval(() => showLocalTimes(document), 60000);
