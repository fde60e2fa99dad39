package dev.saltbatch.dashboard;

import dev.saltbatch.batch.model.Functions;
import dev.saltbatch.request.BatchRequest;
import dev.saltbatch.request.Field;
import dev.saltbatch.request.Fields;
import dev.saltbatch.salt.format.SaltArguments;
import dev.saltbatch.salt.format.SecretMask;
import dev.saltbatch.salt.format.TooMuch;
import dev.saltbatch.salt.format.YamlWriter;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Objects;
import java.util.TreeMap;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** Fills the form for a new batch from an earlier request. What a field cannot hold exactly goes under "More fields". */
public final class FilledForm {

    public static final List<String> NOT_COPIED = BatchRequest.FIELDS.stream()
            .filter(field -> !BatchRequest.isKeptBy(Field.KeptBy.RERUN, field))
            .toList();

    private static final List<String> IN_FORM =
            Stream.concat(StartForm.PLAIN.stream(), Stream.of("batch")).toList();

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
        for (String field : IN_FORM) {
            Object value = rest.get(field);
            String text = value instanceof List<?> list
                    ? list.stream().map(String::valueOf).collect(Collectors.joining(", "))
                    : String.valueOf(value).strip();
            if (value != null && text.lines().count() <= 1 && !(field.equals("fun") && value instanceof List)) {
                form.put(field, field.matches("tgt_type|transport|dry_run") ? text.toLowerCase(Locale.ROOT) : text);
                rest.remove(field);
            }
        }
        try {
            moveArguments(rest, form);
        } catch (TooMuch notForALine) {
            // so they stay under "More fields"
        }
        form.put("more", rest.isEmpty() ? "" : YamlWriter.write(rest) + "\n");
        if (request.toString().contains(SecretMask.MASK)) {
            form.put("masked", "true");
        }
        return form;
    }

    private static void moveArguments(Map<String, @Nullable Object> rest, Map<String, String> form) {
        List<?> arg = new Fields(rest).get("arg").list();
        Map<String, ?> kwarg = new Fields(rest).get("kwarg").object();
        String function = form.getOrDefault("fun", "");
        var positional = new ArrayList<@Nullable Object>(arg);
        var keywords = new LinkedHashMap<>(kwarg);
        var fields = new HashMap<>(Map.of("fun", function));
        if (function.startsWith("cmd.")
                && !arg.isEmpty()
                && arg.get(0) instanceof String text
                && !text.isBlank()
                && !SaltArguments.looksLikeKeyword(text)) {
            fields.put("text", text);
            positional.remove(0);
        } else if (Functions.takesCommand(function)
                && arg.isEmpty()
                && kwarg.get("cmd") instanceof String text
                && SaltArguments.looksLikeKeyword(text)) {
            fields.put("text", text);
            keywords.remove("cmd");
        }
        fields.put(
                "arg",
                Stream.concat(
                                positional.stream().map(FilledForm::line),
                                keywords.entrySet().stream()
                                        .map(keyword -> keyword.getKey() + "=" + line(keyword.getValue())))
                        .collect(Collectors.joining("\n")));
        var readBack = new Fields(StartForm.arguments(Forms.filled(fields)));
        if (YamlWriter.oneLine(readBack.get("arg").list()).equals(YamlWriter.oneLine(arg))
                && YamlWriter.oneLine(new TreeMap<>(readBack.get("kwarg").object()))
                        .equals(YamlWriter.oneLine(new TreeMap<>(kwarg)))) {
            form.putAll(fields);
            rest.keySet().removeAll(List.of("arg", "kwarg"));
        }
    }

    /** A text needs no quotes if it reads back as itself. */
    private static String line(@Nullable Object value) {
        return value instanceof String text
                        && StartForm.arguments(Map.of("arg", text)).equals(Map.of("arg", List.of(text)))
                ? text
                : YamlWriter.oneLine(value);
    }

    static List<String> remarks(Map<String, @Nullable Object> request) {
        var remarks = new ArrayList<String>();
        if (request.toString().contains(SecretMask.MASK)) {
            remarks.add("Secrets are masked as " + SecretMask.MASK + ". Type them again.");
        }
        if (request.get("limit_to") != null) {
            remarks.add("It runs only on the minions of limit_to, under More fields.");
        }
        if (request.get("not_before") != null || request.get("not_after") != null) {
            remarks.add("The times not_before and not_after are not copied.");
        }
        return remarks;
    }
}
