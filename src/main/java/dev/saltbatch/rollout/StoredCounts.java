package dev.saltbatch.rollout;

import dev.saltbatch.batch.model.Text;
import dev.saltbatch.rollout.standing.Standing;
import dev.saltbatch.store.format.StoredJson;
import java.util.Map;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;
import tools.jackson.databind.JsonNode;

/** The column {@code counts}: JSON, as the API shows it. */
final class StoredCounts {
    private StoredCounts() {}

    static @Nullable String write(@Nullable Map<Standing, Integer> counts) {
        return counts == null ? null : StoredJson.write(Standing.byName(counts));
    }

    static @Nullable Map<Standing, Integer> read(@Nullable String json) {
        if (json == null) {
            return null;
        }
        JsonNode stored = StoredJson.read(json, JsonNode.class);
        return Stream.of(Standing.values())
                .collect(Collectors.toMap(
                        one -> one, one -> stored.path(Text.word(one)).asInt(0)));
    }
}
