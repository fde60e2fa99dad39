package dev.saltbatch.dashboard;

import dev.saltbatch.request.BatchRequest;
import dev.saltbatch.request.Field;
import dev.saltbatch.request.Fields;
import dev.saltbatch.salt.format.SecretMask;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** Fills the form for a new batch from an earlier request. What a field cannot hold exactly goes under "More fields". */
final class FilledForm {

    static final List<String> NOT_COPIED = BatchRequest.FIELDS.stream()
            .filter(field -> !BatchRequest.isKeptBy(Field.KeptBy.RERUN, field))
            .toList();

    private FilledForm() {}

    static Map<String, String> of(Map<String, @Nullable Object> request) {
        var rest = new LinkedHashMap<>(request);
        rest.keySet().removeAll(NOT_COPIED);
        rest.values().removeIf(Objects::isNull);
        if (rest.containsKey("expr_form")) {
            rest.put("tgt_type", rest.remove("expr_form"));
        }
        if (rest.get("tgt") instanceof List) {
            rest.put("tgt_type", "list");
        }
        rest.putIfAbsent("master", BatchRequest.DEFAULT_MASTER);
        var form = new HashMap<String, String>();
        for (String field : List.of(
                "name",
                "master",
                "tgt",
                "tgt_type",
                "transport",
                "fun",
                "max_failures",
                "wait_for_down",
                "batch",
                "dry_run")) {
            Object value = rest.get(field);
            if (value != null && !(field.equals("fun") && value instanceof List)) {
                form.put(
                        field,
                        value instanceof List<?> list
                                ? list.stream().map(String::valueOf).collect(Collectors.joining(", "))
                                : value.toString());
                rest.remove(field);
            }
        }
        moveArguments(rest, form);
        Stream<String> more =
                rest.entrySet().stream().map(field -> field.getKey() + ": " + Formats.json(field.getValue()));
        form.put("more", more.collect(Collectors.joining("\n")));
        if (request.toString().contains(SecretMask.MASK)) {
            form.put("masked", "true");
        }
        return form;
    }

    private static void moveArguments(Map<String, @Nullable Object> rest, Map<String, String> form) {
        List<?> arg = new Fields(rest).get("arg").list();
        Map<?, ?> kwarg = rest.get("kwarg") instanceof Map<?, ?> map ? map : Map.of();
        String command = form.getOrDefault("fun", "").startsWith("cmd.")
                        && !arg.isEmpty()
                        && arg.get(0) instanceof String text
                        && !text.isBlank()
                ? text
                : null;
        String lines = Stream.concat(
                        arg.stream().skip(command == null ? 0 : 1).map(FilledForm::line),
                        kwarg.entrySet().stream().map(keyword -> keyword.getKey() + "=" + line(keyword.getValue())))
                .collect(Collectors.joining("\n"));
        Map<String, String> fields = command == null ? Map.of("arg", lines) : Map.of("arg", lines, "text", command);
        Map<String, Object> readBack = StartForm.arguments(fields);
        if (Formats.json(readBack.getOrDefault("arg", List.of())).equals(Formats.json(arg))
                && Formats.json(readBack.getOrDefault("kwarg", Map.of())).equals(Formats.json(kwarg))) {
            form.putAll(fields);
            rest.keySet().removeAll(List.of("arg", "kwarg"));
        }
    }

    /** A text needs no quotes if it reads back as itself. */
    private static String line(@Nullable Object value) {
        return value instanceof String text
                        && StartForm.arguments(Map.of("arg", text)).equals(Map.of("arg", List.of(text)))
                ? text
                : Formats.json(value);
    }

    static List<String> remarks(Map<String, @Nullable Object> request) {
        var remarks = new ArrayList<String>();
        if (request.toString().contains(SecretMask.MASK)) {
            remarks.add("Secrets are masked as " + SecretMask.MASK + ". Type them again.");
        }
        if (request.get("limit_to") != null) {
            remarks.add(
                    "The earlier batch was limited to certain minions. That is not copied, so check who is in the preview.");
        }
        if (request.get("not_before") != null || request.get("not_after") != null) {
            remarks.add("The times not_before and not_after are not copied.");
        }
        return remarks;
    }
}
