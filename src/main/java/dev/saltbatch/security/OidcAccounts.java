package dev.saltbatch.security;

import java.util.Collections;
import java.util.List;
import java.util.Map;
import java.util.stream.Collectors;
import org.springframework.stereotype.Component;
import reactor.core.publisher.Mono;

/** Gives somebody whom the issuer knows an account: by the settings' roles, and by the templates' {@code launcher_roles} as they are now. */
@Component
record OidcAccounts(LauncherRoles launchers) {
    /** Who they are, with the values of their roles claim. Somebody to whom the settings give no role can only be a launcher. */
    record Person(Identity identity, String name, Role role, List<String> roles) {
        boolean hasRoleBySettings() {
            return role != Role.LAUNCHER;
        }
    }

    /** Without the database a viewer stays one, so that metrics can be read. */
    private Mono<Map<String, List<String>>> grantsTo(Person person) {
        return person.role() == Role.OPERATOR || person.roles().isEmpty()
                ? Mono.just(Map.of())
                : launchers
                        .byTemplate()
                        .onErrorReturn(away -> person.hasRoleBySettings(), Map.of())
                        .map(all -> all.entrySet().stream()
                                .filter(template -> !Collections.disjoint(template.getValue(), person.roles()))
                                .collect(Collectors.toMap(Map.Entry::getKey, Map.Entry::getValue)));
    }

    /** Empty if they have no role. */
    Mono<Account> of(Person person) {
        return grantsTo(person)
                .filter(grants -> person.hasRoleBySettings() || !grants.isEmpty())
                .map(grants -> Account.ofPerson(person.identity(), person.name(), person.role(), grants.keySet()));
    }

    /** With only the roles that some template names, so that they fit in a cookie. */
    Mono<Person> trimmed(Person person) {
        return grantsTo(person)
                .map(grants -> person.roles().stream()
                        .filter(role -> grants.values().stream().anyMatch(named -> named.contains(role)))
                        .toList())
                .map(roles -> new Person(person.identity(), person.name(), person.role(), roles));
    }
}
