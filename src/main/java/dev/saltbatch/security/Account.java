package dev.saltbatch.security;

import dev.saltbatch.request.RequestRefused;
import java.util.Collection;
import java.util.List;
import java.util.Optional;
import java.util.stream.Stream;
import org.springframework.security.core.AuthenticatedPrincipal;
import org.springframework.util.PatternMatchUtils;

/**
 * Whom a request comes from, and what they may do.
 *
 * @param auditor whether it reads all that an operator reads, without being one
 * @param masters the masters on which an operator is one; empty for all
 * @param templates patterns for the templates that it is a launcher of
 * @param functions patterns such as {@code state.*} for the functions that it may run; empty for all
 */
public record Account(
        Identity identity,
        String name,
        boolean operator,
        boolean auditor,
        List<String> masters,
        List<String> functions,
        List<String> templates)
        implements AuthenticatedPrincipal {

    /** Somebody whom the OIDC issuer knows. */
    static Account ofPerson(Identity identity, String name, Role role, Collection<String> templates) {
        return new Account(
                identity,
                name,
                role == Role.OPERATOR,
                role == Role.AUDITOR,
                List.of(),
                List.of(),
                List.copyOf(templates));
    }

    /** Whose idempotency keys apply. */
    public String id() {
        return identity.id();
    }

    @Override
    public String getName() {
        return name;
    }

    /** Whether it may start and steer such a batch, and read its returns. {@code fun} is its functions, with commas. */
    public boolean operates(String master, String fun) {
        return objection(master, fun).isEmpty();
    }

    public void requireOperator(String master, String fun) {
        objection(master, fun).ifPresent(why -> {
            throw new RequestRefused(RequestRefused.Kind.FORBIDDEN, why);
        });
    }

    /** Why it does not, for the caller. */
    public Optional<String> objection(String master, String fun) {
        if (!operator) {
            return Optional.of("This needs the role operator.");
        }
        if (!masters.isEmpty() && !masters.contains(master)) {
            return Optional.of(limitedTo("masters", masters, master));
        }
        String[] patterns = functions.toArray(String[]::new);
        return Stream.of(fun.split(",", -1))
                .filter(function -> !functions.isEmpty() && !PatternMatchUtils.simpleMatch(patterns, function))
                .findFirst()
                .map(function -> limitedTo("functions", functions, function));
    }

    private String limitedTo(String setting, List<String> allowed, String wanted) {
        return "The token " + name + " is limited to the " + setting + " " + String.join(", ", allowed)
                + ". Use another token, or add " + wanted + " to saltbatch.tokens." + name + "." + setting + ".";
    }

    public boolean launches(String template) {
        return PatternMatchUtils.simpleMatch(templates.toArray(String[]::new), template);
    }

    public boolean isLauncher() {
        return !operator && !templates.isEmpty();
    }

    /** Only such an account writes templates, calendars and schedules. */
    public boolean isUnlimited() {
        return operator && masters.isEmpty() && functions.isEmpty();
    }
}
