package dev.saltbatch.request;

import java.lang.reflect.RecordComponent;
import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;
import org.springframework.core.ResolvableType;

/** Refuses the empty key of a field that {@link Restricts}. An empty list is a value: somebody has typed it. */
public final class EmptyKeys {
    private EmptyKeys() {}

    /** Looks into the objects inside too. Throws {@link BadRequest}. */
    public static void refuse(Fields sent, Class<?> record) {
        RequestReader.fieldsOf(record).forEach((name, component) -> {
            Value value = sent.get(name);
            Restricts restricts = component.getAnnotation(Restricts.class);
            if (restricts != null && (value.json() == null || !restricts.takesBlank())) {
                refuse(sent, name);
            }
            if (value.json() instanceof List<?> items && component.getType() == List.class) {
                for (int at = 0; at < items.size(); at++) {
                    refuseIn(items.get(at), value.field() + "[" + at + "].", itemType(component));
                }
            } else {
                refuseIn(value.json(), value.field() + ".", component.getType());
            }
        });
    }

    public static void refuse(Fields sent, String name) {
        Object json = sent.get(name).json();
        if (sent.json().containsKey(name) && (json == null || (json instanceof String text && text.isBlank()))) {
            throw sent.bad(
                    name, "is empty, which could allow more than was meant. Give it a value, or leave the key out.");
        }
    }

    private static void refuseIn(@Nullable Object json, String prefix, Class<?> type) {
        if (json instanceof Map<?, ?> fields && type.isRecord() && type != Value.class) {
            refuse(new Fields(fields, prefix), type);
        }
    }

    private static Class<?> itemType(RecordComponent list) {
        return ResolvableType.forType(list.getGenericType()).getGeneric().toClass();
    }
}
