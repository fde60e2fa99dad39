package dev.saltbatch.cli.common;

import java.time.Instant;
import org.jspecify.annotations.Nullable;

/**
 * The way to one service.
 *
 * @param name none if it comes from the environment
 * @param ca in PEM; none for the JVM's CAs
 * @param renewal none unless the token is an OIDC issuer's, and can be renewed
 */
public record Login(
        @Nullable String name,
        String url,
        @Nullable String ca,
        String token,
        @Nullable Renewal renewal) {
    public static final String USUAL_URL = "http://127.0.0.1:8080";

    public record Renewal(String tokenEndpoint, String clientId, String refreshToken, Instant due) {}

    /** {@code source} names where the address came from. */
    public static String checkedUrl(String source, String given) {
        String url = given.strip().replaceAll("/+$", "");
        if (!url.matches("https?://[\\w.:\\[\\]-]+(/[\\w./-]*)?")) {
            throw Exit.badInput(source + " is not an address such as " + USUAL_URL + ".");
        }
        return url;
    }

    public static boolean isToken(String text) {
        return text.matches("[!-~]+");
    }

    boolean needsRenewal() {
        return renewal != null && Instant.now().isAfter(renewal.due);
    }

    Login trusting(@Nullable String otherCa) {
        return otherCa == null ? this : new Login(name, url, otherCa, token, renewal);
    }

    /** Never the token. */
    @Override
    public String toString() {
        return url;
    }
}
