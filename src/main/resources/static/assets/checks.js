// Has the service check a form as it is typed, and updates the parts marked data-checked from its answer.
import { ask, morphParts, parse, textFields } from "./page.js";

const PAUSE = 300;
let newest = 0;

async function check(form, number) {
  if (number !== newest) return;
  const address = new URL(form.action);
  address.searchParams.set("check", "true");
  const answer = await ask(address, { method: "POST", body: textFields(new FormData(form)) });
  const fresh = parse(await answer.text());
  if (number === newest) morphParts(fresh, "[data-checked]");
}

export function checkAsTyped() {
  const form = document.querySelector("[data-checked]")?.closest("form");
  form?.addEventListener("input", () => {
    const number = ++newest;
    // Sending the form says what has gone wrong.
    setTimeout(() => check(form, number).catch(() => {}), PAUSE);
  });
}
