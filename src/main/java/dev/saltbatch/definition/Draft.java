package dev.saltbatch.definition;

import dev.saltbatch.batch.model.Text;
import dev.saltbatch.request.BadRequest;
import dev.saltbatch.request.Fields;
import dev.saltbatch.request.RequestRefused;
import dev.saltbatch.request.Value;
import dev.saltbatch.salt.format.JsonValues;
import dev.saltbatch.security.Account;
import java.time.Duration;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.HashSet;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.OptionalInt;
import java.util.Set;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;
import tools.jackson.databind.JsonNode;

/** The changes of one call. Each is checked against those before it, and nothing is written before {@link #store}. Its methods block. */
final class Draft {
    /** What reading one adds to its definition. Sent back, they are dropped. */
    private static final List<String> ADDED =
            List.of("name", "version", "updated_by", "updated_at", "next", "history", "warning");

    private static final int USERS_NAMED = 10;
    private static final Duration LONGEST_CHECK = Duration.ofSeconds(90);

    final Catalog catalog = new Catalog();
    private final List<Definitions> kinds;
    private final Account by;
    private final long begunAt = System.nanoTime();
    private final List<Change> changes = new ArrayList<>();
    private final Map<Definitions, List<Edit>> edits = new HashMap<>();

    /** A kind can use only those before it. */
    Draft(List<Definitions> kinds, Account by) {
        this.kinds = kinds;
        this.by = by;
    }

    /** Storing what is there already changes nothing. Without a {@code typed} text, it keeps the one that it has. */
    void put(Named named, Map<String, ?> body, @Nullable String typed) {
        Definitions kind = named.kind();
        String name = named.name();
        requireTimeLeft();
        if (!Named.isValid(name)) {
            throw new BadRequest(
                    "name", BadRequest.show(name) + " will not do. Give up to 100 letters, digits and . _ -");
        }
        Stored before = catalog.get(kind, name);
        Long replaced = before == null ? null : before.version();
        requireVersion(named, new Fields(body).get("version"), replaced == null ? -1 : replaced);
        Map<String, ?> lifted = definitionIn(body, kind, before);
        List<String> fields = before == null
                ? List.of()
                : differences(JsonValues.treeOf(before.definition()), JsonValues.treeOf(lifted), "")
                        .toList();
        String text = typed != null || before == null ? typed : before.text();
        if (before != null && fields.isEmpty() && Objects.equals(text, before.text())) {
            kind.checkAlone(before.definition(), catalog);
            changes.add(new Change(named, Change.Effect.UNCHANGED, replaced, fields, null));
            return;
        }
        kind.checkAlone(lifted, catalog);
        Set<String> secrets = kind.secretsOf(name, lifted, catalog);
        var after = new Stored(
                name, lifted, replaced == null ? 0 : replaced + 1, by.name(), kind.clock.instant(), secrets, text);
        catalog.change(kind, name, after);
        kind.checkInPlace(after, catalog);
        Masks.requireStillHidden(body, lifted, kind.masked(after, catalog), "");
        edits.computeIfAbsent(kind, unused -> new ArrayList<>())
                .add(new Edit(name, lifted, secrets, text, replaced, by));
        changes.add(new Change(
                named, before == null ? Change.Effect.CREATED : Change.Effect.CHANGED, replaced, fields, null));
    }

    /** Each document's check has its own bound. This one is for thousands of them, since all other edits wait meanwhile. */
    private void requireTimeLeft() {
        if (System.nanoTime() - begunAt > LONGEST_CHECK.toNanos()) {
            throw new BadRequest(
                    "name",
                    "the documents before this one took more than " + Text.seconds(LONGEST_CHECK)
                            + " to check. Apply fewer at a time.");
        }
    }

    /** With the stored secrets in place of their masks. */
    private Map<String, ?> definitionIn(Map<String, ?> body, Definitions kind, @Nullable Stored before) {
        var given = new LinkedHashMap<String, Object>(body);
        given.keySet().removeAll(ADDED);
        if (given.toString().length() > kind.mostMebibytes() << 20) {
            throw new BadRequest("body", "a " + kind.kind + " may have at most " + kind.mostMebibytes() + " MiB.");
        }
        given.forEach((field, value) -> new Value(Text.clip(field, 60), value).requireCarried());
        if (!kind.holdsSecrets()) {
            return given;
        }
        return before == null
                ? Masks.lift(given, Map.of(), Map.of())
                : Masks.lift(given, kind.masked(before, catalog), before.definition());
    }

