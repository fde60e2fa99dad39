package dev.saltbatch.api;

import dev.saltbatch.definition.Stored;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;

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

    static Page<Map<String, Object>> page(List<Stored> all) {
        return new Page<>(all.stream().map(DefinitionJson::of).toList(), null);
    }
}
