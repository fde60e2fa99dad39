// Finds the fields or the values that a JSON Schema offers at the end of a YAML text.

const ITEM = Symbol("an item of a list");

// The way from the top of the document to the end of the text: a step for each key and each list, in blocks and in brackets.
function wayTo(text) {
  const way = [];
  const brackets = [];
  const tokens = /"(?:\\.|[^"\\\n])*"(?!:)|'[^'\n]*'(?!:)|(?<!\S)#.*|\$\{[^}\n]*}|["']?([\w.-]+)["']?:(?=\s)|(?<=^[ -]*)(-)(?= )|([[\]{},])/gm;
  const leave = (isInside) => {
    while (way.length > 0 && isInside(way.at(-1))) way.pop();
  };
  for (const { 1: key, 2: dash, 3: sign, index } of text.matchAll(tokens)) {
    const before = text.slice(text.lastIndexOf("\n", index) + 1, index);
    const column = before.length;
    if (key && (brackets.length > 0 || /^[ -]*$/.test(before))) {
      if (brackets.length === 0) leave((step) => step.column >= column);
      way.push({ key, column });
    } else if (dash && brackets.length === 0) {
      // A list may stand in the column of its key.
      leave((step) => step.column > column || (step.column === column && step.key === ITEM));
      way.push({ key: ITEM, column });
    } else if ((sign === "[" || sign === "{") && (brackets.length > 0 || /(^|[:-] |&\S+ )\s*$/.test(before))) {
      const outer = way.length;
      if (sign === "[") way.push({ key: ITEM, column });
      brackets.push({ outer, inner: way.length });
    } else if (sign === "," && brackets.length > 0) {
      way.length = brackets.at(-1).inner;
    } else if ((sign === "]" || sign === "}") && brackets.length > 0) {
      way.length = brackets.pop().outer;
    }
  }
  const start = /^( *)[\w-]*$/.exec(text.slice(text.lastIndexOf("\n") + 1));
  if (start && brackets.length === 0) leave((step) => step.column >= start[1].length);
  return way.map((step) => step.key);
}

// A schema with all that it refers to, and with its alternatives.
function branches(root, schema) {
  if (typeof schema !== "object") return [];
  const inner = [root.definitions?.[schema.$ref?.split("/").pop()], ...(schema.anyOf ?? []), ...(schema.oneOf ?? []), ...(schema.allOf ?? [])];
  return [schema, ...inner.flatMap((one) => branches(root, one))];
}

const valuesOf = (schema) => schema.enum ?? ([schema.type].flat().includes("boolean") ? [true, false] : []);

export function suggest(root, text) {
  const typed = /[\w-]*$/.exec(text)[0];
  const line = text.slice(text.lastIndexOf("\n") + 1, text.length - typed.length);
  let here = branches(root, root);
  for (const key of wayTo(text)) {
    here = here.flatMap((schema) => branches(root, key === ITEM ? schema.items : (schema.properties?.[key] ?? schema.additionalProperties)));
  }
  const fields = here.flatMap((schema) => Object.entries(schema.properties ?? {})).map(([name, field]) => ({ text: `${name}: `, about: field.description }));
  const values = here.flatMap(valuesOf).map((value) => ({ text: String(value) }));
  const offered = /(^|\s)#/.test(line) ? [] : /^[ -]*$|[{,]\s*$/.test(line) && fields.length > 0 ? fields : /[:[,-]\s*$/.test(line) ? values : [];
  const choices = offered.filter((choice) => choice.text.startsWith(typed) && choice.text !== typed);
  return { typed, choices: [...new Map(choices.map((choice) => [choice.text, choice])).values()] };
}
