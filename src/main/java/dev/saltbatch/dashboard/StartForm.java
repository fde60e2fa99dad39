package dev.saltbatch.dashboard;

import static java.util.Objects.requireNonNull;

import dev.saltbatch.batch.model.Functions;
import dev.saltbatch.request.BadRequest;
import dev.saltbatch.request.Fields;
import dev.saltbatch.request.Request;
import dev.saltbatch.salt.format.FileSchemas;
import dev.saltbatch.salt.format.ParseLimit;
import dev.saltbatch.salt.format.SaltArguments;
import dev.saltbatch.salt.format.SaltYaml;
import dev.saltbatch.salt.format.SecretMask;
import dev.saltbatch.salt.format.TooMuch;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;
import org.jspecify.annotations.Nullable;
import org.yaml.snakeyaml.error.YAMLException;

/** Makes a request from the form for a new batch. */
final class StartForm {
    static final List<String> PLAIN = List.of(
            "name", "master", "tgt", "tgt_type", "transport", "fun", "max_failures", "wait_for_down", "dry_run");

    private StartForm() {}

    static Request request(Map<String, String> form) {
        return Request.read(fields(form));
    }

    /** The same while it is being typed, with stand-ins for what every request needs. */
    static Request unfinished(Map<String, String> form) {
        Map<String, Object> request = fields(form);
        request.putIfAbsent("tgt", "*");
        request.putIfAbsent("batch", 1);
        if (!request.containsKey("steps")) {
            request.putIfAbsent("fun", "state.apply");
        }
        return Request.read(request);
    }

    private static Map<String, Object> fields(Map<String, String> form) {
        Map<String, Object> request =
                Mistake.read(form.getOrDefault("more", ""), document -> document.fields(FileSchemas.shape("request")));
        var typed = new TreeMap<String, Object>();
        try {
            typed.putAll(arguments(form));
        } catch (TooMuch e) {
            throw new BadRequest("arg", String.valueOf(e.getMessage()));
        }
        PLAIN.stream().filter(form::containsKey).forEach(field -> typed.put(field, requireNonNull(form.get(field))));
        if (request.containsKey("masters")) {
            typed.remove("master"); // the list always has one chosen
        }
        if (typed.containsKey("tgt")
                && request.get("phases") instanceof List<?> phases
                && phases.stream().allMatch(phase -> phase instanceof Map<?, ?> own && own.containsKey("tgt"))) {
            throw new BadRequest(
                    "tgt",
                    "has no effect, since each phase has a target of its own. To run on fewer minions, give limit_to.");
        }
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
        return request;
    }

    /** The exact text comes first. */
    static Map<String, Object> arguments(Map<String, String> form) {
        Map<String, Object> fields = SaltArguments.of(
                form.getOrDefault("arg", "")
                        .lines()
                        .filter(line -> !line.isBlank())
                        .toList(),
                List.of(),
                StartForm::value);
        String text = form.get("text");
        if (text != null && SaltArguments.looksLikeKeyword(text)) {
            return withCommand(text, form.getOrDefault("fun", "").strip(), fields);
        }
        if (text != null) {
            var arg = new ArrayList<@Nullable Object>((List<?>) fields.getOrDefault("arg", List.of()));
            arg.add(0, text);
            fields.put("arg", arg);
        }
        return fields;
    }

    /** A minion reads an argument such as {@code LANG=C date} as a keyword. Only the value of a keyword reaches it as it is. */
    private static Map<String, Object> withCommand(String text, String function, Map<String, Object> others) {
        var kwarg = new LinkedHashMap<String, @Nullable Object>(Map.of("cmd", text));
        kwarg.putAll(new Fields(others).get("kwarg").object());
        if (!Functions.takesCommand(function)) {
            throw new BadRequest(
                    "text",
                    "Salt would read it as a keyword, since it begins with NAME=. Give it under Arguments, after the name of the function's parameter and an equals sign.");
        }
        if (others.containsKey("arg") || !text.equals(kwarg.get("cmd"))) {
            throw new BadRequest(
                    "arg",
                    "a command that begins with NAME= is sent as the keyword cmd, so the other arguments must be other keywords, such as cwd=/tmp.");
        }
        return Map.of("kwarg", kwarg);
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
