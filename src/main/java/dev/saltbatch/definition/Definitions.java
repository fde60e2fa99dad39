package dev.saltbatch.definition;

import dev.saltbatch.batch.model.Text;
import dev.saltbatch.request.BadRequest;
import dev.saltbatch.request.Fields;
import dev.saltbatch.request.RequestRefused;
import dev.saltbatch.request.Value;
import dev.saltbatch.security.Account;
import dev.saltbatch.setup.SetupException;
import dev.saltbatch.store.DatabaseThreads;
import java.time.InstantSource;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.OptionalInt;
import java.util.concurrent.Callable;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;
import org.springframework.dao.DataIntegrityViolationException;
import org.springframework.dao.OptimisticLockingFailureException;
import reactor.core.publisher.Mono;
import tools.jackson.databind.JsonNode;
import tools.jackson.databind.json.JsonMapper;

/** What storing, reading and deleting have in common for calendars, templates and schedules. */
public abstract class Definitions {
    /** What reading one adds to its definition. Sent back, they are dropped. */
    private static final List<String> ADDED =
            List.of("name", "version", "updated_by", "updated_at", "next", "history", "warning");

    private static final int LONGEST = 1 << 20;

    /** What a call has stored. {@code fields} are the paths that differ from the version before. */
    public record Change(
            String kind,
            Stored stored,
            String change,
            List<String> fields,
            @Nullable String warning) {
        Change warnedOf(@Nullable String trouble) {
            return new Change(kind, stored, change, fields, trouble);
        }
    }

    final String kind;
    protected final DatabaseThreads database;

    protected final InstantSource clock;

    protected Definitions(String kind, DatabaseThreads database, InstantSource clock) {
        this.kind = kind;
        this.database = database;
        this.clock = clock;
    }

    /** In the order of their names. This and the next three block. */
    protected abstract Stream<Stored> findAll();

    protected abstract Optional<Stored> find(String name);

    /** If another edit has come first, the database refuses it, or it throws {@link OptimisticLockingFailureException}. */
    protected abstract Stored save(Edit edit);

    protected abstract void remove(String name);

    /** Throws {@link BadRequest} if it is wrong in itself. */
    protected abstract void checkAlone(Map<String, ?> definition);

    /** The same, if it does not go with what else is stored. Blocks. */
    protected void checkInPlace(String name, Map<String, ?> definition) {}

    /** The definition without its secrets. Blocks. */
    protected Map<String, ?> masked(String name, Map<String, ?> definition) {
        return definition;
    }

    /** As that account may see it. Blocks. */
    protected Stored shownTo(Account by, Stored stored) {
        return stored;
    }

    /** What goes wrong with those of this kind after that change to one of any kind. Blocks. */
    protected @Nullable String warningAfter(Change change) {
        return null;
    }

    /** Why it may not be deleted. Blocks. */
    protected Optional<String> use(String name) {
        return Optional.empty();
    }

    public Mono<List<Stored>> all(Account by) {
        return run(() -> findAll().map(stored -> shownTo(by, stored)).toList());
    }

    public Mono<Stored> get(String name, Account by) {
        return run(() -> shownTo(by, require(name)));
    }

    public <T> Mono<T> run(Callable<T> work) {
        return database.run(work)
                .onErrorMap(
                        SetupException.class,
                        lostKey -> RequestRefused.wrongState("A " + kind + " cannot be read. " + lostKey.getMessage()));
    }

    protected Stored require(String name) {
        return Optional.ofNullable(stored(name))
                .orElseThrow(() -> new RequestRefused(
                        RequestRefused.Kind.NOT_FOUND, "There is no " + kind + " " + BadRequest.show(name) + "."));
    }

    /** One that was read may be sent back whole. Its {@code version} must then still be the stored one; -1 means that there is none yet. */
    public Mono<Stored> put(String name, Map<String, ?> body, Account by) {
        return run(() -> shownTo(by, store(name, body, by).stored()));
    }

    /** Checks all that it can without the rest of a file. Blocks. */
    Map<String, ?> prepare(String name, Map<String, ?> body, @Nullable Stored before) {
        if (!name.matches("[A-Za-z0-9][\\w.-]{0,99}")) {
            throw new BadRequest(
                    "name", BadRequest.show(name) + " will not do. Give up to 100 letters, digits and . _ -");
        }
        var given = new LinkedHashMap<String, Object>(body);
        given.keySet().removeAll(ADDED);
        given.forEach((field, value) -> new Value(Text.clip(field, 60), value).requireCarried());
        if (given.toString().length() > LONGEST) {
            throw new BadRequest("body", "a " + kind + " may have at most 1 MiB.");
        }
        Map<String, ?> definition = before == null
                ? Masks.lift(given, Map.of(), Map.of())
                : Masks.lift(given, masked(name, before.definition()), before.definition());
        checkAlone(definition);
        return definition;
    }

    @Nullable
    public Stored stored(String name) {
        return Optional.of(name).filter(Text::isStorable).flatMap(this::find).orElse(null);
    }

    /** Blocks. Storing what is there already changes nothing. */
    public Change store(String name, Map<String, ?> body, Account by) {
        requireUnlimited(by);
        Stored before = stored(name);
        OptionalInt expected = new Fields(body).get("version").integer(-1, Integer.MAX_VALUE);
        if (expected.isPresent() && expected.getAsInt() != (before == null ? -1 : before.version())) {
            throw conflict(name);
        }
        Map<String, ?> definition = prepare(name, body, before);
        List<String> changed = before == null
                ? List.of()
                : differences(treeOf(before.definition()), treeOf(definition), "")
                        .toList();
        if (before != null && changed.isEmpty()) {
            return new Change(kind, before, "unchanged", changed, null);
        }
        checkInPlace(name, definition);
        Masks.requireStillHidden(body, definition, masked(name, definition), "");
        try {
            Stored after =
                    save(new Edit(name, definition, before == null ? null : before.version(), by, clock.instant()));
            return new Change(kind, after, before == null ? "created" : "changed", changed, null);
        } catch (OptimisticLockingFailureException | DataIntegrityViolationException meanwhile) {
            throw conflict(name);
        }
    }

    private static JsonNode treeOf(Map<String, ?> definition) {
        return JsonMapper.shared().readTree(JsonMapper.shared().writeValueAsString(definition));
    }

    private static Stream<String> differences(JsonNode before, JsonNode after, String path) {
        return before.equals(after)
                ? Stream.empty()
                : !before.isObject() || !after.isObject()
                        ? Stream.of(path.substring(1))
                        : Stream.concat(before.propertyNames().stream(), after.propertyNames().stream())
                                .distinct()
                                .flatMap(key -> differences(before.path(key), after.path(key), path + "." + key));
    }

    private RequestRefused conflict(String name) {
        return RequestRefused.wrongState("Somebody else has stored " + kind + " " + name
                + " meanwhile. Read it again, and make your change to that.");
    }

    public Mono<Void> delete(String name, Account by) {
        return run(() -> {
                    requireUnlimited(by);
                    use(require(name).name()).ifPresent(why -> {
                        throw RequestRefused.wrongState(why);
                    });
                    remove(name);
                    return name;
                })
                .then();
    }

    public static void requireUnlimited(Account by) {
        if (!by.isUnlimited()) {
            throw new RequestRefused(
                    RequestRefused.Kind.FORBIDDEN,
                    "Only an operator without limits changes templates, calendars and schedules.");
        }
    }
}
