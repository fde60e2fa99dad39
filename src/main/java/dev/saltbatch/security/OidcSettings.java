package dev.saltbatch.security;

import static java.util.Objects.requireNonNullElse;

import dev.saltbatch.setup.SetupException;
import java.time.Duration;
import java.time.temporal.ChronoUnit;
import java.util.Collection;
import java.util.Collections;
import java.util.List;
import java.util.Map;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;
import org.springframework.boot.context.properties.ConfigurationProperties;
import org.springframework.boot.context.properties.bind.DefaultValue;
import org.springframework.boot.convert.DurationUnit;

/** {@code saltbatch.oidc}. The settings page of the manual explains each. */
@ConfigurationProperties("saltbatch.oidc")
record OidcSettings(
        @DefaultValue("") String issuer,
        @DefaultValue("saltbatch") String audience,
        @DefaultValue("") String clientId,
        @DefaultValue("") String clientSecret,
        @DefaultValue("") String deviceClientId,
        @DefaultValue({"openid", "profile"}) List<String> scopes,
        @DefaultValue("preferred_username") String nameClaim,
        @DefaultValue("") String subjectClaim,
        @DefaultValue("roles") String rolesClaim,
        @DefaultValue("saltbatch-operator") List<String> operatorRoles,
        @DefaultValue("saltbatch-auditor") List<String> auditorRoles,
        @DefaultValue("saltbatch-viewer") List<String> viewerRoles,
        @DurationUnit(ChronoUnit.SECONDS) @Nullable Duration clockSkew,
        @Nullable String sslBundle) {

    OidcSettings {
        if (issuer.isEmpty()
                ? !(clientId + deviceClientId).isEmpty()
                : !issuer.matches("https?://[^/@?#\\s]+(/[^?#\\s]*)?")) {
            throw new SetupException("saltbatch.oidc.issuer is missing, or is not an address. Give the iss of your"
                    + " tokens, such as https://sso.example.com/realms/ops.");
        }
        if (clientId.isEmpty() != clientSecret.isEmpty()) {
            throw new SetupException(
                    "Sign-in to the dashboard needs both saltbatch.oidc.client-id and .client-secret.");
        }
    }

    boolean takesTokens() {
        return !issuer.isEmpty();
    }

    boolean offersSignIn() {
        return !clientId.isEmpty();
    }

    OidcAccounts.Person personOf(Identity.Way way, Map<String, Object> claims) {
        Object claim = at(claims, rolesClaim);
        Collection<?> roles = claim instanceof Collection<?> many ? many : Collections.singleton(claim);

        String name = String.valueOf(requireNonNullElse(at(claims, nameClaim), claims.getOrDefault("sub", "?")))
                .replaceAll("[\\p{Cc}\\p{Cs}]", "?");
        Identity identity =
                Identity.of(way, String.valueOf(claims.getOrDefault("sub", name)), at(claims, subjectClaim), claims);
        List<String> texts = roles.stream()
                .filter(String.class::isInstance)
                .map(String.class::cast)
                .toList();
        return new OidcAccounts.Person(identity, name, roleOf(texts), texts);
    }

    private Role roleOf(List<String> claimed) {
        if (!Collections.disjoint(operatorRoles, claimed)) {
            return Role.OPERATOR;
        }
        if (!Collections.disjoint(auditorRoles, claimed)) {
            return Role.AUDITOR;
        }
        return Collections.disjoint(viewerRoles, claimed) ? Role.LAUNCHER : Role.VIEWER;
    }

    /** Dots lead into nested claims, unless a claim has that very name: some issuers name theirs by a URL. */
    private static @Nullable Object at(Map<?, ?> claims, String path) {
        int dot = path.indexOf('.');
        if (dot < 0 || claims.containsKey(path)) {
            return claims.get(path);
        }
        return claims.get(path.substring(0, dot)) instanceof Map<?, ?> inner
                ? at(inner, path.substring(dot + 1))
                : null;
    }

    String missingRole() {
        return "The claim " + rolesClaim + " holds none of "
                + Stream.of(operatorRoles, auditorRoles, viewerRoles)
                        .flatMap(List::stream)
                        .collect(Collectors.joining(", "))
                + ", and none of a template's launcher_roles.";
    }

    @Override
    public String toString() {
        return "the OIDC settings";
    }
}
