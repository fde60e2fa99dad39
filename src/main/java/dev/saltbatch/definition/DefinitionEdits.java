package dev.saltbatch.definition;

import dev.saltbatch.request.BadRequest;
import dev.saltbatch.request.Fields;
import dev.saltbatch.request.RequestRefused;
import dev.saltbatch.request.Restricts;
import dev.saltbatch.request.Value;
import dev.saltbatch.security.Account;
import dev.saltbatch.store.sql.Sql;
import io.swagger.v3.oas.annotations.media.Schema;
import jakarta.persistence.EntityManager;
import java.time.Duration;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.OptionalInt;
import java.util.Set;
import java.util.function.Consumer;
import java.util.function.Function;
import java.util.stream.Collectors;
import org.hibernate.Session;
import org.jspecify.annotations.Nullable;
import org.springframework.stereotype.Service;
import reactor.core.publisher.Flux;
import reactor.core.publisher.Mono;

/**
 * The one way to change calendars, templates, schedules and pools. Calls take turns under a lock, so that none deletes what another is
 * about to use.
 */
@Service
public class DefinitionEdits {
    private static final Duration NEXT_TRY = Duration.ofMillis(50);
    private static final int MOST_TRIES = 600;
    private static final int ROWS_AT_A_TIME = 200;
    private static final Value ANY_VERSION = new Value("version", null);

    @Schema(requiredProperties = "documents")
    public record Body(
            @Schema(description = "Each has kind and name.", implementation = Map[].class)
            Value documents,

            @Schema(description = "Also delete all that are not among the documents.")
            boolean prune,

            @Schema(
                    description = "Also delete these. Each has kind and name, and may insist on a version.",
                    implementation = Map[].class)
            Value delete,

            @Restricts boolean dryRun) {}

    /** In their {@code @Order}, which is that in which they can name each other. */
    private final List<Definitions> kinds;

    private final Sql sql;
    private final EntityManager entities;

    DefinitionEdits(List<Definitions> kinds, Sql sql, EntityManager entities) {
        this.kinds = kinds;
        this.sql = sql;
        this.entities = entities;
    }

    /** What would keep one from being deleted. {@code busy} is a reason other than its {@code users}. */
    public record Uses(List<Named> users, @Nullable String busy) {}

    /** One that was read may be sent back whole. Its {@code version} must then still be the stored one; -1 means that there is none yet. */
    public Mono<Stored> put(Definitions kind, String name, Map<String, ?> body, Account by) {
        return commit(kind, by, draft -> {
                    draft.put(new Named(kind, name), body, null);
                    draft.store();
                    return kind.shownTo(by, kind.require(name, draft.catalog), draft.catalog);
                })
                .delayUntil(stored -> kind.warningsOnceStored(List.of(name)));
    }

    /** Stores it only over the {@link Stored#revision} that a page has shown. {@code text} is the YAML that it was read from, if any. */
    public Mono<Change> putAt(String revision, Named named, Map<String, ?> body, @Nullable String text, Account by) {
        return commit(named.kind(), by, draft -> {
                    draft.requireRevision(named, revision);
                    draft.put(named, body, text);
                    List<Change> changes = draft.changes();
                    draft.store();
                    return changes;
                })
                .flatMap(this::withLaterWarnings)
                .map(changes -> changes.get(0));
    }

    private Mono<List<Change>> withLaterWarnings(List<Change> changes) {
        return Flux.fromIterable(kinds)
                .concatMap(kind -> kind.warningsOnceStored(changes.stream()
                                .filter(change ->
                                        change.named().kind().equals(kind) && change.effect() != Change.Effect.DELETED)
                                .map(change -> change.named().name())
                                .toList())
                        .flatMapIterable(Map::entrySet)
                        .map(warning -> Map.entry(new Named(kind, warning.getKey()), warning.getValue())))
                .collectMap(Map.Entry::getKey, Map.Entry::getValue)
                .map(later -> changes.stream()
                        .map(change ->
                                later.containsKey(change.named()) ? change.warnedOf(later.get(change.named())) : change)
                        .toList());
    }

    /** Throws what storing it would, and stores nothing. Blocks. */
    public void check(Named named, Map<String, ?> body, Account by) {
        Definitions.requireUnlimited(by);
        new Draft(kinds, by).put(named, body, null);
    }

    public Mono<Uses> usesOf(Named named, Account by) {
        return named.kind().run(() -> {
            Definitions.requireUnlimited(by);
            var draft = new Draft(kinds, by);
            named.kind().require(named.name(), draft.catalog);
            return new Uses(
                    draft.usersOf(named), named.kind().busy(named.name()).orElse(null));
        });
    }

