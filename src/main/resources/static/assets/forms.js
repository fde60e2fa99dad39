// Sends forms without leaving the page, so that no error takes away what was typed.
import { ask, morph, parse } from "./page.js";

const notice = document.getElementById("notice");
let sending = false;

function say(text, offerSignIn = false) {
  notice.querySelector("span").textContent = text;
  notice.querySelector("a").hidden = !offerSignIn;
  notice.hidden = false;
}

async function send(form, button) {
  const post = () => ask(form.action, { method: "POST", body: new URLSearchParams(new FormData(form, button)) });
  const answer = await post();
  if (answer.status !== 403) return answer;
  // A sign-in or sign-out in another tab has changed the token against forged requests.
  const token = parse(await (await ask("/sign-in")).text()).querySelector("[name=_csrf]");
  if (token) form.elements._csrf.value = token.value;
  return post();
}

async function show(form, answer) {
  if (answer.status === 401) return say("Your session has ended, so nothing was done. Sign in, come back to this tab, and try again.", true);
  const fresh = parse(await answer.text());
  const content = fresh.getElementById("content");
  if (!content?.querySelector("form") && content?.tagName !== "FORM") {
    return say(fresh.querySelector("#content [role=alert]")?.textContent ?? `The service answered ${answer.status}. Try again.`);
  }
  if (document.getElementById("source")) return location.assign(form.dataset.instead ?? location.href);
  morph(document.getElementById("content"), content);
  document.querySelector("#content [role=alert], #plan")?.scrollIntoView();
}

document.addEventListener("submit", async (event) => {
  const form = event.target;
  if (form.method !== "post") return;
  event.preventDefault();
  if (sending) return;
  sending = notice.hidden = true;
  form.ariaBusy = "true";
  try {
    const answer = await send(form, event.submitter);
    if (answer.redirected) return location.assign(answer.url);
    await show(form, answer);
  } catch {
    say("The service does not answer, so it is not known whether this was done. It is safe to try again.");
  }
  sending = false;
  form.ariaBusy = null;
});

// The second half of a double click would land on whatever has taken the button's place.
document.addEventListener("click", (event) => {
  if (event.detail > 1 && event.target.closest("button, .button")) event.preventDefault();
});

addEventListener("pageshow", (event) => event.persisted && location.reload());
