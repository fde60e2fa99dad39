package dev.saltbatch.definition;

import java.util.List;
import java.util.Map;
import java.util.Optional;
import org.jspecify.annotations.Nullable;

/** The calendars, the templates or the schedules. Every method blocks. */
public interface DefinitionStore {
    List<Stored> all();

    Optional<Stored> find(String name);

    /** Empty, having stored nothing, if the stored version is no longer {@code replaced}, which is null for a new one. */
    Optional<Stored> put(String name, Map<String, ?> definition, @Nullable Long replaced, Editor by);

    void delete(String name);

    /** {@code id} is the account's stable identity. */
    record Editor(String id, String name) {}
}
