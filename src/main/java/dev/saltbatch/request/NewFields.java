package dev.saltbatch.request;

import java.lang.reflect.RecordComponent;
import java.time.Instant;
import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;
import org.springframework.core.ResolvableType;

/** What is refused in the fields that a caller sends, but not in stored ones, since an earlier release may have taken it. */
public final class NewFields {
    private static final Instant FIRST = Instant.parse("0001-01-01T00:00:00Z");
    private static final Instant LAST = Instant.parse("9999-12-31T23:59:59.999999Z");

    private NewFields() {}

    /** Looks into the objects inside too. Throws {@link BadRequest}. */
    public static void check(Fields sent, Class<?> record) {
        RequestReader.fieldsOf(record).forEach((name, component) -> {
            Value value = sent.get(name);
            Restricts restricts = component.getAnnotation(Restricts.class);
            if (restricts != null && (value.json() == null || !restricts.takesBlank())) {
                refuseIfEmpty(sent, name);
            }
            if (component.getType() == Instant.class) {
                refuseIfFarOff(value);
            }
            if (value.json() instanceof List<?> items && component.getType() == List.class) {
                for (int at = 0; at < items.size(); at++) {
                    checkIn(items.get(at), value.field() + "[" + at + "].", itemType(component));
                }
            } else {
                checkIn(value.json(), value.field() + ".", component.getType());
            }
        });
    }

    private static void refuseIfFarOff(Value value) {
        Instant time = value.instant();
        if (time != null && (time.isBefore(FIRST) || time.isAfter(LAST))) {
            throw value.unfit("is not in the years 1 to 9999.");
        }
    }

    /** For a field that {@link Restricts}. An empty list is a value: somebody has typed it. */
    public static void refuseIfEmpty(Fields sent, String name) {
        Object json = sent.get(name).json();
        if (sent.json().containsKey(name) && (json == null || (json instanceof String text && text.isBlank()))) {
            throw sent.bad(
                    name, "is empty, which could allow more than was meant. Give it a value, or leave the key out.");
        }
    }

    private static void checkIn(@Nullable Object json, String prefix, Class<?> type) {
        if (json instanceof Map<?, ?> fields && type.isRecord() && type != Value.class) {
            check(new Fields(fields, prefix), type);
        }
    }

    private static Class<?> itemType(RecordComponent list) {
        return ResolvableType.forType(list.getGenericType()).getGeneric().toClass();
    }
}
