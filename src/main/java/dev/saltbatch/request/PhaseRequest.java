package dev.saltbatch.request;

import dev.saltbatch.batch.model.MinionId;
import dev.saltbatch.batch.model.Text;
import java.util.HashSet;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;

/**
 * One of a request's {@code phases}, and the batch's request that it comes to on a master.
 *
 * @param place in {@code phases}, from 0
 * @param name none for a request that has only {@code masters}
 * @param whole the request's top level, which has its defaults
 */
public record PhaseRequest(int place, @Nullable String name, Fields own, Fields whole) {
    private static final int LONGEST_NAME = 100;

    static String nameIn(Fields own) {
        own.refuse(
                "belongs to the whole request. Give it beside phases.",
                "phases",
                "masters",
                "masters_at_once",
                "dry_run");
        Value given = own.get("name");
        String name = Value.nameOf(given.json());
        if (name == null || name.length() > LONGEST_NAME || !name.matches("\\P{Cc}+") || !Text.isStorable(name)) {
            throw given.bad((given.isGiven() ? "will not do." : "is missing.") + " Give the phase a name of at most "
                    + LONGEST_NAME + " characters.");
        }
        return name;
    }

    void checkNew() {
        explaining(() -> {
            NewFields.check(new Fields(own.json()), BatchRequest.class);
            return this;
        });
    }

    /** If it names one, it runs once, and there. */
    public @Nullable String ownMaster() {
        return own.get("master").text();
    }

    /** Whether it waits for a second person when its turn has come. */
    boolean needsOwnApproval() {
        return own.get("approval").flag();
    }

    /** The rollout sees to that itself, since it undoes other phases too. */
    boolean rollsBack() {
        return String.valueOf(fields().get("on_failure")).strip().equalsIgnoreCase("rollback");
    }

    /** Whether its own {@code limit_to} and the request's have no name in common. */
    boolean isOutsideLimit() {
        return List.of().equals(fields().get("limit_to")) && own.has("limit_to") && whole.has("limit_to");
    }

    /** Its own fields over the defaults. A phase's {@code steps} take the place of a default {@code fun}, and the reverse. */
    public Map<String, Object> fields() {
        var fields = new LinkedHashMap<String, Object>();
        whole.json().forEach((field, value) -> {
            if (value != null && inherits(String.valueOf(field))) {
                fields.put(String.valueOf(field), value);
            }
        });
        own.json().forEach((field, value) -> {
            if (value != null && !"name".equals(field)) {
                fields.put(String.valueOf(field), value);
            }
        });
        if (own.has("metadata") && whole.has("metadata")) {
            var metadata =
                    new LinkedHashMap<String, Object>(whole.get("metadata").object());
            metadata.putAll(own.get("metadata").object());
            fields.put("metadata", metadata);
        }
        if (own.has("limit_to") && whole.has("limit_to")) {
            Set<MinionId> allowed = new HashSet<>(whole.get("limit_to").names());
            fields.put(
                    "limit_to",
                    own.get("limit_to").names().stream()
                            .filter(allowed::contains)
                            .map(MinionId::value)
                            .toList());
        }
        return fields;
    }

    private boolean inherits(String field) {
        return switch (field) {
            case "phases", "masters", "masters_at_once" -> false;
            case "name" -> true;
            case "fun" -> !own.has("fun") && !own.has("steps");
            case "steps" -> !own.has("steps") && !own.has("fun");
            case "wait_for_down" -> !own.has(field) && !own.has("subset");
            default -> !own.has(field);
        };
    }

    /** The request of its first batch on that master, with those changes. A null takes its field out. Throws {@link BadRequest}. */
    public BatchRequest on(String master, Map<String, ?> changes) {
        Map<String, Object> fields = fields();
        fields.put("master", master);
        fields.putIfAbsent("max_failures", 0);
        if (whole.get("approval").flag()) {
            fields.put("approval", true);
        }
        if (rollsBack()) {
            fields.remove("on_failure");
        }
        changes.forEach((field, value) -> fields.compute(field, (same, old) -> value));
        return BatchRequest.readAccepted(fields);
    }

    /** The launch of its batches, whose secrets stand where {@link #fields} has put them. */
    public Launch launchIn(Launch launch) {
        return new Launch(
                launch.template(), launch.version(), launch.schedule(), secretsIn(launch.secrets()), launch.series());
    }

    public List<List<String>> secretsIn(List<List<String>> ofWhole) {
        List<String> prefix = List.of("phases", String.valueOf(place));
        return ofWhole.stream()
                .filter(path -> inherits(path.get(0))
                        || (path.size() > 2 && path.subList(0, 2).equals(prefix)))
                .map(path -> inherits(path.get(0)) ? path : path.subList(2, path.size()))
                .toList();
    }

    /** Gives a complaint about its batch's request the phase's name, and the place where the field stands or belongs. */
    public <T> T explaining(Supplier<T> check) {
        try {
            return check.get();
        } catch (BadRequest e) {
            if (name == null) {
                throw e;
            }
            String field = e.field().split("[.\\[]", -1)[0];
            boolean isPlaced = field.matches("phases|dry_run")
                    || (whole.has(field) && !own.json().containsKey(field));
            throw new BadRequest(
                    (isPlaced ? "" : own.prefix()) + e.field(),
                    e.problem() + " This is in phase " + BadRequest.show(name) + ".");
        }
    }
}
