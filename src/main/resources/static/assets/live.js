// The parts of a page that refresh themselves: say so when they cannot, and leave a reader's selection alone.
document.addEventListener("htmx:afterRequest", (event) => {
  document.getElementById("stale").hidden = event.detail.successful;
});
document.addEventListener("htmx:beforeSwap", (event) => {
  if (!getSelection().isCollapsed) {
    event.detail.shouldSwap = false;
  }
});
