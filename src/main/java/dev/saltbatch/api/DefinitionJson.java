package dev.saltbatch.api;

import static java.util.Objects.requireNonNullElse;

import dev.saltbatch.definition.Definitions;
import dev.saltbatch.definition.Named;
import dev.saltbatch.definition.Part;
import dev.saltbatch.definition.Stored;
import dev.saltbatch.security.Account;
import java.util.LinkedHashMap;
import java.util.Map;
import java.util.function.Function;
import org.jspecify.annotations.Nullable;
import reactor.core.publisher.Mono;

/** A calendar, a template or a schedule as the API shows it: its definition, and what storing it added. */
final class DefinitionJson {
    private DefinitionJson() {}

    static Map<String, Object> of(Stored stored) {
        var json = new LinkedHashMap<String, Object>(Map.of("name", stored.name()));
        json.putAll(stored.definition());
        json.put("version", stored.version());
        json.put("updated_by", stored.updatedBy());
        json.put("updated_at", stored.updatedAt());
        return json;
    }

    static Part part(@Nullable String limit, @Nullable String cursor) {
        return new Part(requireNonNullElse(Page.positionOf(cursor, Named::isValid), ""), "", Parameters.limit(limit));
    }

    static <T> Page<Map<String, Object>> page(Definitions.Some<T> some, Function<T, Map<String, Object>> item) {
        return new Page<>(
                some.items().stream().map(item).toList(), some.last() == null ? null : Page.cursorOf(some.last()));
    }

    static Mono<Page<Map<String, Object>>> page(
            Definitions kind, @Nullable String limit, @Nullable String cursor, Account caller) {
        return kind.page(part(limit, cursor), caller).map(some -> page(some, DefinitionJson::of));
    }
}
