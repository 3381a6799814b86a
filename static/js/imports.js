// Drag and drop with upload progress, and the community's default for fetching images.

function setUpUpload(form) {
  const zone = form.querySelector(".drop-zone");
  const bar = form.querySelector("progress");
  const alert = form.querySelector("[role=alert]");

  function fail(message) {
    alert.textContent = message;
    alert.hidden = false;
    bar.hidden = true;
    form.reset();
  }

  function send(files) {
    if (!files.length || !bar.hidden) return;
    if (files.length > form.dataset.mostFiles) return fail(`That is more than ${form.dataset.mostFiles} files. Put them in a ZIP.`);
    if (files.reduce((sum, file) => sum + file.size, 0) > form.dataset.mostBytes) {
      return fail("That is more than 2 GB. Import it with checkrail import_threads on the server.");
    }
    const body = new FormData(form);
    body.delete("files");
    for (const file of files) body.append("files", file);
    const request = new XMLHttpRequest();
    request.upload.onprogress = ({ loaded, total }) => (bar.value = loaded / total);
    request.onerror = () => fail("The upload did not get through. If you dropped a folder, put it in a ZIP first.");
    request.onload = () => {
      if (request.status !== 200) return fail(`The server refused the upload (error ${request.status}). Reload the page and try again.`);
      location.assign(request.responseURL);
    };
    alert.hidden = true;
    bar.hidden = false;
    request.open("POST", form.action);
    request.send(body);
  }

  form.elements.files.addEventListener("change", ({ target }) => send([...target.files]));
  // The whole page takes a drop: beside the zone, the browser would open the file and leave.
  for (const name of ["dragover", "dragleave", "drop"]) {
    document.addEventListener(name, (event) => {
      event.preventDefault();
      zone.classList.toggle("ready", name === "dragover");
      if (name === "drop") send([...event.dataTransfer.files]);
    });
  }
  addEventListener("pageshow", () => {
    bar.hidden = true;
    form.reset();
  });
}

function followCommunityDefault(field) {
  const box = field.querySelector("input");
  let chosenByHand = false;
  box.addEventListener("change", () => (chosenByHand = true));
  box.form.elements.community.addEventListener("change", ({ target }) => {
    if (!chosenByHand) box.checked = Boolean(target.value) && field.dataset.fetching.split(" ").includes(target.value);
  });
}

document.querySelectorAll("#upload").forEach(setUpUpload);
document.querySelectorAll("[data-fetching]").forEach(followCommunityDefault);
