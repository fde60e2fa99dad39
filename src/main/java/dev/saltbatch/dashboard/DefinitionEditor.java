package dev.saltbatch.dashboard;

import static java.util.Objects.requireNonNull;

import dev.saltbatch.calendar.Calendars;
import dev.saltbatch.definition.Catalog;
import dev.saltbatch.definition.DefinitionEdits;
import dev.saltbatch.definition.Definitions;
import dev.saltbatch.query.BatchQueries;
import dev.saltbatch.request.BadRequest;
import dev.saltbatch.salt.format.FileSchemas;
import dev.saltbatch.salt.format.YamlDocument;
import dev.saltbatch.salt.format.YamlWriter;
import dev.saltbatch.schedule.Schedules;
import dev.saltbatch.security.Account;
import dev.saltbatch.template.Templates;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import org.jspecify.annotations.Nullable;
import org.springframework.security.core.annotation.AuthenticationPrincipal;
import org.springframework.stereotype.Controller;
import org.springframework.util.StringUtils;
import org.springframework.web.bind.annotation.GetMapping;
import org.springframework.web.bind.annotation.PathVariable;
import org.springframework.web.bind.annotation.PostMapping;
import org.springframework.web.bind.annotation.RequestParam;
import org.springframework.web.reactive.result.view.Rendering;
import org.springframework.web.server.ServerWebExchange;
import reactor.core.publisher.Mono;

/** Shows and edits a calendar, a template or a schedule as YAML. */
@Controller
class DefinitionEditor {
    private static final String KINDS = "/{kinds:calendars|templates|schedules}";
    private static final List<String> ADDED = List.of("next", "history", "warning");
    private static final Map<String, String> EXAMPLES = Map.of("calendars", """
          zone: Europe/Berlin
          allow:
            - {days: mon-thu, from: 22:00, to: 04:00}
          """, "templates", """
          description: Release the web app
          parameters:
            version: {type: string, pattern: '[0-9.]+'}
          request:
            tgt: web*
            batch: [1, 25%]
            fun: state.apply
            arg: [webapp]
            kwarg: {pillar: {version: '${params.version}'}}
          """, "schedules", """
          template: NAME
          parameters: {}
          cron: 30 2 * * mon-fri
          zone: Europe/Berlin
          """);

    private final Map<String, Definitions> definitions;
    private final Templates templates;
    private final DefinitionEdits edits;
    private final BatchQueries queries;

    DefinitionEditor(
            Calendars calendars,
            Templates templates,
            Schedules schedules,
            DefinitionEdits edits,
            BatchQueries queries) {
        this.definitions = Map.of("calendars", calendars, "templates", templates, "schedules", schedules);
        this.templates = templates;
        this.edits = edits;
        this.queries = queries;
    }

    /** A new template may begin as the request of the batch {@code from}, and a new schedule with its {@code template}. */
    @GetMapping(KINDS + "/edit")
    Mono<Rendering> edit(
            @PathVariable String kinds,
            @RequestParam(required = false) @Nullable String name,
            @RequestParam(required = false) @Nullable String from,
            @RequestParam(defaultValue = "NAME") String template,
            @AuthenticationPrincipal Account caller) {
        Definitions.requireUnlimited(caller);
        if (name != null) {

            return requireNonNull(definitions.get(kinds))
                    .get(name, caller)
                    .map(stored -> form(kinds, name, stored.version(), yaml(stored.definition(), ADDED)));
        }
        Mono<String> draft = from == null
                ? Mono.just(requireNonNull(EXAMPLES.get(kinds)).replace("NAME", template))
                : queries.maskedRequest(BatchQueries.jid(from), caller)
                        .map(request -> "description: ''\nparameters: {}\nrequest:\n"
                                + yaml(request, FilledForm.NOT_COPIED).indent(2));
        return draft.map(definition -> form(kinds, "", -1, definition));
    }

    /** Shows the caller as much of it as the API does. */
    @GetMapping(KINDS + "/read")
    Mono<Rendering> read(
            @PathVariable String kinds, @RequestParam String name, @AuthenticationPrincipal Account caller) {
        return requireNonNull(definitions.get(kinds))
                .get(name, caller)
                .map(stored -> Rendering.view("definition-text")
                        .model(Map.of("stored", stored, "definition", yaml(stored.definition(), ADDED)))
                        .build());
    }

    private static String yaml(Map<String, ?> fields, List<String> without) {
        var shown = new LinkedHashMap<String, Object>(fields);
        shown.keySet().removeAll(without);
        return YamlWriter.write(shown) + "\n";
    }

    private static Rendering form(String kinds, String name, long version, String definition) {
        String title = StringUtils.capitalize(kinds.replaceFirst("s$", ""));
        return Rendering.view("definition")
                .model(Map.of(
                        "kinds", kinds, "title", title, "name", name, "version", version, "definition", definition))
                .build();
    }

    @PostMapping(KINDS)
    Mono<Rendering> save(
            @PathVariable String kinds, @AuthenticationPrincipal Account caller, ServerWebExchange exchange) {
        Definitions stored = requireNonNull(definitions.get(kinds));
        return Forms.of(exchange)
                .flatMap(form -> {
                    String name = form.getOrDefault("name", "").strip();
                    return form.containsKey("delete")
                            ? edits.delete(stored, name, caller)
                            : stored.run(() -> definitionIn(form, kinds))
                                    .flatMap(body -> edits.put(stored, name, body, caller))
                                    .then();
                })
                .thenReturn(Rendering.redirectTo("/" + kinds).build());
    }

    /** Blocks. */
    private Map<String, Object> definitionIn(Map<String, String> form, String kinds) {
        try {
            Map<String, Object> definition = FileSchemas.definition(
                    YamlDocument.only(form.getOrDefault("definition", "")),
                    kinds.replaceFirst("s$", ""),
                    template -> Optional.ofNullable(new Catalog().get(templates, template))
                            .map(stored -> stored.definition().get("parameters"))
                            .orElse(null));
            definition.remove("kind", kinds.replaceFirst("s$", "")); // as pasted from a file
            definition.put("version", form.getOrDefault("version", "-1"));
            return definition;
        } catch (IllegalArgumentException e) {
            throw new BadRequest("Definition", String.valueOf(e.getMessage()));
        }
    }
}
