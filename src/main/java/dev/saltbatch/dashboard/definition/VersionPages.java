package dev.saltbatch.dashboard.definition;

import dev.saltbatch.dashboard.Diff;
import dev.saltbatch.dashboard.Forms;
import dev.saltbatch.dashboard.Labels;
import dev.saltbatch.definition.DefinitionEdits;
import dev.saltbatch.definition.Definitions;
import dev.saltbatch.definition.Named;
import dev.saltbatch.definition.Stored;
import dev.saltbatch.request.Fields;
import dev.saltbatch.request.RequestRefused;
import dev.saltbatch.security.Account;
import dev.saltbatch.template.Templates;
import java.util.Map;
import org.springframework.security.core.annotation.AuthenticationPrincipal;
import org.springframework.stereotype.Controller;
import org.springframework.web.bind.annotation.GetMapping;
import org.springframework.web.bind.annotation.PathVariable;
import org.springframework.web.bind.annotation.PostMapping;
import org.springframework.web.bind.annotation.RequestParam;
import org.springframework.web.reactive.result.view.Rendering;
import org.springframework.web.server.ServerWebExchange;
import reactor.core.publisher.Mono;

/** Shows a definition as far as the caller may see it. A template's older versions can be read, compared and put back. */
@Controller
record VersionPages(DefinitionTexts texts, Templates templates, DefinitionEdits edits) {
    @GetMapping("/{kinds:calendars|schedules}/read")
    Mono<Rendering> read(
            @PathVariable String kinds, @RequestParam String name, @AuthenticationPrincipal Account caller) {
        Definitions kind = texts.kindOf(kinds);
        return kind.get(name, caller)
                .zipWhen(
                        stored -> texts.write(kind, stored),
                        (stored, text) -> Rendering.view("definition-text")
                                .model(Map.of("stored", stored, "text", text))
                                .build());
    }

    /** Unless they are given, {@code version} is the newest, and {@code against} the newest other one. */
    @GetMapping("/templates/read")
    Mono<Rendering> version(
            @RequestParam String name,
            @RequestParam Map<String, String> query,
            @AuthenticationPrincipal Account caller) {
        return show(name, query, caller).map(Rendering.Builder::build);
    }

    private Mono<Rendering.Builder<?>> show(String name, Map<String, String> query, Account caller) {
        return templates.versions(name).flatMap(versions -> {
            long newest = versions.get(0).version();
            long version = number(query, "version", newest);
            long against = number(query, "against", version == newest ? Math.max(1, newest - 1) : newest);
            Mono<String> revision = texts.find(new Named(templates, name), caller)
                    .map(Stored::revision)
                    .defaultIfEmpty(Stored.ABSENT);
            return Mono.zip(textOf(name, version, caller), textOf(name, against, caller), revision)
                    .map(read -> Rendering.view("versions")
                            .model(Map.of(
                                    "name",
                                    name,
                                    "versions",
                                    versions,
                                    "version",
                                    version,
                                    "against",
                                    against,
                                    "text",
                                    read.getT1().text(),
                                    "revision",
                                    read.getT3()))
                            .modelAttribute(
                                    "whole",
                                    read.getT1().whole() && read.getT2().whole())
                            .modelAttribute(
                                    "diff",
                                    Diff.of(read.getT2().text(), read.getT1().text())));
        });
    }

    private static long number(Map<String, String> fields, String name, long usual) {
        return new Fields(fields).get(name).integer(1, Integer.MAX_VALUE).orElse((int) usual);
    }

    /** A version, and whether the caller is shown more of it than its description. */
    private record Shown(String text, boolean whole) {}

    private Mono<Shown> textOf(String name, long version, Account caller) {
        return templates
                .get(name, version, caller)
                .zipWhen(
                        stored -> texts.write(templates, stored),
                        (stored, text) -> new Shown(text, stored.definition().containsKey("request")));
    }

    /** Stores that version again as the newest, with its secrets and its comments. */
    @PostMapping("/templates/restore")
    Mono<Rendering> restore(@AuthenticationPrincipal Account caller, ServerWebExchange exchange) {
        return Forms.of(exchange).flatMap(form -> {
            Named named = DefinitionSaves.named(templates, form);
            return templates
                    .toRestore(named.name(), number(form, "version", 0), caller)
                    .flatMap(old -> texts.write(templates, old)
                            .flatMap(text -> edits.putAt(
                                    DefinitionSaves.revisionOf(form), named, old.definition(), text, caller))
                            .map(change -> DefinitionSaves.done(change, exchange))
                            .onErrorResume(
                                    RequestRefused::isForCaller,
                                    error -> show(named.name(), form, caller)
                                            .map(page -> Forms.again(page, error, Labels.message(error)))));
        });
    }
}
