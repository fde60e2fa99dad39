package dev.saltbatch.request;

import static dev.saltbatch.request.Field.KeptBy.RERUN;
import static dev.saltbatch.request.Param.ARGUMENT;
import static dev.saltbatch.request.Param.FIXED;
import static dev.saltbatch.request.Param.KEYWORD;

import dev.saltbatch.batch.model.Call;
import dev.saltbatch.batch.model.Functions;
import dev.saltbatch.batch.spec.Placeholders;
import dev.saltbatch.salt.format.SaltArguments;
import io.swagger.v3.oas.annotations.media.Schema;
import java.util.ArrayList;
import java.util.Collections;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** A Salt function and its arguments: of a request, of a step or of a condition. */
record CallRequest(
        @Schema(oneOf = {String.class, String[].class})
        @Field(keptBy = RERUN, param = FIXED, doc = "The Salt function.")
        Value fun,

        @Schema(oneOf = {Object[].class, String.class})
        @Field(keptBy = RERUN, param = ARGUMENT, doc = "Its arguments.")
        @Restricts(takesBlank = true)
        Value arg,

        @Field(keptBy = RERUN, param = KEYWORD, doc = "Its keyword arguments.") @Restricts
        Map<String, ?> kwarg) {
    private static final Pattern FUNCTION = Pattern.compile("[\\w-]{1,100}(\\.[\\w-]{1,100}){1,3}");
    private static final Pattern KEYWORD_TEXT = Pattern.compile("(?sU)([\\w.-]++)=(?!=)(.*)");
    private static final Pattern KNOWN = Pattern.compile("minion\\.(id|grains\\.[\\w.:-]{1,100})");

    Call resolve() {
        if (!fun.isGiven()) {
            throw fun.bad("is missing. Give a Salt function, such as \"state.apply\".");
        }
        if (!(fun.json() instanceof List<?> functions)) {
            return new Call(List.of(function(fun.json())), false, arg.list(), kwarg);
        }
        if (functions.isEmpty()) {
            throw fun.bad("the list names no function. Give at least one.");
        }
        List<?> lists = arg.list().isEmpty() ? Collections.nCopies(functions.size(), List.of()) : arg.list();
        if (!kwarg.isEmpty()
                || lists.size() != functions.size()
                || !lists.stream().allMatch(List.class::isInstance)) {
            throw arg.bad("with a list in fun, give one list of arguments for each function, and no kwarg.");
        }
        return new Call(functions.stream().map(this::function).toList(), true, lists, kwarg);
    }

    /** Shows only the first word of a wrong name: people paste a whole command line here, arguments and all. */
    private String function(@Nullable Object value) {
        if (value instanceof String name && FUNCTION.matcher(name.strip()).matches()) {
            return name.strip();
        }
        Object shown = value instanceof String text ? text.strip().replaceFirst("(?s)\\s.*", " …") : value;
        throw fun.bad(BadRequest.show(shown) + " is not a Salt function. Give module.function, such as"
                + " \"state.apply\", and put its arguments in arg.");
    }

    /**
     * The call of a step with {@code run_on}, in which a minion's value can only ever be a value. The minion would read the value
     * of a positional {@code name=value} as YAML, so that becomes a keyword here, as a text.
     */
    Call withPlaceholders(Fields step) {
        Call call = resolve();
        requireKnownPlaceholders(arg);
        requireKnownPlaceholders(step.get("kwarg"));
        if (Placeholders.in(kwarg.keySet()).findAny().isPresent()) {
            throw step.bad("kwarg", "a placeholder cannot be a keyword's name.");
        }
        if (call.compound() && Placeholders.in(call).findAny().isPresent()) {
            throw fun.bad("placeholders need a single function. Make a step of each.");
        }
        var positional = new ArrayList<@Nullable Object>();
        var keywords = new LinkedHashMap<String, Object>(kwarg);
        for (Object item : call.arg()) {
            if (item instanceof String text
                    && Placeholders.in(text).findAny().isPresent()
                    && KEYWORD_TEXT
                            .matcher(Placeholders.fill(text, name -> "x"))
                            .matches()) {
                Matcher keyword = KEYWORD_TEXT.matcher(text);
                if (!keyword.matches()
                        || !Placeholders.fill(keyword.group(2), name -> "x").matches("[^\\[{\"'][^#]*")
                        || keywords.putIfAbsent(keyword.group(1), keyword.group(2)) != null) {
                    throw arg.bad(
                            "Salt would read a text with a placeholder as name=value, and its value as YAML. Give it in kwarg.");
                }
            } else {
                positional.add(item);
            }
        }
        return new Call(call.functions(), call.compound(), positional, keywords);
    }

    /** Whether that call of one function has no command, because Salt reads the one that was given, such as {@code LANG=C date}, as a keyword. */
    static boolean hasLostCommand(Call call) {
        return Functions.takesCommand(call.functions().get(0))
                && call.keyword(0, "cmd") == null
                && call.arg().stream()
                        .allMatch(value -> value instanceof String text && SaltArguments.looksLikeKeyword(text))
                && Stream.concat(call.arg().stream(), call.kwarg().keySet().stream())
                        .anyMatch(word -> String.valueOf(word).matches("(?s)[A-Z].*"));
    }

    static void requireKnownPlaceholders(Value value) {
        Placeholders.in(value.json())
                .filter(name -> !KNOWN.matcher(name).matches())
                .findFirst()
                .ifPresent(name -> {
                    throw value.bad(
                            BadRequest.show("${" + name + "}")
                                    + " is not known. Give ${minion.id} or ${minion.grains.NAME}, and write a shell variable as $NAME.");
                });
    }

    /** Never the arguments, which may be secret. */
    @Override
    public String toString() {
        return "a call";
    }
}
