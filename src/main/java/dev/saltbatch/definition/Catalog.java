package dev.saltbatch.definition;

import static java.util.Objects.requireNonNull;

import dev.saltbatch.batch.model.Text;
import java.util.HashMap;
import java.util.HashSet;
import java.util.IdentityHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.TreeMap;
import java.util.function.Function;
import org.jspecify.annotations.Nullable;

/**
 * The calendars, templates and schedules as one call sees them, with its own changes on top. Each is fetched once and parsed once,
 * however many others name it. Its methods block.
 */
public final class Catalog {
    private final Map<Definitions, Map<String, Optional<Stored>>> known = new HashMap<>();
    private final Set<Definitions> complete = new HashSet<>();
    private final IdentityHashMap<Map<String, ?>, Map<Class<?>, Object>> derived = new IdentityHashMap<>();

    public @Nullable Stored get(Definitions kind, String name) {
        return of(kind).computeIfAbsent(
                        name,
                        unused ->
                                complete.contains(kind) || !Text.isStorable(name) ? Optional.empty() : kind.find(name))
                .orElse(null);
    }

    /** In the order of their names. */
    public List<Stored> all(Definitions kind) {
        if (complete.add(kind)) {
            kind.findAll().forEach(stored -> of(kind).putIfAbsent(stored.name(), Optional.of(stored)));
        }
        return of(kind).values().stream().flatMap(Optional::stream).toList();
    }

    /** What {@code work} makes of that definition. */
    public <T> T once(Map<String, ?> definition, Class<T> type, Function<Map<String, ?>, T> work) {
        Map<Class<?>, Object> forms = derived.computeIfAbsent(definition, unused -> new HashMap<>());
        if (!forms.containsKey(type)) {
            forms.put(type, work.apply(definition));
        }
        return type.cast(requireNonNull(forms.get(type)));
    }

    /** With null, it is gone. */
    void change(Definitions kind, String name, @Nullable Stored after) {
        of(kind).put(name, Optional.ofNullable(after));
    }

    private Map<String, Optional<Stored>> of(Definitions kind) {
        return known.computeIfAbsent(kind, unused -> new TreeMap<>());
    }
}
