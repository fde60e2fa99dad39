package dev.saltbatch.request;

import dev.saltbatch.batch.model.Text;
import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/** A request that cannot be run. The message names the field, the value and the remedy. */
public final class BadRequest extends RuntimeException {
    private static final long serialVersionUID = 1;

    private final String field;

    public BadRequest(String field, String problem) {
        super(field + ": " + problem, null, false, false);
        this.field = field;
    }

    public String field() {
        return field;
    }

    /** The message without the field's name. */
    public String problem() {
        return String.valueOf(getMessage()).substring(field.length() + 2);
    }

    /** A value as an error shows it. Of a list or an object it shows only the kind: it could hold secrets. */
    public static String show(@Nullable Object value) {
        if (value instanceof String text) {
            return '"' + Text.clip(text, 60) + '"';
        }
        return value instanceof Map
                ? "an object"
                : value instanceof List ? "a list" : Text.clip(String.valueOf(value), 60);
    }

    /** The same complaint, about a field that stands inside another. */
    public BadRequest under(String prefix) {
        return new BadRequest(prefix + field, problem());
    }
}
