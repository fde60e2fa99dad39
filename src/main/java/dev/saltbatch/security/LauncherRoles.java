package dev.saltbatch.security;

import java.util.List;
import java.util.Map;
import reactor.core.publisher.Mono;

/** Says whom the templates name as their launchers. */
public interface LauncherRoles {
    /** Each template's {@code launcher_roles}. */
    Mono<Map<String, List<String>>> byTemplate();
}
