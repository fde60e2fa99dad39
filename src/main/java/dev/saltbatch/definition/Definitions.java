package dev.saltbatch.definition;

import dev.saltbatch.request.BadRequest;
import dev.saltbatch.request.RequestRefused;
import dev.saltbatch.security.Account;
import dev.saltbatch.setup.SetupException;
import dev.saltbatch.store.DatabaseThreads;
import java.time.InstantSource;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.concurrent.Callable;
import java.util.function.BiFunction;
import java.util.function.Predicate;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;
import reactor.core.publisher.Mono;

/**
 * The calendars, the templates, the schedules or the pools: how they are read, and what {@link DefinitionEdits} must know to change them.
 * The protected methods block.
 */
public abstract class Definitions {
    public final String kind;
    protected final DatabaseThreads database;

    protected final InstantSource clock;

    protected Definitions(String kind, DatabaseThreads database, InstantSource clock) {
        this.kind = kind;
        this.database = database;
        this.clock = clock;
    }

    protected abstract Stream<Stored> find(Part part);

    final Stream<Stored> findAll() {
        return find(Part.ALL);
    }

    protected abstract Optional<Stored> find(String name);

    /** This and the next run in the transaction that keeps other edits out. */
    protected abstract List<Stored> save(List<Edit> edits);

    protected abstract void remove(List<String> names, Account by);

    /** Throws {@link BadRequest} if it is wrong in itself. */
    protected abstract void checkAlone(Map<String, ?> definition, Catalog catalog);

    /** The same, if it does not go with what else is stored. */
    protected void checkInPlace(Stored one, Catalog catalog) {}

    /** The others that must stay for it to work. */
    protected Stream<Named> uses(Stored one, Catalog catalog) {
        return Stream.empty();
    }

    /** Why it may not be deleted, apart from the definitions that use it. */
    protected Optional<String> busy(String name) {
        return Optional.empty();
    }

    /** What will go wrong with it as things stand. */
    protected Optional<String> warning(Stored one, Catalog catalog) {
        return Optional.empty();
    }

    /** The same by name, for what can be found out only after these have been stored. It does not block. */
    protected Mono<Map<String, String>> warningsOnceStored(List<String> names) {
        return Mono.just(Map.of());
    }

    /** The size that one may have. */
    protected int mostMebibytes() {
        return 1;
    }

    /** If not, a row of asterisks in it is no mask. */
    protected boolean holdsSecrets() {
        return true;
    }

    /** What is to be recorded as {@link Stored#secrets} if that definition is stored under that name. */
    protected Set<String> secretsOf(String name, Map<String, ?> definition, Catalog catalog) {
        return Set.of();
    }

    /** The definition without its secrets. */
    protected Map<String, ?> masked(Stored one, Catalog catalog) {
        return one.definition();
    }

    /** As much of that as the account may see. */
    protected Map<String, ?> visibleTo(Account by, Stored one, Catalog catalog) {
        return masked(one, catalog);
    }

    /** The fields that are shown beside the definition. */
    protected Map<String, ?> status(Account by, Stored one, Catalog catalog) {
        return Map.of();
    }

    /** Nothing masks a secret in a comment, so only those who edit it get its text. */
    protected final Stored shownTo(Account by, Stored one, Catalog catalog) {
        var shown = new LinkedHashMap<String, Object>(visibleTo(by, one, catalog));
        shown.putAll(status(by, one, catalog));
        return one.showing(shown, by.isUnlimited() ? one.text() : null);
    }

    public Mono<List<Stored>> all(Account by) {
        return run(() -> {
            var catalog = new Catalog();
            return catalog.all(this).stream()
                    .map(stored -> shownTo(by, stored, catalog))
                    .toList();
        });
    }

    /** One page of them. The next begins after the name {@code last}, which is null if none follows. */
    public record Some<T>(List<T> items, @Nullable String last) {}

    public Mono<Some<Stored>> page(Part part, Account by) {
        return page(part, one -> true, (one, catalog) -> shownTo(by, one, catalog));
    }

    protected final <T> Mono<Some<T>> page(Part part, Predicate<Stored> wanted, BiFunction<Stored, Catalog, T> show) {
        return run(() -> {
            var rows = new ArrayList<Stored>();
            List<Stored> read;
            String from = part.after();
            int most = part.most();
            do {
                read = find(new Part(from, part.search(), most + 1)).toList();
                read.stream().filter(wanted).forEach(rows::add);
                from = read.isEmpty() ? from : read.get(read.size() - 1).name();
            } while (rows.size() <= most && read.size() > most);
            var catalog = new Catalog();
            return new Some<>(
                    rows.stream()
                            .limit(most)
                            .map(one -> show.apply(one, catalog))
                            .toList(),
                    rows.size() > most ? rows.get(most - 1).name() : null);
        });
    }

    public Mono<Stored> get(String name, Account by) {
        return run(() -> {
            var catalog = new Catalog();
            return shownTo(by, require(name, catalog), catalog);
        });
    }

    public <T> Mono<T> run(Callable<T> work) {
        return database.runOnInput(work)
                .onErrorMap(
                        SetupException.class,
                        lostKey -> RequestRefused.wrongState("A " + kind + " cannot be read. " + lostKey.getMessage()));
    }

    protected final Stored require(String name, Catalog catalog) {
        return Optional.ofNullable(catalog.get(this, name)).orElseThrow(() -> notFound(name));
    }

    protected final RequestRefused notFound(String name) {
        return new RequestRefused(
                RequestRefused.Kind.NOT_FOUND, "There is no " + kind + " " + BadRequest.show(name) + ".");
    }

    public static void requireUnlimited(Account by) {
        if (!by.isUnlimited()) {
            throw new RequestRefused(
                    RequestRefused.Kind.FORBIDDEN,
                    "Only an operator without limits changes templates, calendars, schedules and pools.");
        }
    }
}
