// What the page's scripts share.

// The header makes the service answer an ended session with 401, and not with the sign-in page.
export const ask = (address, options) =>
  fetch(address, { ...options, headers: { "X-Requested-With": "script", Accept: "text/html, */*", ...options?.headers } });

export const parse = (html) => new DOMParser().parseFromString(html, "text/html");

// Makes `shown` look like `fresh`, and keeps every node that can stay. Children are paired by id, or else by their order.
// An element marked data-own or data-lost belongs to a script.
export function morph(shown, fresh) {
  if (shown.nodeType !== Node.ELEMENT_NODE) {
    if (shown.nodeValue !== fresh.nodeValue) shown.nodeValue = fresh.nodeValue;
    return;
  }
  if (shown.matches("[data-own], [data-lost]")) return;
  for (const name of shown.getAttributeNames()) if (!fresh.hasAttribute(name)) shown.removeAttribute(name);
  for (const { name, value } of fresh.attributes) if (shown.getAttribute(name) !== value) shown.setAttribute(name, value);
  const wanted = [...fresh.childNodes];
  const key = (node) => `${node.nodeName} ${node.getAttribute?.("id") ?? ""}`;
  const spare = Map.groupBy([...shown.childNodes], key);
  const partners = wanted.map((node) => spare.get(key(node))?.shift());
  for (const left of spare.values()) left.forEach((node) => node.remove());
  // Elements stay where they are and the text around them moves: an element that is moved loses a click and the focus.
  let next = shown.firstChild;
  wanted.forEach((node, place) => {
    const partner = partners[place];
    while (partner?.nodeType === Node.ELEMENT_NODE && next !== partner && next?.nodeType === Node.TEXT_NODE) {
      const text = next;
      next = text.nextSibling;
      text.remove();
    }
    if (partner) morph(partner, node);
    if (partner === next) next = next.nextSibling;
    else shown.insertBefore(partner ?? node, next);
  });
}

// The same for each part that the selector finds in a fresh copy of the page.
export function morphParts(fresh, selector) {
  for (const part of fresh.querySelectorAll(selector)) {
    const shown = document.getElementById(part.id);
    if (shown) morph(shown, part);
  }
}

// A form's fields as a plain form sends them.
export const textFields = (data) => new URLSearchParams([...data].filter(([, value]) => typeof value === "string"));
