package dev.saltbatch.security;

import static java.nio.charset.StandardCharsets.UTF_8;

import java.net.URLDecoder;
import java.net.URLEncoder;
import java.security.MessageDigest;
import java.time.Duration;
import java.time.Instant;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;
import org.springframework.http.HttpCookie;
import org.springframework.http.ResponseCookie;
import org.springframework.security.core.context.SecurityContext;
import org.springframework.security.core.context.SecurityContextImpl;
import org.springframework.security.web.server.context.ServerSecurityContextRepository;
import org.springframework.web.server.ServerWebExchange;
import reactor.core.publisher.Mono;

/**
 * The dashboard's session: a token's name and an expiry, signed with that token. Any replica can check it, it is no
 * bearer token itself, and it dies when the token is changed.
 */
final class SessionCookie implements ServerSecurityContextRepository {
    private static final String NAME = "saltbatch_session";
    private static final Duration LIFE = Duration.ofHours(12);
    private static final Pattern VALUE = Pattern.compile("((.+)\\.(\\d{1,18}))\\.([\\w-]+)");

    private final Tokens tokens;

    SessionCookie(Tokens tokens) {
        this.tokens = tokens;
    }

    @Override
    public Mono<Void> save(ServerWebExchange exchange, @Nullable SecurityContext context) {
        String value = "";
        if (context != null && context.getAuthentication() != null) {
            String name = context.getAuthentication().getName();
            String claim = name + "." + Instant.now().plus(LIFE).getEpochSecond();
            value = URLEncoder.encode(
                    claim + "." + tokens.signatureOf(name, claim).orElseThrow(), UTF_8);
        }
        exchange.getResponse()
                .addCookie(ResponseCookie.from(NAME, value)
                        .path("/")
                        .httpOnly(true)
                        .sameSite("Lax")
                        .secure("https".equals(exchange.getRequest().getURI().getScheme()))
                        .maxAge(value.isEmpty() ? Duration.ZERO : LIFE)
                        .build());
        return Mono.empty();
    }

    @Override
    public Mono<SecurityContext> load(ServerWebExchange exchange) {
        HttpCookie cookie = exchange.getRequest().getCookies().getFirst(NAME);
        return Mono.justOrEmpty(cookie)
                .map(given -> VALUE.matcher(URLDecoder.decode(given.getValue(), UTF_8)))
                .onErrorComplete(IllegalArgumentException.class)
                .filter(parts -> parts.matches()
                        && Long.parseLong(parts.group(3)) > Instant.now().getEpochSecond())
                .filter(parts -> tokens.signatureOf(parts.group(2), parts.group(1))
                        .filter(signature -> MessageDigest.isEqual(
                                signature.getBytes(UTF_8), parts.group(4).getBytes(UTF_8)))
                        .isPresent())
                .map(parts -> new SecurityContextImpl(Tokens.signedIn(tokens.named(parts.group(2)))));
    }
}
