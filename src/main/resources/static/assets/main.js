// Starts the parts of a page's script. A form is put back as it was left before an editor is made of it.
import "./forms.js";
import { followChanges } from "./live.js";
import { restoreForm } from "./kept.js";
import { checkAsTyped } from "./checks.js";

// The service writes times in the zone that this cookie names.
const zoneCookie = `saltbatch_zone=${Intl.DateTimeFormat().resolvedOptions().timeZone}`;
const knowsZone = () => document.cookie.split("; ").includes(zoneCookie);
const signedIn = "user" in document.documentElement.dataset;
if (!knowsZone()) {
  document.cookie = `${zoneCookie}; path=/; max-age=31536000; samesite=lax`;
  if (signedIn && knowsZone()) location.reload();
}

if (location.pathname === "/sign-in") sessionStorage.clear(); // the forms that an earlier session has left
restoreForm();
checkAsTyped();
if (signedIn) followChanges();
document.getElementById("download")?.click();

const yaml = document.querySelector(".yaml");
if (yaml) import("./editor.js").then(({ openEditor }) => openEditor(yaml));
