// Keeps a page current, or says that it is not. Parts marked data-live are updated in place, so that clicks, focus,
// selections and the scroll position survive.
import { ask, morph, parse } from "./page.js";

const stale = document.getElementById("stale");
const source = () => document.getElementById("source");
const sleep = (millis) => new Promise((wake) => setTimeout(wake, millis));
let heardAt = new Date();
let newest = 0;

async function get(address) {
  const answer = await ask(address, { signal: AbortSignal.timeout(6000) });
  if (!answer.ok) throw answer;
  return answer.text();
}

async function refresh() {
  const number = ++newest;
  const fresh = parse(await get(location.href));
  if (number !== newest) return;
  for (const part of fresh.querySelectorAll("[data-live]")) morph(document.getElementById(part.id), part);
}

// A page waits for its batch's next event, or for a change of its rollout. Until the batch has ended it refreshes anyway, for its clocks.
async function awaitChange() {
  const { changes, after, seen = "", settled } = source().dataset;
  if (!changes) return sleep(2000).then(() => true);
  const next = await get(`${changes}?after=${after}&seen=${seen}`);
  if (next !== "-1") source().dataset.after = next;
  return next === "-1" || settled !== "true";
}

function warn(error) {
  const cause = error.status === 401 ? "Your session has ended." : error.status ? "The service cannot read it now." : "The service does not answer.";
  stale.querySelector("span").textContent = `This page is out of date. ${cause} It shows how things stood at ${heardAt.toISOString().slice(11, 19)} UTC.`;
  stale.querySelector("a").hidden = error.status !== 401;
  stale.hidden = false;
}

async function follow() {
  for (;;) {
    const wasAway = document.hidden;
    if (wasAway) await new Promise((wake) => document.addEventListener("visibilitychange", wake, { once: true }));
    try {
      if (wasAway || !stale.hidden || (await awaitChange())) await refresh();
      heardAt = new Date();
      stale.hidden = true;
    } catch (error) {
      warn(error);
    }
    await sleep(stale.hidden ? Number(source().dataset.rest ?? 0) : 1000);
  }
}

document.getElementById("search")?.addEventListener("input", (event) => {
  const address = new URL(location);
  address.searchParams.set("q", event.target.value);
  address.searchParams.delete("from");
  history.replaceState(null, "", address);
  refresh().catch(warn);
});

if (source()) follow();