    /** If a {@code version} is given, it must still be the stored one. */
    public Mono<Void> delete(Named named, OptionalInt version, Account by) {
        var insisted = new Value("version", version.isPresent() ? version.getAsInt() : null);
        return delete(named.kind(), by, draft -> draft.delete(named, insisted));
    }

    /** Deletes only the {@link Stored#revision} that a page has shown. */
    public Mono<Void> deleteAt(String revision, Named named, Account by) {
        return delete(named.kind(), by, draft -> {
            draft.requireRevision(named, revision);
            draft.delete(named, ANY_VERSION);
        });
    }

    private Mono<Void> delete(Definitions kind, Account by, Consumer<Draft> deletion) {
        return commit(kind, by, draft -> {
                    deletion.accept(draft);
                    draft.requireDeletedUnused();
                    draft.store();
                    return kind;
                })
                .then();
    }

    /** All or none. */
    public Mono<List<Change>> apply(Body body, Account by) {
        Definitions last = kinds.get(kinds.size() - 1);
        return body.dryRun()
                ? last.run(() -> {
                    Definitions.requireUnlimited(by);
                    return plan(body, new Draft(kinds, by));
                })
                : commit(last, by, draft -> {
                            List<Change> changes = plan(body, draft);
                            draft.store();
                            return changes;
                        })
                        .flatMap(this::withLaterWarnings);
    }

    private List<Change> plan(Body body, Draft draft) {
        List<Document> documents = Document.in(body.documents(), kinds);
        List<Document> unwanted = Document.in(body.delete(), kinds);
        if (body.prune() && documents.isEmpty()) {
            throw body.documents().bad("there are none, so prune would delete everything. Give at least one.");
        }
        if (!(body.documents().json() instanceof List)) {
            throw body.documents().bad("give a list of objects, each with kind and name.");
        }
        kinds.forEach(draft.catalog::all); // one query each, and not one for each name
        for (Document document : documents) {
            try {
                draft.put(document.named(), document.fields(), null);
            } catch (BadRequest e) {
                throw e.under(document.prefix());
            }
        }
        Set<Named> wanted = documents.stream().map(Document::named).collect(Collectors.toSet());
        for (Document document : unwanted) {
            var fields = new Fields(document.fields(), document.prefix()).only(List.of("name", "version"));
            if (wanted.contains(document.named())) {
                throw fields.bad("name", document.named() + " is among the documents too.");
            }
            draft.delete(document.named(), fields.get("version"));
        }
        if (body.prune()) {
            kinds.stream()
                    .flatMap(kind -> draft.catalog.all(kind).stream().map(one -> new Named(kind, one.name())))
                    .filter(named -> !wanted.contains(named))
                    .forEach(named -> draft.delete(named, ANY_VERSION));
        }
        draft.requireDeletedUnused();
        return draft.changes();
    }

    /** All that are stored, as {@link #apply} takes them, and as far as that account may see them. */
    public Mono<List<Map<String, Object>>> export(Account by) {
        return kinds.get(kinds.size() - 1).run(() -> {
            var catalog = new Catalog();
            return kinds.stream()
                    .flatMap(kind -> catalog.all(kind).stream().map(stored -> {
                        Map<String, Object> document = new LinkedHashMap<>(Map.of("kind", kind.kind));
                        document.put("name", stored.name());
                        document.putAll(kind.visibleTo(by, stored, catalog));
                        return document;
                    }))
                    .toList();
        });
    }

    /** A call waits for the lock without a thread, since pausing and cancelling need those too. */
    private <T> Mono<T> commit(Definitions kind, Account by, Function<Draft, T> work) {
        return kind.run(() -> {
                    Definitions.requireUnlimited(by);
                    return sql.inTransaction(jdbc -> {
                        if (!jdbc.sql("SELECT pg_try_advisory_xact_lock(hashtext('saltbatch definitions'))")
                                .query(Boolean.class)
                                .single()) {
                            return List.<T>of();
                        }
                        // Thousands of documents are checked between two statements. No owner waits for this lock.
                        jdbc.sql("SET LOCAL idle_in_transaction_session_timeout = '2min'")
                                .update();
                        entities.unwrap(Session.class).setJdbcBatchSize(ROWS_AT_A_TIME);
                        return List.of(work.apply(new Draft(kinds, by)));
                    });
                })
                .flatMap(done -> Mono.justOrEmpty(done.stream().findFirst()))
                .repeatWhenEmpty(tries -> tries.take(MOST_TRIES).delayElements(NEXT_TRY))
                .switchIfEmpty(
                        Mono.error(
                                () -> new RequestRefused(
                                        RequestRefused.Kind.BUSY,
                                        "Other changes to calendars, templates, schedules and pools are being stored. Try again shortly.")));
    }
}
