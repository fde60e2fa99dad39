package dev.saltbatch.definition;

import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * What a call does to one definition.
 *
 * @param replaced the version that was stored before it, if any
 * @param fields the paths that differ from that version
 */
public record Change(
        Named named,
        Effect effect,
        @Nullable Long replaced,
        List<String> fields,
        @Nullable String warning) {
    public enum Effect {
        CREATED,
        CHANGED,
        UNCHANGED,
        DELETED
    }

    public String kind() {
        return named.kind().kind;
    }

    Change warnedOf(@Nullable String trouble) {
        return new Change(named, effect, replaced, fields, trouble);
    }
}
