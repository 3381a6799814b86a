document.getElementById("copy-link").addEventListener("click", async () => {
  const link = document.getElementById("link");
  link.select();
  try {
    await navigator.clipboard.writeText(link.value);
    toast("Copied.");
  } catch {
    // Browsers give the clipboard only to HTTPS and localhost pages.
    toast("The link is selected. Press Ctrl+C to copy it.");
  }
});