    private static void requireVersion(Named named, Value given, long stored) {
        OptionalInt expected = given.integer(-1, Integer.MAX_VALUE);
        if (expected.isPresent() && expected.getAsInt() != stored) {
            throw RequestRefused.wrongState(
                    expected.getAsInt() == -1
                            ? "There is a " + named + " already. Edit that, or choose another name."
                            : "Somebody else has stored " + named
                                    + " meanwhile. Read it again, and make your change to that.");
        }
    }

    void requireRevision(Named named, String shown) {
        Stored stored = catalog.get(named.kind(), named.name());
        if (!shown.equals(stored == null ? Stored.ABSENT : stored.revision())) {
            throw new RequestRefused(
                    RequestRefused.Kind.NEWER_EDIT,
                    stored == null
                            ? "Somebody has deleted " + named + " since you opened it, so nothing was done."
                            : shown.equals(Stored.ABSENT)
                                    ? "There is a " + named + " already, so nothing was done."
                                    : stored.updatedBy() + " has changed " + named
                                            + " since you opened it, so nothing was done.");
        }
    }

    /** The definitions that would not work without it. */
    List<Named> usersOf(Named named) {
        return usersOf(List.of(named)).getOrDefault(named, List.of());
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

    /** {@link #requireDeletedUnused} must follow the last one. */
    void delete(Named named, Value version) {
        Stored before = named.kind().require(named.name(), catalog);
        requireVersion(named, version, before.version());
        catalog.change(named.kind(), named.name(), null);
        changes.add(new Change(named, Change.Effect.DELETED, before.version(), List.of(), null));
    }

    void requireDeletedUnused() {
        List<Named> deleted = deleted();
        Map<Named, List<Named>> users = usersOf(deleted);
        for (Named named : deleted) {
            List<Named> its = users.getOrDefault(named, List.of());
            if (!its.isEmpty()) {
                throw RequestRefused.wrongState("The " + named + " cannot be deleted, because it is used by "
                        + its.stream().limit(USERS_NAMED).map(Named::toString).collect(Collectors.joining(", "))
                        + (its.size() > USERS_NAMED ? " and " + (its.size() - USERS_NAMED) + " more" : "")
                        + ". Change or delete " + (its.size() == 1 ? "that" : "those") + " first.");
            }
            named.kind().busy(named.name()).ifPresent(why -> {
                throw RequestRefused.wrongState(why);
            });
        }
    }

    private List<Named> deleted() {
        return changes.stream()
                .filter(change -> change.effect() == Change.Effect.DELETED)
                .map(Change::named)
                .toList();
    }

    /** It holds at least those. */
    private Map<Named, List<Named>> usersOf(List<Named> wanted) {
        int first =
                wanted.stream().mapToInt(one -> kinds.indexOf(one.kind())).min().orElse(kinds.size());
        var users = new HashMap<Named, List<Named>>();
        kinds.stream()
                .skip(first + 1L)
                .forEach(kind -> catalog.all(kind)
                        .forEach(user -> kind.uses(user, catalog)
                                .distinct()
                                .forEach(used -> users.computeIfAbsent(used, unused -> new ArrayList<>())
                                        .add(new Named(kind, user.name())))));
        return users;
    }

    /** Each with what will go wrong with it, or with those that use it, once all are stored. A warning is given once. */
    List<Change> changes() {
        Map<Named, List<Named>> users =
                usersOf(changes.stream().map(Change::named).toList());
        var asked = new HashSet<Named>();
        return changes.stream()
                .map(change -> change.warnedOf(Stream.concat(
                                Stream.of(change.named()), users.getOrDefault(change.named(), List.of()).stream())
                        .filter(asked::add)
                        .flatMap(one -> Stream.ofNullable(catalog.get(one.kind(), one.name()))
                                .flatMap(stored -> one.kind().warning(stored, catalog).stream()))
                        .reduce((first, second) -> first + " " + second)
                        .orElse(null)))
                .toList();
    }

    /** Afterwards the catalog has them as they are stored. */
    void store() {
        Map<Definitions, List<String>> deleted = deleted().stream()
                .collect(Collectors.groupingBy(Named::kind, Collectors.mapping(Named::name, Collectors.toList())));
        for (Definitions kind : kinds) {
            if (edits.containsKey(kind)) {
                kind.save(Objects.requireNonNull(edits.get(kind)))
                        .forEach(stored -> catalog.change(kind, stored.name(), stored));
            }
            if (deleted.containsKey(kind)) {
                kind.remove(Objects.requireNonNull(deleted.get(kind)), by);
            }
        }
    }
}
