// The keys that answer questions, in the label panel and in the labelling queue.

export function isPlainPress(event) {
  return !(event.repeat || event.ctrlKey || event.metaKey || event.altKey || event.isComposing);
}

function radioFor(form, { key, shiftKey }) {
  if (/^[0-3]$/.test(key)) return form.querySelector(`[name="harm"][value="${key}"]`);
  const group = [...form.querySelectorAll("[data-key]")].find(({ dataset }) => dataset.key === key.toLowerCase());
  if (!group) return null;
  const said = group.querySelector(":checked:not([value='null'])")?.value ?? group.dataset.guess;
  return group.querySelector(`[value="${shiftKey ? null : said !== "true"}"]`);
}

export function answerByKey(form, event) {
  const radio = isPlainPress(event) && radioFor(form, event);
  if (!radio) return;
  event.preventDefault();
  radio.click();
  radio.closest(".question").scrollIntoView({ block: "nearest" });
}
