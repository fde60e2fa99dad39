package dev.saltbatch.dashboard;

import static java.util.Objects.requireNonNull;

import dev.saltbatch.request.BadRequest;
import dev.saltbatch.request.BatchRequest;
import dev.saltbatch.salt.format.FileSchemas;
import dev.saltbatch.salt.format.ParseLimit;
import dev.saltbatch.salt.format.SaltArguments;
import dev.saltbatch.salt.format.SaltYaml;
import dev.saltbatch.salt.format.SecretMask;
import dev.saltbatch.salt.format.TooMuch;
import dev.saltbatch.salt.format.YamlDocument;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;
import org.jspecify.annotations.Nullable;
import org.yaml.snakeyaml.error.YAMLException;

/** Makes a request from the form for a new batch. */
final class StartForm {
    private static final List<String> PLAIN = List.of(
            "name", "master", "tgt", "tgt_type", "transport", "fun", "max_failures", "wait_for_down", "dry_run");

    private StartForm() {}

    static BatchRequest request(Map<String, String> form) {
        var request = new TreeMap<String, Object>();
        try {
            request.putAll(YamlDocument.only(form.getOrDefault("more", "")).fields(FileSchemas.shape("request")));
        } catch (IllegalArgumentException e) {
            throw new BadRequest("More fields", String.valueOf(e.getMessage()));
        }
        var typed = new TreeMap<String, Object>();
        try {
            typed.putAll(arguments(form));
        } catch (TooMuch e) {
            throw new BadRequest("arg", String.valueOf(e.getMessage()));
        }
        PLAIN.stream().filter(form::containsKey).forEach(field -> typed.put(field, requireNonNull(form.get(field))));
        if (form.containsKey("batch")) {
            typed.put("batch", List.of(form.get("batch").strip().split(" *, *", -1)));
        }
        typed.forEach((field, value) -> {
            if (request.put(field, value) != null) {
                throw new BadRequest(field, "is given in the form and under \"More fields\". Give it once.");
            }
        });
        if (form.containsKey("masked") && request.toString().contains(SecretMask.MASK)) {
            throw new BadRequest("arg", "a secret is still masked as " + SecretMask.MASK + ". Type its value.");
        }
        return BatchRequest.read(request);
    }

    /** The exact text comes first. A browser sends its line breaks as CR LF. */
    static Map<String, Object> arguments(Map<String, String> form) {
        Map<String, Object> fields = SaltArguments.of(
                form.getOrDefault("arg", "")
                        .lines()
                        .filter(line -> !line.isBlank())
                        .toList(),
                List.of(),
                StartForm::value);
        if (form.containsKey("text")) {
            var arg = new ArrayList<@Nullable Object>((List<?>) fields.getOrDefault("arg", List.of()));
            arg.add(0, form.get("text").replace("\r\n", "\n"));
            fields.put("arg", arg);
        }
        return fields;
    }

    /** Types are read as Salt reads them, but no part of a text is ever dropped as a YAML comment, key, tag or anchor. */
    private static @Nullable Object value(String text) {
        String bare = text.strip();
        if (bare.matches("(?s)\".*\"|'.*'|\\[.*]|\\{.*}")) {
            try {
                return SaltYaml.load("[" + bare + "]", ParseLimit.usual()) instanceof List<?> one && one.size() == 1
                        ? one.get(0)
                        : text;
            } catch (YAMLException notOneValue) {
                return text;
            }
        }
        Object value = bare.matches("[\\w.:+~-]+") ? SaltArguments.value(bare) : text;
        return value instanceof String ? text : value;
    }
}
