SELECT raise_fence(13);

-- A calendar with an empty key counts as closed. This one has never opened more than was written, so its calendar stays in use.
UPDATE calendar SET definition = replace(definition, '"deny":null', '"deny":[]') WHERE definition LIKE '%"deny":null%';
