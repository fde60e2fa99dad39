package dev.saltbatch.dashboard.definition;

import dev.saltbatch.batch.model.Text;
import dev.saltbatch.dashboard.Forms;
import dev.saltbatch.dashboard.Labels;
import dev.saltbatch.dashboard.NextPageNote;
import dev.saltbatch.definition.DefinitionEdits;
import dev.saltbatch.definition.Named;
import dev.saltbatch.request.RequestRefused;
import dev.saltbatch.security.Account;
import dev.saltbatch.security.Tokens;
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

/** Deletes a calendar, a template, a schedule or a pool, after a page that shows it and names its users. */
@Controller
record DeletionForm(DefinitionTexts texts, DefinitionEdits edits, Tokens tokens) {
    @GetMapping(DefinitionTexts.KINDS + "/delete")
    Mono<Rendering> confirm(
            @PathVariable String kinds, @RequestParam String name, @AuthenticationPrincipal Account caller) {
        return show(new Named(texts.kindOf(kinds), name), caller).map(Rendering.Builder::build);
    }

    private Mono<Rendering.Builder<?>> show(Named named, Account caller) {
        return edits.usesOf(named, caller)
                .flatMap(uses -> named.kind()
                        .get(named.name(), caller)
                        .zipWhen(
                                stored -> texts.write(named.kind(), stored),
                                (stored, text) -> Rendering.view("delete")
                                        .model(Map.of(
                                                "kind",
                                                named.kind().kind,
                                                "stored",
                                                stored,
                                                "text",
                                                Text.clip(text, 20_000),
                                                "uses",
                                                uses))
                                        .modelAttribute("launchers", tokens.launchersOf(named.name()))));
    }

    @PostMapping(DefinitionTexts.KINDS + "/delete")
    Mono<Rendering> delete(
            @PathVariable String kinds, @AuthenticationPrincipal Account caller, ServerWebExchange exchange) {
        return Forms.of(exchange).flatMap(form -> {
            Named named = DefinitionSaves.named(texts.kindOf(kinds), form);
            return edits.deleteAt(DefinitionSaves.revisionOf(form), named, caller)
                    .then(Mono.fromSupplier(
                            () -> NextPageNote.goTo("/" + kinds, "The " + named + " is deleted.", exchange)))
                    .onErrorResume(
                            RequestRefused.class,
                            refused -> show(named, caller)
                                    .map(page -> Forms.again(
                                            page,
                                            refused,
                                            refused.kind() == RequestRefused.Kind.WRONG_STATE
                                                    ? "It is in use, so nothing was deleted."
                                                    : Labels.message(refused))));
        });
    }
}
