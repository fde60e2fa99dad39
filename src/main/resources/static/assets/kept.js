// Keeps a form marked data-kept for as long as its entry in the tab's history, so that Back finds it as it was left. The whole form
// is kept, hidden fields and all: a text must come back with the revision that it was typed over. Passwords, files and previews are not kept.
const keptForm = () => document.querySelector("#content[data-kept]");
const key = () => `form ${document.documentElement.dataset.user} ${history.state?.form}`;
const isTicked = (field) => field.type === "checkbox";
const fieldsOf = (form) => [...form.querySelectorAll("[name]:is(input, select, textarea):not([type=password], [type=file], [name=_csrf])")];
let edited = false;

export function forgetForm() {
  edited = false;
  sessionStorage.removeItem(key());
}

function keep() {
  const form = keptForm();
  if (!form || !edited) return;
  const copy = form.cloneNode(true);
  copy.querySelector("#plan")?.remove();
  copy.querySelector("[data-own]")?.replaceChildren();
  const values = Object.fromEntries(fieldsOf(form).map((field) => [field.name, isTicked(field) ? field.checked : field.value]));
  const lost = [...form.querySelectorAll("[type=password], [type=file]")].filter((field) => field.value || "lost" in field.dataset).map((field) => field.name);
  sessionStorage.setItem(key(), JSON.stringify({ html: copy.innerHTML, values, lost }));
}

export function restoreForm() {
  const form = keptForm();
  if (!form) return;
  if (!history.state?.form) history.replaceState({ form: crypto.getRandomValues(new Uint32Array(2)).join() }, "");
  const kept = JSON.parse(sessionStorage.getItem(key()));
  if (kept) {
    form.innerHTML = kept.html;
    for (const field of fieldsOf(form)) field[isTicked(field) ? "checked" : "value"] = kept.values[field.name];
    const restored = document.getElementById("restored");
    restored.hidden = false;
    // Without it, the form would go on with a default, or with what is stored.
    for (const name of kept.lost) {
      Object.assign(form.elements[name], { required: true }).dataset.lost = "";
      restored.querySelector("b").append(form.elements[name].type === "file" ? " Choose the file again." : ` Type ${name.replace(/^p\./, "")} again.`);
    }
    restored.querySelector("button").addEventListener("click", () => {
      forgetForm();
      location.reload();
    });
  }
  edited = kept !== null;
  for (const event of ["input", "submit"]) form.addEventListener(event, () => (edited = true));
  addEventListener("pagehide", keep);
}
