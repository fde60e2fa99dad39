// Sends forms without leaving the page, so that no error takes away what was typed.
import { forgetForm } from "./kept.js";
import { refreshFreezes } from "./live.js";
import { ask, morph, parse, textFields } from "./page.js";

const notice = document.getElementById("notice");
let sending = false;

function say(text, offerSignIn = false) {
  notice.querySelector("span").textContent = text;
  notice.querySelector("a").hidden = !offerSignIn;
  notice.classList.add("failed");
  notice.hidden = false;
}

// The service reads the parts of a form with a file only once it knows the caller, so the token against forged requests goes in a header.
function post(form, button) {
  const data = new FormData(form, button);
  const hasFile = [...data.values()].some((value) => value.name);
  return ask(form.action, { method: "POST", ...(hasFile ? { body: data, headers: { "X-XSRF-TOKEN": data.get("_csrf") } } : { body: textFields(data) }) });
}

async function send(form, button) {
  const answer = await post(form, button);
  if (answer.status !== 403) return answer;
  // A sign-in or sign-out in another tab has changed that token.
  const token = parse(await (await ask("/sign-in")).text()).querySelector("[name=_csrf]");
  if (token) form.elements._csrf.value = token.value;
  return post(form, button);
}

function leave(address) {
  forgetForm();
  location.assign(address);
}

// The form in the freezes' banner is no reason to leave the page.
async function stay(form) {
  say(form.dataset.done);
  notice.classList.remove("failed");
  await refreshFreezes();
}

const contentOf = async (answer) => parse(await answer.text()).getElementById("content");

// A page that only names a problem becomes a notice. Any other takes the place of this one.
async function show(form, answer) {
  if (answer.status === 401) return say("Your session has ended, so nothing was done. Sign in, come back to this tab, and try again.", true);
  const content = await contentOf(answer);
  if (!content || "problem" in content.dataset) {
    say(content?.querySelector("[role=alert]").textContent ?? `The service answered ${answer.status}. Try again.`);
    if (answer.status !== 409) return;
    await refreshFreezes();
    if ("rereads" in form.dataset) morph(document.getElementById("content"), await contentOf(await ask(location.href)));
    return;
  }
  const shown = document.getElementById("content");
  if (shown.tagName === content.tagName) morph(shown, content);
  else shown.replaceWith(content);
  const news = document.querySelector("#content [role=alert], #plan");
  if (news) Object.assign(news, { tabIndex: -1 }).focus({ preventScroll: true });
  news?.scrollIntoView();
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
    if (!answer.redirected) await show(form, answer);
    else if (!form.dataset.done) return leave(answer.url);
    else await stay(form);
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
