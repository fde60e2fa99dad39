package dev.saltbatch.security;

import java.util.Collections;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Objects;
import java.util.TreeMap;
import java.util.function.Predicate;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * What tells a caller from every other. An issuer may give one person one {@code sub} in access tokens and another in ID tokens,
 * so further claims are kept beside it.
 *
 * @param id a token's name or an OIDC subject, with its kind before it
 */
public record Identity(String id, Map<String, String> claims) {
    public enum Match {
        SAME,
        OTHER,
        UNKNOWN
    }

    /** An access token opens the API, and an ID token the dashboard. */
    enum Way {
        API,
        DASHBOARD
    }

    static final String OIDC = "oidc:";
    private static final String WAY = "way";
    private static final String SUBJECT = "subject";
    private static final String CLIENT = "client";

    /** Okta's access tokens hold the ID token's {@code sub}, which begins with 00u, in this claim. Their own is the login. */
    private static final String UID = "uid";

    /** Each is the same in both kinds of token. {@code oid} is Entra ID's. */
    private static final List<String> SHARED = List.of("oid", "preferred_username", "upn", "email");

    static Identity ofToken(String name) {
        return new Identity("token:" + name, Map.of());
    }

    /** {@code subject} is the value of the claim that the settings name. */
    static Identity of(Way way, String sub, @Nullable Object subject, Map<String, ?> token) {
        var claims = new TreeMap<String, String>(Map.of(WAY, way.name()));
        Stream.concat(SHARED.stream(), Stream.of(UID))
                .filter(claim -> token.get(claim) != null)
                .forEach(claim -> claims.put(claim, plain(token.get(claim))));
        if (Stream.of("cid", "client_id", "azp").anyMatch(claim -> sub.equals(token.get(claim)))) {
            claims.put(CLIENT, plain(sub));
        }
        if (subject != null) {
            claims.put(SUBJECT, plain(subject));
        }
        return new Identity(OIDC + plain(sub), claims);
    }

    private static String plain(@Nullable Object claim) {
        return String.valueOf(claim).replaceAll("[\\p{Cc}\\p{Cs}]", "?");
    }

    /** One line, as it is stored. */
    public String text() {
        return claims.entrySet().stream()
                .map(claim -> "\t" + claim.getKey() + "=" + claim.getValue())
                .collect(Collectors.joining("", id, ""));
    }

    public static Identity parse(String text) {
        List<String> parts = List.of(text.split("\t(?=\\w+=)", -1));
        var claims = new TreeMap<String, String>();
        parts.stream().skip(1).map(claim -> claim.split("=", 2)).forEach(claim -> claims.put(claim[0], claim[1]));
        return new Identity(parts.get(0), claims);
    }

    public Match match(Identity other) {
        if (id.equals(other.id)) {
            return Match.SAME;
        }
        if (!id.startsWith(OIDC) || !other.id.startsWith(OIDC)) {
            return Match.OTHER;
        }
        Predicate<String> inBoth = claim -> claims.containsKey(claim) && other.claims.containsKey(claim);
        Predicate<String> agree = claim -> Objects.equals(claims.get(claim), other.claims.get(claim));
        if (inBoth.test(SUBJECT)) {
            return agree.test(SUBJECT) ? Match.SAME : Match.OTHER;
        }
        if (agree.test(WAY)) {
            return Match.OTHER;
        }
        if (!Collections.disjoint(names(), other.names())) {
            return Match.SAME;
        }
        boolean comparable = SHARED.stream().anyMatch(inBoth) || wouldHaveMet(other) || other.wouldHaveMet(this);
        // What an earlier release stored has only the subject.
        return comparable || !inBoth.test(WAY) ? Match.OTHER : Match.UNKNOWN;
    }

    /** Whether the two would share a name if they were one person. A client that acts for itself is no person. */
    private boolean wouldHaveMet(Identity other) {
        boolean isAddress = id.contains("@");
        String uid = claims.get(UID);
        return claims.containsKey(CLIENT)
                || (uid != null && (isAddress || uid.startsWith("00u")))
                || (isAddress
                        && other.claims
                                .getOrDefault("preferred_username", other.claims.getOrDefault("email", ""))
                                .contains("@"));
    }

    private List<String> names() {
        return Stream.concat(
                        Stream.of(id.substring(OIDC.length())),
                        claims.entrySet().stream()
                                .filter(claim -> !claim.getKey().equals(WAY))
                                .map(Map.Entry::getValue))
                .map(name -> name.toLowerCase(Locale.ROOT))
                .toList();
    }
}
