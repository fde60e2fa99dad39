package dev.saltbatch.api;

import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;
import java.util.stream.Stream;
import tools.jackson.databind.JsonNode;
import tools.jackson.databind.json.JsonMapper;
import tools.jackson.databind.node.ObjectNode;

/** Finds what a later OpenAPI document breaks for the clients of an earlier one. */
final class BreakingChanges {
    private static final String ANY = "anything";

    private final JsonNode before;
    private final JsonNode after;
    private final List<String> found = new ArrayList<>();

    private BreakingChanges(JsonNode before, JsonNode after) {
        this.before = before;
        this.after = after;
    }

    static List<String> between(JsonNode before, JsonNode after) {
        var changes = new BreakingChanges(before, after);
        changes.each(
                "schema ", before.at("/components/schemas"), after.at("/components/schemas"), (at, old, now) -> {});
        changes.each(
                "",
                before.path("paths"),
                after.path("paths"),
                (path, old, now) -> changes.each(path + " ", old, now, changes::operation));
        return changes.found;
    }

    private interface Comparison {
        void of(String at, JsonNode old, JsonNode now);
    }

    /** Compares the entries that both have, and notes those that went. */
    private void each(String prefix, JsonNode old, JsonNode now, Comparison comparison) {
        for (String name : old.propertyNames()) {
            if (now.has(name)) {
                comparison.of(prefix + name, old.get(name), now.get(name));
            } else {
                found.add(prefix + name + " is gone");
            }
        }
    }

    private void noteIf(boolean broken, String change) {
        if (broken) {
            found.add(change);
        }
    }

    private void operation(String at, JsonNode old, JsonNode now) {
        for (String name : List.of("operationId", "tags")) {
            noteIf(!old.path(name).equals(now.path(name)), at + " has another " + name);
        }
        JsonNode parameters = parametersOf(old);
        each(
                at + " ",
                parameters,
                parametersOf(now),
                (where, was, is) -> schema(where, was.path("schema"), is.path("schema"), true));
        parametersOf(now)
                .properties()
                .forEach(one -> required(at + " " + one.getKey(), parameters.path(one.getKey()), one.getValue()));
        JsonNode oldBody = resolve(before, old.path("requestBody"));
        JsonNode newBody = resolve(after, now.path("requestBody"));
        required(at + " body", oldBody, newBody);
        content(at + " body", oldBody, newBody, true);
        each(
                at + " answer ",
                old.path("responses"),
                now.path("responses"),
                (where, was, is) -> content(where, resolve(before, was), resolve(after, is), false));
    }

    private static JsonNode parametersOf(JsonNode operation) {
        ObjectNode byName = JsonMapper.shared().createObjectNode();
        operation
                .path("parameters")
                .forEach(one -> byName.set(
                        one.get("in").asString() + " " + one.get("name").asString(), one));
        return byName;
    }

    private void required(String at, JsonNode old, JsonNode now) {
        noteIf(
                now.path("required").asBoolean(false) && !old.path("required").asBoolean(false),
                at + " is newly required");
    }

    private void content(String at, JsonNode old, JsonNode now, boolean sent) {
        each(
                at + " ",
                old.path("content"),
                now.path("content"),
                (where, was, is) -> schema(at, was.path("schema"), is.path("schema"), sent));
    }

    /** What a client sends may gain types. What it reads may not, and may lose only null. */
    private void schema(String at, JsonNode old, JsonNode now, boolean sent) {
        noteIf(!old.path("$ref").equals(now.path("$ref")), at + " has another schema name");
        Map<String, JsonNode> oldForms = formsOf(before, old);
        Map<String, JsonNode> newForms = formsOf(after, now);
        if (!sent && !oldForms.containsKey(ANY)) {
            newForms.keySet().forEach(type -> noteIf(!oldForms.containsKey(type), at + " may now be " + type));
        }
        oldForms.forEach((type, form) -> {
            if (newForms.containsKey(type)) {
                form(at, form, newForms.get(type), sent);
            } else {
                noteIf(sent ? !newForms.containsKey(ANY) : !type.equals("null"), at + " is no longer " + type);
            }
        });
    }

    private void form(String at, JsonNode old, JsonNode now, boolean sent) {
        noteIf(!old.path("format").equals(now.path("format")), at + " has another format");
        if (now.has("enum")) {
            noteIf(sent && !old.has("enum"), at + " is newly limited to certain values");
            onlyIn(old.path("enum"), now.path("enum")).forEach(value -> found.add(at + " value " + value + " is gone"));
        }
        if (sent) {
            onlyIn(now.path("required"), old.path("required"))
                    .forEach(name -> found.add(at + "." + name + " is newly required"));
            noteIf(
                    old.path("additionalProperties").asBoolean(true)
                            && !now.path("additionalProperties").asBoolean(true),
                    at + " takes no further fields any more");
        } else {
            onlyIn(old.path("required"), now.path("required"))
                    .forEach(name -> found.add(at + "." + name + " may now be absent"));
        }
        each(
                at + ".",
                old.path("properties"),
                now.path("properties"),
                (where, was, is) -> schema(where, was, is, sent));
        for (String inner : List.of("items", "additionalProperties")) {
            if (old.path(inner).isObject()) {
                schema(at + "[]", old.path(inner), now.path(inner), sent);
            }
        }
    }

    private static Stream<String> onlyIn(JsonNode one, JsonNode other) {
        return one.valueStream()
                .filter(value -> other.valueStream().noneMatch(value::equals))
                .map(JsonNode::asString);
    }

    /** A schema for each JSON type that it allows. */
    private static Map<String, JsonNode> formsOf(JsonNode document, JsonNode given) {
        JsonNode schema = resolve(document, given);
        var forms = new TreeMap<String, JsonNode>();
        if (schema.has("oneOf")) {
            schema.get("oneOf").forEach(one -> forms.putAll(formsOf(document, one)));
        } else if (schema.path("type").isArray()) {
            schema.get("type").forEach(type -> forms.put(type.asString(), schema));
        } else {
            forms.put(schema.path("type").asString(ANY), schema);
        }
        return forms;
    }

    private static JsonNode resolve(JsonNode document, JsonNode node) {
        return node.has("$ref")
                ? resolve(document, document.at(node.get("$ref").asString().substring(1)))
                : node;
    }
}
