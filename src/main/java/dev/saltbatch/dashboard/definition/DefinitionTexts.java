package dev.saltbatch.dashboard.definition;

import dev.saltbatch.calendar.Calendars;
import dev.saltbatch.definition.Catalog;
import dev.saltbatch.definition.Definitions;
import dev.saltbatch.definition.Named;
import dev.saltbatch.definition.Stored;
import dev.saltbatch.pool.Pools;
import dev.saltbatch.request.RequestRefused;
import dev.saltbatch.salt.format.FileSchemas;
import dev.saltbatch.salt.format.YamlDocument;
import dev.saltbatch.salt.format.YamlPatch;
import dev.saltbatch.salt.format.YamlWriter;
import dev.saltbatch.schedule.Schedules;
import dev.saltbatch.security.Account;
import dev.saltbatch.template.Templates;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import org.springframework.stereotype.Component;
import reactor.core.publisher.Mono;

/** Calendars, templates, schedules and pools as YAML, in both directions. */
@Component
record DefinitionTexts(Calendars calendars, Templates templates, Schedules schedules, Pools pools) {
    /** The start of the address of a page that all kinds have. */
    static final String KINDS = "/{kinds:calendars|templates|schedules|pools}";

    private static final List<String> STATUS = List.of("next", "history", "warning");

    Definitions kindOf(String kinds) {
        return switch (kinds) {
            case "calendars" -> calendars;
            case "templates" -> templates;
            case "pools" -> pools;
            default -> schedules;
        };
    }

    /** Empty if it is not stored. */
    Mono<Stored> find(Named named, Account caller) {
        return named.kind()
                .get(named.name(), caller)
                .onErrorComplete(error ->
                        error instanceof RequestRefused refusal && refusal.kind() == RequestRefused.Kind.NOT_FOUND);
    }

    static Map<String, Object> fieldsOf(Stored shown) {
        var fields = new LinkedHashMap<String, Object>(shown.definition());
        fields.keySet().removeAll(STATUS);
        return fields;
    }

    /** As it was last typed, but with the values that are shown now. So its secrets are masked. */
    Mono<String> write(Definitions kind, Stored shown) {
        String typed = shown.text();
        return kind.run(() -> typed == null
                ? YamlWriter.write(fieldsOf(shown)) + "\n"
                : YamlPatch.of(typed, document -> read(new Named(kind, shown.name()), document), fieldsOf(shown)));
    }

    /** A document from a file for {@code apply} may keep its kind and its name. Blocks. */
    Map<String, Object> read(Named named, YamlDocument document) {
        Map<String, Object> fields = FileSchemas.definition(
                document,
                named.kind().kind,
                template -> Optional.ofNullable(new Catalog().get(templates, template))
                        .map(stored -> stored.definition().get("parameters"))
                        .orElse(null));
        fields.remove("kind", named.kind().kind);
        fields.remove("name", named.name());
        if (fields.containsKey("name")) {
            throw new IllegalArgumentException("line " + document.lineOf("name").orElse(1)
                    + ": this name is not the one in the field Name. Give it there alone.");
        }
        fields.remove("version");
        return fields;
    }
}
