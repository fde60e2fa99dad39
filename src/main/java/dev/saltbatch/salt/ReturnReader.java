package dev.saltbatch.salt;

import static java.util.Objects.requireNonNull;

import dev.saltbatch.batch.JobReturn;
import java.util.ArrayList;
import java.util.Base64;
import java.util.LinkedHashMap;
import java.util.Map;
import java.util.Objects;
import java.util.Set;
import org.jspecify.annotations.Nullable;
import tools.jackson.core.JsonParser;
import tools.jackson.core.JsonToken;

/** Collects the fields of one return, from an event or from the job cache, into values that strict JSON can carry. */
final class ReturnReader {
    private static final String TRIMMED = "VALUE_TRIMMED";
    private static final int DEEPEST = 200;

    private final JsonParser parser;
    private @Nullable Object value;
    private boolean hasValue;
    private boolean trimmed;
    private int retcode;
    private boolean success = true;

    ReturnReader(JsonParser parser) {
        this.parser = parser;
    }

    /** Takes the field that the parser is at, if it belongs to a return. The arguments, above all, do not. */
    void field(String name) {
        switch (name) {
            case "return" -> {
                value = read(0);
                hasValue = true;
            }
            case "retcode" -> retcode = retcodeOf(read(0));
            case "success" -> {
                Object flag = read(0);
                success = flag instanceof Map<?, ?> byFunction
                        ? !byFunction.containsValue(false)
                        : !Objects.equals(flag, false);
            }
            default -> {}
        }
    }

    /** With a list of functions, Salt gives one retcode for each. The first that is not 0 stands for all. */
    private static int retcodeOf(@Nullable Object given) {
        if (given instanceof Map<?, ?> byFunction) {
            return byFunction.values().stream()
                    .mapToInt(ReturnReader::retcodeOf)
                    .filter(code -> code != 0)
                    .findFirst()
                    .orElse(0);
        }
        if (given instanceof Number number && number.doubleValue() == number.intValue()) {
            return number.intValue();
        }
        return given == null || given.equals("0") || given.equals(false) ? 0 : 1;
    }

    /** None if there was no {@code return} field. */
    @Nullable
    JobReturn result(boolean fromProbe) {
        if (fromProbe && value instanceof Map<?, ?> job) {
            job.keySet().retainAll(Set.of("jid", "fun", "pid")); // the rest repeats the job's arguments
        }
        return hasValue ? new JobReturn(value, retcode, success, trimmed) : null;
    }

    private @Nullable Object read(int depth) {
        JsonToken token = requireNonNull(parser.currentToken());
        if (token.isStructStart() && depth == DEEPEST) {
            parser.skipChildren();
            return "VALUE_TOO_DEEP";
        }
        return switch (token) {
            case START_OBJECT -> {
                var map = new LinkedHashMap<String, @Nullable Object>();
                Wire.eachField(parser, name -> map.put(name, read(depth + 1)));
                yield map;
            }
            case START_ARRAY -> {
                var list = new ArrayList<@Nullable Object>();
                while (parser.nextToken() != JsonToken.END_ARRAY) {
                    list.add(read(depth + 1));
                }
                yield list;
            }
            case VALUE_NUMBER_INT -> parser.getNumberValue();
            case VALUE_NUMBER_FLOAT -> {
                double number = parser.getDoubleValue();
                yield Double.isFinite(number) ? (Object) number : Double.toString(number);
            }
            case VALUE_TRUE, VALUE_FALSE -> parser.getBooleanValue();
            case VALUE_EMBEDDED_OBJECT -> {
                var binary = new LinkedHashMap<String, String>();
                binary.put("base64", Base64.getEncoder().encodeToString(parser.getBinaryValue()));
                yield binary;
            }
            case VALUE_NULL -> null;
            default -> {
                trimmed |= TRIMMED.equals(parser.getString());
                yield parser.getString();
            }
        };
    }
}
