// Puts CodeMirror in the place of a text area for YAML. It completes by a JSON Schema, and marks the line of the mistake that the service has found.
import { suggest } from "./suggest.js";

function load(tag, properties) {
  return new Promise((onload, onerror) => document.head.prepend(Object.assign(document.createElement(tag), { ...properties, onload, onerror })));
}

async function loadCodeMirror() {
  const folder = "/assets/codemirror/";
  const script = (file) => load("script", { src: folder + file });
  const style = (file) => load("link", { rel: "stylesheet", href: folder + file });
  await Promise.all([script("lib/codemirror.js"), style("lib/codemirror.css"), style("addon/hint/show-hint.css")]);
  await Promise.all([script("mode/yaml/yaml.js"), script("addon/hint/show-hint.js")]);
  return window.CodeMirror;
}

function hintsBy(schema) {
  return (editor) => {
    const to = editor.getCursor();
    const { typed, choices } = suggest(schema, editor.getRange({ line: 0, ch: 0 }, to));
    const list = choices.map(({ text, about }) => ({ text, displayText: about ? `${text} ${about}` : text }));
    return { list, from: { line: to.line, ch: to.ch - typed.length }, to };
  };
}

// The next line begins under this one's key, or further in if that key has no value yet.
function newLine(editor) {
  const { line, ch } = editor.getCursor("from");
  const before = editor.getLine(line).slice(0, ch);
  const column = (/^[ -]*(?=[\w.-]+:( |$))/.exec(before) ?? /^ */.exec(before))[0].length;
  editor.replaceSelection(`\n${" ".repeat(/:( [|>]-?)? *$/.test(before) ? column + 2 : column)}`, "end");
}

function markMistakes(editor) {
  const mistake = document.getElementById("mistake");
  const mark = () => {
    editor.eachLine((line) => void editor.removeLineClass(line, "wrap", "mistaken"));
    const line = Math.min(Number(mistake.dataset.line ?? 0), editor.lineCount());
    if (line > 0) editor.addLineClass(line - 1, "wrap", "mistaken");
  };
  new MutationObserver(mark).observe(mistake, { attributes: true, characterData: true, subtree: true });
  mark();
}

export async function openEditor(box) {
  const area = box.querySelector("textarea");
  const [CodeMirror, schema] = await Promise.all([loadCodeMirror(), fetch(`/schemas/${box.dataset.schema}.json`).then((answer) => answer.json())]);
  const hadFocus = document.activeElement === area;
  const editor = CodeMirror(box.querySelector(".editor"), {
    value: area.value,
    mode: "yaml",
    lineNumbers: true,
    lineWrapping: true,
    viewportMargin: Infinity,
    screenReaderLabel: area.labels[0].firstElementChild.textContent,
    extraKeys: { Enter: newLine, Tab: false, "Shift-Tab": false, "Ctrl-Space": "autocomplete" },
    hintOptions: { hint: hintsBy(schema), completeSingle: false, container: document.querySelector("main") },
  });
  editor.on("changes", () => {
    area.value = editor.getValue();
    area.dispatchEvent(new Event("input", { bubbles: true }));
  });
  editor.on("inputRead", (same, change) => /^\w$/.test(change.text.join("\n")) && editor.showHint());
  markMistakes(editor);
  if (hadFocus) editor.focus();
}
