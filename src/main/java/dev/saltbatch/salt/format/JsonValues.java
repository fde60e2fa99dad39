package dev.saltbatch.salt.format;

import static java.util.Objects.requireNonNull;

import java.math.BigDecimal;
import java.util.ArrayList;
import java.util.Collection;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import org.jspecify.annotations.Nullable;
import tools.jackson.core.JsonParser;
import tools.jackson.core.JsonToken;
import tools.jackson.core.exc.StreamReadException;
import tools.jackson.databind.JsonNode;
import tools.jackson.databind.json.JsonMapper;

/** Builds maps and lists from JSON within a {@link ParseLimit}, and says what JSON cannot carry. */
public final class JsonValues {
    /** Python's numbers end here. Arithmetic on a far smaller one writes out all its digits. */
    private static final int SMALLEST_EXPONENT = -324;

    public static final String FAR_OFF = "it has a number above 1e308, or with an exponent below " + SMALLEST_EXPONENT
            + ", which Salt cannot hold. Put it in quotes to send a text.";

    /** A key that an object has twice. The parser is at the second. */
    public static final class RepeatedKey extends StreamReadException {
        private static final long serialVersionUID = 1;

        public final String key;

        private RepeatedKey(JsonParser parser, String key) {
            super(parser, "A key is repeated.");
            this.key = key;
        }
    }

    private final JsonParser parser;
    private final ParseLimit limit;
    private final boolean lastKeyWins;

    private JsonValues(JsonParser parser, ParseLimit limit, boolean lastKeyWins) {
        this.parser = parser;
        this.limit = limit;
        this.lastKeyWins = lastKeyWins;
    }

    /** Reads the whole text. Of a repeated key, Python keeps the last value; without {@code lastKeyWins} it is an error. */
    public static @Nullable Object read(JsonParser parser, ParseLimit limit, boolean lastKeyWins) {
        Object value = parser.nextToken() == null ? null : new JsonValues(parser, limit, lastKeyWins).value(0);
        if (parser.nextToken() != null) {
            throw new StreamReadException(parser, "There is more after the value.");
        }
        return value;
    }

    private @Nullable Object value(int depth) {
        JsonToken token = requireNonNull(parser.currentToken());
        limit.count(1, 0, token.isStructStart() ? depth + 1 : depth);
        return switch (token) {
            case START_OBJECT -> object(depth + 1);
            case START_ARRAY -> {
                var list = new ArrayList<@Nullable Object>();
                while (parser.nextToken() != JsonToken.END_ARRAY) {
                    list.add(value(depth + 1));
                }
                yield list;
            }
            case VALUE_NUMBER_INT -> parser.getNumberValue();
            case VALUE_NUMBER_FLOAT ->
                parser.isNaN() ? (Object) parser.getDoubleValue() : decimal(parser.getDecimalValue());
            case VALUE_TRUE, VALUE_FALSE -> parser.getBooleanValue();
            case VALUE_NULL -> null;
            default -> parser.getString();
        };
    }

    /** Equal for fields that JSON cannot tell apart, whichever classes hold their numbers. */
    public static JsonNode treeOf(Map<String, ?> fields) {
        return JsonMapper.shared().readTree(JsonMapper.shared().writeValueAsString(fields));
    }

    /** Written out again, {@code 1.5e1} would be 15, which Python reads as an integer. */
    private static BigDecimal decimal(BigDecimal number) {
        if (holdsFarOffNumber(number)) {
            throw new TooMuch(FAR_OFF);
        }
        return number.scale() == 0 ? number.setScale(1) : number;
    }

    /** None is read, but an earlier release may have stored one. */
    public static boolean holdsFarOffNumber(@Nullable Object value) {
        Object inner = value instanceof Map<?, ?> map ? map.values() : value;
        return inner instanceof Collection<?> items
                ? items.stream().anyMatch(JsonValues::holdsFarOffNumber)
                : value instanceof BigDecimal number
                        && ((long) number.precision() - number.scale() - 1 < SMALLEST_EXPONENT
                                || number.scale() < SMALLEST_EXPONENT
                                || Double.isInfinite(number.doubleValue()));
    }

    private Map<String, @Nullable Object> object(int depth) {
        var map = new LinkedHashMap<String, @Nullable Object>();
        for (String key = parser.nextName(); key != null; key = parser.nextName()) {
            if (!lastKeyWins && map.containsKey(key)) {
                throw new RepeatedKey(parser, key);
            }
            parser.nextToken();
            map.put(key, value(depth));
        }
        return map;
    }

    /** Why the value would not reach Salt as it is, if so. The sentence does not quote it: it may be secret. */
    public static Optional<String> whyNotCarried(@Nullable Object value) {
        if (value instanceof Map<?, ?> map) {
            return map.keySet().stream().allMatch(String.class::isInstance)
                    ? firstProblem(map.keySet()).or(() -> firstProblem(map.values()))
                    : Optional.of(
                            "it has a key that is not a text, such as 80 or true, which JSON cannot carry. Put the key in quotes.");
        }
        if (value instanceof List<?> list) {
            return firstProblem(list);
        }
        if (value instanceof String text) {
            return text.codePoints().anyMatch(c -> c >= Character.MIN_SURROGATE && c <= Character.MAX_SURROGATE)
                    ? Optional.of("it has half of a surrogate pair, which is no character. Send valid Unicode.")
                    : Optional.empty();
        }
        if (value instanceof Double number && !Double.isFinite(number)) {
            return Optional.of(
                    "it has an infinite number or NaN, which JSON cannot carry. Put it in quotes to send a text.");
        }

        return value == null || value instanceof Number || value instanceof Boolean
                ? Optional.empty()
                : Optional.of(
                        "it has binary data, a set or pairs, which JSON cannot carry. Use a text, a list or a map.");
    }

    private static Optional<String> firstProblem(Collection<?> values) {
        for (Object value : values) {
            Optional<String> problem = whyNotCarried(value);
            if (problem.isPresent()) {
                return problem;
            }
        }
        return Optional.empty();
    }
}
