package dev.saltbatch.request;

import dev.saltbatch.batch.model.Text;
import java.util.Collection;
import java.util.Map;
import java.util.stream.Stream;

/** One JSON object as it was sent. {@code prefix} is what errors put before its fields' names. */
public record Fields(Map<?, ?> json, String prefix) {
    public Fields(Map<?, ?> json) {
        this(json, "");
    }

    /** Refuses any field that is not {@code known}. */
    public Fields only(Collection<String> known) {
        for (Object key : json.keySet()) {
            String name = String.valueOf(key);
            if (!known.contains(name)) {
                throw bad(Text.clip(name, 60), "no such field. " + Spelling.hint(name, known));
            }
        }
        return this;
    }

    public Value get(String field) {
        return new Value(prefix + field, json.get(field));
    }

    public boolean has(String field) {
        return json.get(field) != null;
    }

    public BadRequest bad(String field, String problem) {
        return get(field).bad(problem);
    }

    /** Refuses the first of those fields that is given. */
    public void refuse(String problem, String... fields) {
        Stream.of(fields).filter(this::has).findFirst().ifPresent(field -> {
            throw bad(field, problem);
        });
    }

    /** Never the values, which may be secret. */
    @Override
    public String toString() {
        return "the fields as sent";
    }
}
