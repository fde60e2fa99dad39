package dev.saltbatch.dashboard.definition;

import dev.saltbatch.dashboard.Diff;
import dev.saltbatch.dashboard.NextPageNote;
import dev.saltbatch.definition.Change;
import dev.saltbatch.definition.DefinitionEdits;
import dev.saltbatch.definition.Definitions;
import dev.saltbatch.definition.Named;
import dev.saltbatch.definition.Stored;
import dev.saltbatch.request.RequestRefused;
import dev.saltbatch.salt.format.YamlWriter;
import dev.saltbatch.security.Account;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;
import org.jspecify.annotations.Nullable;
import org.springframework.stereotype.Component;
import org.springframework.web.reactive.result.view.Rendering;
import org.springframework.web.server.ServerWebExchange;
import reactor.core.publisher.Mono;

/**
 * Saves what an editor or a form holds, but only over the revision that it was opened at. After a conflict the page keeps that
 * revision, and has a button that names the other person's as {@code over}.
 */
@Component
record DefinitionSaves(DefinitionEdits edits, DefinitionTexts texts) {
    /** What somebody else has stored meanwhile, and how the page's text differs. There is no {@code stored} one after a deletion. */
    public record Conflict(@Nullable Stored stored, String text, Diff diff) {
        public String revision() {
            return stored == null ? Stored.ABSENT : stored.revision();
        }
    }

    /**
     * What a page holds.
     *
     * @param typed the editor's text; none for a form
     * @param shown its fields with no more of their secrets than the page has
     */
    record Edited(Map<String, ?> fields, @Nullable String typed, Map<String, ?> shown) {}

    static String revisionOf(Map<String, String> form) {
        return form.getOrDefault("revision", Stored.ABSENT);
    }

    static Named named(Definitions kind, Map<String, String> form) {
        return new Named(kind, form.getOrDefault("name", "").strip());
    }

    /** An error is for the caller to show. For a conflict, {@code page} has been given the {@link Conflict} by then. */
    Mono<Rendering> save(
            Named named,
            Edited edited,
            Map<String, String> form,
            Rendering.Builder<?> page,
            Account caller,
            ServerWebExchange exchange) {
        return edits.putAt(form.getOrDefault("over", revisionOf(form)), named, edited.fields(), edited.typed(), caller)
                .map(change -> done(change, exchange))
                .onErrorResume(
                        error -> error instanceof RequestRefused refusal
                                && refusal.kind() == RequestRefused.Kind.NEWER_EDIT,
                        error -> conflict(named, edited, caller)
                                .doOnNext(conflict -> page.modelAttribute("conflict", conflict))
                                .then(Mono.error(error)));
    }

    private Mono<Conflict> conflict(Named named, Edited edited, Account caller) {
        String typed = edited.typed();
        return texts.find(named, caller)
                .flatMap(theirs -> typed != null
                        ? texts.write(named.kind(), theirs)
                                .map(text -> new Conflict(theirs, text, Diff.of(text, typed)))
                        : Mono.just(briefly(DefinitionTexts.fieldsOf(theirs)))
                                .map(text -> new Conflict(theirs, text, Diff.of(text, briefly(edited.shown())))))
                .defaultIfEmpty(new Conflict(null, "", new Diff(List.of())));
    }

    /** In one order, and without the text of an iCalendar file. */
    private static String briefly(Map<String, ?> fields) {
        var sorted = new TreeMap<String, Object>(fields);
        sorted.computeIfPresent("ical", (field, text) -> "a file with the checksum %08x".formatted(text.hashCode()));
        return YamlWriter.write(sorted);
    }

    static Rendering done(Change change, ServerWebExchange exchange) {
        String note = change.effect() == Change.Effect.UNCHANGED
                ? "The " + change.named() + " was like that already."
                : "The " + change.named() + " is saved.";
        return NextPageNote.goTo(
                "/" + change.kind() + "s", change.warning() == null ? note : note + " " + change.warning(), exchange);
    }
}
