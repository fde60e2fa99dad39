package dev.saltbatch.batch.spec;

import dev.saltbatch.batch.model.Call;
import dev.saltbatch.batch.model.MinionId;
import java.util.Collection;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.function.UnaryOperator;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** The texts {@code ${minion.id}} and {@code ${minion.grains.NAME}} in the arguments of a step with {@code run_on}. */
public final class Placeholders {
    static final String ID = "minion.id";
    public static final String GRAIN = "minion.grains.";

    private static final Pattern ANY = Pattern.compile("\\$\\{([^{}]*+)}");
    /** A minion chooses its id and its grains, so only what cannot be syntax is let in. */
    private static final Pattern SAFE = Pattern.compile("[A-Za-z0-9][A-Za-z0-9._:@-]{0,254}");

    private Placeholders() {}

    public static boolean isSafe(String value) {
        return SAFE.matcher(value).matches();
    }

    /** What stands between the braces, wherever they are in the value. */
    public static Stream<String> in(@Nullable Object value) {
        if (value instanceof Call call) {
            return in(List.of(call.arg(), call.kwarg()));
        }
        if (value instanceof Map<?, ?> map) {
            return Stream.concat(in(map.keySet()), in(map.values()));
        }
        if (value instanceof Collection<?> items) {
            return items.stream().flatMap(Placeholders::in);
        }
        return value instanceof String text ? ANY.matcher(text).results().map(found -> found.group(1)) : Stream.empty();
    }

    /** The call for that minion. A grain that is not given stays a placeholder. */
    public static Call fill(Call call, MinionId minion, Map<String, String> grains) {
        UnaryOperator<String> values = name -> valueOf(name, minion, grains);
        return new Call(
                call.functions(),
                call.compound(),
                call.arg().stream().map(item -> fill(item, values)).toList(),
                fill(call.kwarg(), values));
    }

    public static String fill(String text, UnaryOperator<String> values) {
        return ANY.matcher(text).replaceAll(found -> Matcher.quoteReplacement(values.apply(found.group(1))));
    }

    private static Map<String, ?> fill(Map<?, ?> map, UnaryOperator<String> values) {
        var filled = new LinkedHashMap<String, @Nullable Object>();
        map.forEach((key, item) -> filled.put(fill(String.valueOf(key), values), fill(item, values)));
        return filled;
    }

    private static @Nullable Object fill(@Nullable Object value, UnaryOperator<String> values) {
        if (value instanceof Map<?, ?> map) {
            return fill(map, values);
        }
        if (value instanceof List<?> list) {
            return list.stream().map(item -> fill(item, values)).toList();
        }
        return value instanceof String text ? fill(text, values) : value;
    }

    static String valueOf(String name, MinionId minion, Map<String, String> grains) {
        return name.equals(ID)
                ? minion.value()
                : grains.getOrDefault(name.substring(GRAIN.length()), "${" + name + "}");
    }
}
