package dev.saltbatch.salt.api;

import static java.util.Objects.requireNonNull;

import dev.saltbatch.batch.model.Call;
import dev.saltbatch.batch.model.JobReturn;
import java.util.ArrayList;
import java.util.Base64;
import java.util.Collection;
import java.util.Collections;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Set;
import org.jspecify.annotations.Nullable;
import tools.jackson.core.JsonParser;
import tools.jackson.core.JsonToken;

/** Collects the fields of one return, from an event or from the job cache, into values that strict JSON can carry. */
public final class ReturnReader {
    private static final String TRIMMED = "VALUE_TRIMMED";
    private static final int DEEPEST = 200;

    private final JsonParser parser;
    private @Nullable Object value;
    private boolean hasValue;
    private boolean trimmed;
    private int retcode;
    private boolean success = true;

    public ReturnReader(JsonParser parser) {
        this.parser = parser;
    }

    /** Takes the field that the parser is at, if it belongs to a return. The arguments, above all, do not. */
    public void field(String name) {
        switch (name) {
            case "return" -> {
                value = read(0);
                hasValue = true;
            }
            case "retcode" -> retcode = retcodeOf(read(0));
            case "success" -> success = succeeded(read(0));
            default -> {}
        }
    }

    /** With a list of functions Salt gives one value for each: in a map or, with {@code multifunc_ordered}, in a list. */
    private static Collection<?> partsOf(@Nullable Object given) {
        return given instanceof Map<?, ?> byFunction
                ? byFunction.values()
                : given instanceof List<?> inOrder ? inOrder : Collections.singleton(given);
    }

    /** The first retcode that is not 0 stands for all. */
    private static int retcodeOf(@Nullable Object given) {
        return partsOf(given).stream()
                .mapToInt(ReturnReader::oneRetcode)
                .filter(code -> code != 0)
                .findFirst()
                .orElse(0);
    }

    private static boolean succeeded(@Nullable Object flag) {
        return partsOf(flag).stream().noneMatch(part -> Objects.equals(part, false));
    }

    private static int oneRetcode(@Nullable Object given) {
        if (given instanceof Number number && number.doubleValue() == number.intValue()) {
            return number.intValue();
        }
        return given == null || given.equals("0") || given.equals(false) ? 0 : 1;
    }

    /**
     * None if there was no {@code return} field, or if it only says that the job was queued. The answer to a probe loses the
     * arguments of the jobs that it tells of.
     */
    public @Nullable JobReturn result(@Nullable String fun) {
        if (Call.FIND_JOB.equals(fun)) {
            dropArguments(value);
        } else if (Call.RUNNING_JOBS.equals(fun) && value instanceof List<?> jobs) {
            jobs.forEach(ReturnReader::dropArguments);
        } else if (Call.FIND_CACHED_JOB.equals(fun) && value instanceof Map<?, ?> kept) {
            Object result = kept.get("return");
            value = !kept.containsKey("return") || isQueued(result)
                    ? null
                    : new JobReturn(result, retcodeOf(kept.get("retcode")), succeeded(kept.get("success")), trimmed);
        }
        return hasValue && !isQueued(value) ? new JobReturn(value, retcode, success, trimmed) : null;
    }

    /** A queued state run returns nothing, unless it is one of a list of functions. Then the whole list runs again later. */
    private static boolean isQueued(@Nullable Object returned) {
        return partsOf(returned).stream()
                .anyMatch(
                        part -> part instanceof Map<?, ?> fields && Objects.equals(fields.get("__no_return__"), true));
    }

    private static void dropArguments(@Nullable Object job) {
        if (job instanceof Map<?, ?> fields) {
            fields.keySet().retainAll(Set.of("jid", "fun", "pid", "queued"));
        }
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
                SaltJson.eachField(parser, name -> map.put(name, read(depth + 1)));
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
