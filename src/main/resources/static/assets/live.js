// Keeps a page current, or says that it is not. Parts marked data-live are updated in place, so that clicks, focus,
// selections and the scroll position survive. Every page follows the freezes.
import { ask, morphParts, parse } from "./page.js";

const stale = document.getElementById("stale");
const source = () => document.getElementById("source");
const sleep = (millis) => new Promise((wake) => setTimeout(wake, millis));
const failing = new Set();
let heardAt = new Date();
let newest = 0;

async function get(address) {
  const answer = await ask(address, { signal: AbortSignal.timeout(6000) });
  if (!answer.ok) throw answer;
  return answer;
}

// A confirmation leads elsewhere once there is nothing left to confirm, unless its own answer is on the way.
async function refresh() {
  const number = ++newest;
  const answer = await get(location.href);
  const fresh = parse(await answer.text());
  if (number !== newest || !source()) return;
  if (!answer.redirected) morphParts(fresh, "[data-live]");
  else if (!document.querySelector("[aria-busy]")) location.replace(answer.url);
}

export async function refreshFreezes() {
  morphParts(parse(await (await get("/freezes/banner")).text()), "#freezes");
}

// A page waits for its batch's next event, or for a change of its rollout. Until the batch has ended it refreshes anyway, for its clocks.
async function awaitChange() {
  const { changes, after, seen = "", settled } = source().dataset;
  if (!changes) return sleep(2000).then(() => true);
  const next = await (await get(`${changes}?after=${after}&seen=${seen}`)).text();
  if (next !== "-1" && source()) source().dataset.after = next;
  return next === "-1" || settled !== "true";
}

function warn(error) {
  const cause = error.status === 401 ? "Your session has ended." : error.status ? "The service cannot read it now." : "The service does not answer.";
  const time = heardAt.toLocaleTimeString("en-GB", { timeZoneName: "short" });
  stale.querySelector("span").textContent = `This page is out of date. ${cause} It shows how things stood at ${time}.`;
  stale.querySelector("a").hidden = error.status !== 401;
  stale.hidden = false;
}

// Repeats a round for as long as the page can be seen. A round is told whether it may have missed something.
async function repeat(round, rest) {
  for (;;) {
    await sleep(failing.has(round) ? 1000 : rest());
    const wasAway = document.hidden;
    if (wasAway) await new Promise((wake) => document.addEventListener("visibilitychange", wake, { once: true }));
    try {
      await round(wasAway || failing.has(round));
      failing.delete(round);
      stale.hidden = failing.size === 0;
    } catch (error) {
      failing.add(round);
      warn(error);
    }
  }
}

async function followPage(hasMissed) {
  if (!source()) return;
  if (hasMissed || (await awaitChange())) await refresh();
  heardAt = new Date();
}

export function followChanges() {
  document.getElementById("search")?.addEventListener("input", (event) => {
    const address = new URL(location);
    address.searchParams.set("q", event.target.value);
    address.searchParams.delete("from");
    history.replaceState(null, "", address);
    refresh().catch(warn);
  });
  repeat(refreshFreezes, () => 2000);
  repeat(followPage, () => (source() ? Number(source().dataset.rest ?? 0) : 1000));
}
