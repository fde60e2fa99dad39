package dev.saltbatch.api;

import static java.util.Objects.requireNonNull;

import dev.saltbatch.batch.spec.read.BadRequest;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.Map;
import org.jspecify.annotations.Nullable;
import tools.jackson.core.JsonParser;
import tools.jackson.core.JsonToken;
import tools.jackson.core.TokenStreamLocation;
import tools.jackson.core.exc.StreamReadException;

/** Builds maps and lists from a request's JSON, and refuses a key that is given twice. Decimals keep their digits. */
final class JsonValues {
    private JsonValues() {}

    static @Nullable Object readWhole(JsonParser parser) {
        Object value = parser.nextToken() == null ? null : read(parser);
        if (parser.nextToken() != null) {
            throw new StreamReadException(parser, "There is more after the value.");
        }
        return value;
    }

    private static @Nullable Object read(JsonParser parser) {
        return switch (requireNonNull(parser.currentToken())) {
            case START_OBJECT -> readObject(parser);
            case START_ARRAY -> {
                var list = new ArrayList<@Nullable Object>();
                while (parser.nextToken() != JsonToken.END_ARRAY) {
                    list.add(read(parser));
                }
                yield list;
            }
            case VALUE_NUMBER_INT -> parser.getNumberValue();
            case VALUE_NUMBER_FLOAT -> parser.getDecimalValue();
            case VALUE_TRUE, VALUE_FALSE -> parser.getBooleanValue();
            case VALUE_NULL -> null;
            default -> parser.getString();
        };
    }

    private static Map<String, @Nullable Object> readObject(JsonParser parser) {
        var map = new LinkedHashMap<String, @Nullable Object>();
        for (String key = parser.nextName(); key != null; key = parser.nextName()) {
            if (map.containsKey(key)) {
                throw new BadRequest(
                        "body",
                        BadRequest.show(key) + " is given a second time" + place(parser.currentTokenLocation())
                                + ". Give it once.");
            }
            parser.nextToken();
            map.put(key, read(parser));
        }
        return map;
    }

    static String place(@Nullable TokenStreamLocation at) {
        return at == null ? "" : " at line " + at.getLineNr() + ", column " + at.getColumnNr();
    }
}
