package dev.saltbatch.security;

import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.Objects.requireNonNull;

import java.security.MessageDigest;
import java.time.Duration;
import java.time.InstantSource;
import java.util.Base64;
import java.util.Optional;
import java.util.UUID;
import java.util.function.Function;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import org.springframework.http.HttpCookie;
import org.springframework.http.ResponseCookie;
import org.springframework.web.server.ServerWebExchange;

/** A cookie whose text the browser cannot change or prolong. Any replica can check it. */
record SignedCookie(String name, Duration life, InstantSource clock) {
    private static final Pattern VALUE = Pattern.compile("(([\\w-]+)\\.(\\d{1,18})(?:~[\\w-]+)?)\\.([\\w-]+)");
    private static final Base64.Encoder BASE64 = Base64.getUrlEncoder().withoutPadding();

    void write(ServerWebExchange exchange, String text, String key) {
        String claim = BASE64.encodeToString(text.getBytes(UTF_8)) + "."
                + clock.instant().plus(life).getEpochSecond() + "~" + UUID.randomUUID();
        set(exchange, claim + "." + signature(claim, key), life);
    }

    void clear(ServerWebExchange exchange) {
        set(exchange, "", Duration.ZERO);
    }

    private void set(ServerWebExchange exchange, String value, Duration maxAge) {
        exchange.getResponse()
                .addCookie(ResponseCookie.from(name, value)
                        .path("/")
                        .httpOnly(true)
                        .sameSite("Lax")
                        .secure("https".equals(exchange.getRequest().getURI().getScheme()))
                        .maxAge(maxAge)
                        .build());
    }

    /** The text, if the key that {@code keyOf} gives for it has signed it. */
    Optional<String> read(ServerWebExchange exchange, Function<String, Optional<String>> keyOf) {
        HttpCookie cookie = exchange.getRequest().getCookies().getFirst(name);
        Matcher parts = VALUE.matcher(cookie == null ? "" : cookie.getValue());
        if (!parts.matches()
                || parts.group(2).length() % 4 == 1 // no base64 is that long
                || Long.parseLong(parts.group(3)) <= clock.instant().getEpochSecond()) {
            return Optional.empty();
        }
        String text = new String(Base64.getUrlDecoder().decode(parts.group(2)), UTF_8);
        return keyOf.apply(text)
                .filter(key -> MessageDigest.isEqual(
                        signature(parts.group(1), key).getBytes(UTF_8),
                        parts.group(4).getBytes(UTF_8)))
                .map(key -> text);
    }

    /** What tells the request's cookie from every other. Only for one that {@link #read} accepts. */
    String idIn(ServerWebExchange exchange) {
        String value = requireNonNull(exchange.getRequest().getCookies().getFirst(name))
                .getValue();
        return value.substring(value.lastIndexOf('.') + 1);
    }

    private String signature(String claim, String key) {
        return BASE64.encodeToString(Hmac.sha256(key.getBytes(UTF_8), name + "=" + claim));
    }
}
