package dev.saltbatch.request;

import dev.saltbatch.batch.model.Call;
import dev.saltbatch.batch.spec.Placeholders;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;

/** Checks the placeholders of a step with {@code run_on}, so that a minion's value can only ever be a value. */
final class PlaceholderReader {
    private static final Pattern KNOWN = Pattern.compile("minion\\.(id|grains\\.[\\w.:-]{1,100})");
    private static final Pattern KEYWORD = Pattern.compile("(?sU)([\\w.-]++)=(?!=)(.*)");

    private PlaceholderReader() {}

    /** The minion would read the value of a positional {@code name=value} as YAML, so that becomes a keyword here, as a text. */
    static Call checked(Fields step, Call call) {
        requireKnown(step, "arg");
        requireKnown(step, "kwarg");
        if (Placeholders.in(call.kwarg().keySet()).findAny().isPresent()) {
            throw step.bad("kwarg", "a placeholder cannot be a keyword's name.");
        }
        if (call.compound()) {
            if (Placeholders.in(call).findAny().isPresent()) {
                throw step.bad("fun", "placeholders need a single function. Make a step of each.");
            }
            return call;
        }
        var arg = new ArrayList<@Nullable Object>();
        var kwarg = new LinkedHashMap<String, Object>(call.kwarg());
        for (Object item : call.arg()) {
            if (item instanceof String text
                    && Placeholders.in(text).findAny().isPresent()
                    && KEYWORD.matcher(Placeholders.fill(text, name -> "x")).matches()) {
                Matcher keyword = KEYWORD.matcher(text);
                if (!keyword.matches()
                        || !Placeholders.fill(keyword.group(2), name -> "x").matches("[^\\[{\"'][^#]*")
                        || kwarg.putIfAbsent(keyword.group(1), keyword.group(2)) != null) {
                    throw step.bad(
                            "arg",
                            "Salt would read a text with a placeholder as name=value, and its value as YAML. Give it in kwarg.");
                }
            } else {
                arg.add(item);
            }
        }
        return new Call(call.functions(), false, arg, kwarg);
    }

    static void requireKnown(Fields fields, String field) {
        Placeholders.in(fields.get(field))
                .filter(name -> !KNOWN.matcher(name).matches())
                .findFirst()
                .ifPresent(name -> {
                    throw fields.bad(
                            field,
                            BadRequest.show("${" + name + "}")
                                    + " is not known. Give ${minion.id} or ${minion.grains.NAME}, and write a shell variable as $NAME.");
                });
    }
}
