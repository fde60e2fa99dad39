package dev.saltbatch.dashboard.definition;

import static java.util.Objects.requireNonNull;

import dev.saltbatch.dashboard.FilledForm;
import dev.saltbatch.dashboard.Forms;
import dev.saltbatch.dashboard.Labels;
import dev.saltbatch.dashboard.Mistake;
import dev.saltbatch.definition.DefinitionEdits;
import dev.saltbatch.definition.Definitions;
import dev.saltbatch.definition.Named;
import dev.saltbatch.query.BatchQueries;
import dev.saltbatch.request.BadRequest;
import dev.saltbatch.request.RequestRefused;
import dev.saltbatch.rollout.RolloutPreviews;
import dev.saltbatch.salt.format.YamlWriter;
import dev.saltbatch.security.Account;
import java.util.LinkedHashMap;
import java.util.Map;
import org.jspecify.annotations.Nullable;
import org.springframework.security.core.annotation.AuthenticationPrincipal;
import org.springframework.stereotype.Controller;
import org.springframework.web.bind.annotation.GetMapping;
import org.springframework.web.bind.annotation.PathVariable;
import org.springframework.web.bind.annotation.PostMapping;
import org.springframework.web.bind.annotation.RequestParam;
import org.springframework.web.reactive.result.view.Rendering;
import org.springframework.web.server.ServerWebExchange;
import reactor.core.publisher.Mono;

/** Edits a calendar, a template, a schedule or a pool as YAML. */
@Controller
record DefinitionEditor(DefinitionTexts texts, DefinitionSaves saves, DefinitionEdits edits, RolloutPreviews requests) {
    private static final Map<String, String> EXAMPLES =
            Map.of("calendars", """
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
            """, "pools", """
            tgt: db*
            group_by: pg_cluster
            max_unavailable: 1
            healthy: pg_isready
            """);

    /** A new template may begin as the request of the batch {@code from}. */
    @GetMapping(DefinitionTexts.KINDS + "/edit")
    Mono<Rendering> edit(
            @PathVariable String kinds,
            @RequestParam(required = false) @Nullable String name,
            @RequestParam(required = false) @Nullable String from,
            @AuthenticationPrincipal Account caller) {
        Definitions.requireUnlimited(caller);
        Definitions kind = texts.kindOf(kinds);
        if (name != null) {
            return kind.get(name, caller)
                    .zipWhen(
                            stored -> texts.write(kind, stored),
                            (stored, text) -> page(
                                            kind,
                                            Map.of("name", name, "revision", stored.revision(), "definition", text))
                                    .build());
        }
        Mono<String> draft = from == null
                ? Mono.just(requireNonNull(EXAMPLES.get(kinds)))
                : requests.typedRequest(BatchQueries.jid(from), caller, false).map(DefinitionEditor::templateOf);
        return draft.map(text -> page(kind, Map.of("definition", text)).build());
    }

    private static String templateOf(Map<String, @Nullable Object> request) {
        var copied = new LinkedHashMap<>(request);
        copied.keySet().removeAll(FilledForm.NOT_COPIED);
        return "description: ''\nparameters: {}\nrequest:\n"
                + YamlWriter.write(copied).indent(2);
    }

    private static Rendering.Builder<?> page(Definitions kind, Map<String, String> form) {
        return Rendering.view("definition")
                .model(Map.of("kind", kind.kind, "form", form, "revision", DefinitionSaves.revisionOf(form)));
    }

    /** The editor asks this as one types. */
    @PostMapping(path = DefinitionTexts.KINDS, params = "check")
    Mono<Rendering> check(
            @PathVariable String kinds, @AuthenticationPrincipal Account caller, ServerWebExchange exchange) {
        Definitions kind = texts.kindOf(kinds);
        return Forms.of(exchange)
                .flatMap(form -> kind.run(() -> {
                    var named =
                            new Named(kind, form.getOrDefault("name", "unnamed").strip());
                    String typed = form.getOrDefault("definition", "");
                    Rendering.Builder<?> page = page(kind, form);
                    try {
                        edits.check(named, Mistake.read(typed, document -> texts.read(named, document)), caller);
                    } catch (BadRequest e) {
                        page.modelAttribute("mistake", Mistake.in(typed, e));
                    }
                    return page.build();
                }));
    }

    @PostMapping(DefinitionTexts.KINDS)
    Mono<Rendering> save(
            @PathVariable String kinds, @AuthenticationPrincipal Account caller, ServerWebExchange exchange) {
        Definitions.requireUnlimited(caller);
        Definitions kind = texts.kindOf(kinds);
        return Forms.of(exchange).flatMap(form -> {
            Named named = DefinitionSaves.named(kind, form);
            String typed = form.getOrDefault("definition", "");
            Rendering.Builder<?> page = page(kind, form);
            return kind.run(() -> Mistake.read(typed, document -> texts.read(named, document)))
                    .flatMap(fields -> saves.save(
                            named, new DefinitionSaves.Edited(fields, typed, fields), form, page, caller, exchange))
                    .onErrorResume(BadRequest.class, bad -> {
                        Mistake mistake = Mistake.in(typed, bad);
                        return Mono.just(Forms.again(
                                page.modelAttribute("mistake", mistake), bad, "Nothing was saved. " + mistake));
                    })
                    .onErrorResume(
                            RequestRefused.class,
                            refused -> Mono.just(Forms.again(page, refused, Labels.message(refused))));
        });
    }
}
