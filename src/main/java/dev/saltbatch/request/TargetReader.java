package dev.saltbatch.request;

import dev.saltbatch.batch.model.MinionId;
import dev.saltbatch.batch.model.Target;
import dev.saltbatch.batch.model.Text;
import java.util.HashSet;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/** Reads {@code tgt} and {@code tgt_type}. */
public final class TargetReader {
    /** Salt answers an unknown type as it does a target that matches nobody, so a typo is caught here. */
    private static final List<String> TYPES = List.of(
            "glob",
            "list",
            "pcre",
            "grain",
            "grain_pcre",
            "pillar",
            "pillar_pcre",
            "pillar_exact",
            "compound",
            "compound_pillar_exact",
            "nodegroup",
            "ipcidr",
            "range");

    private TargetReader() {}

    public static Target read(Fields fields) {
        Object tgt = fields.required("tgt", "Give a Salt target, such as \"web*\".");
        String type = type(fields, tgt instanceof List ? Target.LIST : "glob");
        if (type.equals(Target.LIST)) {
            return Target.listing(names(fields, "tgt", tgt));
        }
        if (tgt instanceof List) {
            throw fields.bad(
                    "tgt", "a list does not go with tgt_type \"" + type + "\". Give a text, or tgt_type \"list\".");
        }
        String expression = nameOf(tgt);
        if (expression == null || expression.isEmpty() || !Text.isStorable(expression)) {
            throw fields.badValue("tgt", "is not a target. Give a Salt target, such as \"web*\".");
        }
        return Target.matching(type, expression);
    }

    private static String type(Fields fields, String usual) {
        String older = fields.choice("expr_form", usual, TYPES);
        String type = fields.choice("tgt_type", older, TYPES);
        if (fields.has("expr_form") && !type.equals(older)) {
            throw fields.badValue("expr_form", "contradicts tgt_type \"" + type + "\". Give only tgt_type.");
        }
        return type;
    }

    public static @Nullable Set<MinionId> someOf(Fields fields, String field) {
        Object names = fields.get(field);
        return names == null ? null : new HashSet<>(names(fields, field, names));
    }

    static List<MinionId> names(Fields fields, String field, Object tgt) {
        List<?> items = tgt instanceof List<?> list
                ? list
                : tgt instanceof String text ? List.of(text.split(",", -1)) : List.of(tgt);
        Set<MinionId> names = new LinkedHashSet<>();
        for (Object item : items) {
            String name = item == null ? "" : nameOf(item);
            if (name == null || !(name.isEmpty() || MinionId.isValid(name))) {
                throw fields.bad(
                        field,
                        BadRequest.show(item) + " is not a minion's name. Give texts of at most " + MinionId.MAX_LENGTH
                                + " characters.");
            }
            if (!name.isEmpty()) {
                names.add(new MinionId(name));
            }
        }
        if (names.isEmpty()) {
            throw fields.bad(field, "the list names no minion. Give at least one name.");
        }
        return List.copyOf(names);
    }

    private static @Nullable String nameOf(Object value) {
        return value instanceof String || value instanceof Integer || value instanceof Long
                ? value.toString().strip()
                : null;
    }
}
