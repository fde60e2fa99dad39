package dev.saltbatch.request;

import java.lang.reflect.RecordComponent;
import java.util.List;
import org.springframework.core.ResolvableType;

/** What a template's parameter is where it stands in a request, and so what its value could do there. */
public enum Param {
    /** None may stand here: the template's author alone decides it. */
    FIXED,
    ARGUMENT,
    KEYWORD,
    CONDITION,
    TARGET,
    QUERY,
    LABEL,
    SETTING,
    /** A setting for which no value can be made up. A template is checked without it. */
    UNGUESSED,
    /** The field holds objects, and their fields say it. */
    NESTED;

    /** {@code path} has the keys and, as numbers, the places in lists. */
    public static Param at(List<String> path) {
        if (path.get(0).equals("phases")) {
            return path.size() < 3
                            || !path.get(1).matches("\\d{1,9}")
                            || path.get(2).equals("name")
                    ? FIXED
                    : at(BatchRequest.class, path.subList(2, path.size()));
        }
        return at(PhasedRequest.OWN_FIELDS.contains(path.get(0)) ? PhasedRequest.Own.class : BatchRequest.class, path);
    }

    private static Param at(Class<?> type, List<String> path) {
        RecordComponent field = RequestReader.fieldsOf(type).get(path.get(0));
        if (field == null) {
            return SETTING; // the reader will refuse it, and suggest another name
        }
        Param param = field.getAnnotation(Field.class).param();
        boolean isList = field.getType() == List.class;
        List<String> inside = path.stream().skip(isList ? 2 : 1).toList();
        if (inside.isEmpty()) {
            return param == NESTED || param == KEYWORD ? FIXED : param;
        }
        ResolvableType held = ResolvableType.forType(field.getGenericType());
        return switch (param) {
            case NESTED -> at((isList ? held.getGeneric() : held).toClass(), inside);
            case CONDITION -> at(CallRequest.class, inside) == KEYWORD ? CONDITION : at(CallRequest.class, inside);
            case UNGUESSED -> SETTING;
            default -> param;
        };
    }
}
