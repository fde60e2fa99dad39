package dev.saltbatch.template;

import dev.saltbatch.definition.DefinitionStore;
import dev.saltbatch.definition.Stored;
import java.util.List;
import java.util.Map;
import java.util.Optional;

/** Storing a template adds a version. */
public interface TemplateStore extends DefinitionStore {
    Optional<Stored> find(String name, long version);

    /** Each template's {@code launcher_roles}. */
    Map<String, List<String>> launcherRoles();
}
