package dev.saltbatch.security;

import java.time.Duration;
import java.time.Instant;
import java.util.Optional;
import org.jspecify.annotations.Nullable;
import org.springframework.security.core.Authentication;
import org.springframework.security.core.context.SecurityContext;
import org.springframework.security.core.context.SecurityContextImpl;
import org.springframework.security.oauth2.core.oidc.user.OidcUser;
import org.springframework.security.web.server.context.ServerSecurityContextRepository;
import org.springframework.web.server.ServerWebExchange;
import reactor.core.publisher.Mono;

/**
 * The dashboard's session. It is signed with the token that opened it or, after single sign-on, with the client's
 * secret; so it is no bearer token itself, and dies when that secret is changed, or at sign-out.
 */
final class SessionCookie implements ServerSecurityContextRepository {
    private static final SignedCookie COOKIE = new SignedCookie("saltbatch_session", Duration.ofHours(12));
    private static final String TOKEN = "token";
    private static final String OPERATOR = "operator";

    private final Tokens tokens;
    private final OidcSettings oidc;

    private final EndedSessions ended;

    SessionCookie(Tokens tokens, OidcSettings oidc, EndedSessions ended) {
        this.ended = ended;
        this.tokens = tokens;
        this.oidc = oidc;
    }

    /** The text is a kind and a name: {@code token:portal}, or a role from the issuer, {@code viewer:ada}, with the
     * subject on a second line. */
    @Override
    public Mono<Void> save(ServerWebExchange exchange, @Nullable SecurityContext context) {
        Authentication who = context == null ? null : context.getAuthentication();
        if (who == null) {
            return Mono.justOrEmpty(COOKIE.read(exchange, this::keyOf))
                    .flatMap(valid -> ended.add(
                            COOKIE.idIn(exchange),
                            Instant.now().plus(COOKIE.life().multipliedBy(2))))
                    .then(Mono.fromRunnable(() -> COOKIE.clear(exchange)));
        }
        String text = TOKEN + ":" + who.getName();
        if (who.getPrincipal() instanceof OidcUser user) {
            Account account = oidc.accountOf(user.getClaims()).orElseThrow();
            text = (account.operator() ? OPERATOR : "viewer") + ":" + account.name() + "\n"
                    + OidcSettings.subjectOf(user.getClaims(), account.name());
        }
        COOKIE.write(exchange, text, keyOf(text).orElseThrow());
        return Mono.empty();
    }

    @Override
    public Mono<SecurityContext> load(ServerWebExchange exchange) {
        return Mono.justOrEmpty(COOKIE.read(exchange, this::keyOf))
                .filterWhen(text -> ended.has(COOKIE.idIn(exchange)).map(over -> !over))
                .map(text -> text.startsWith(TOKEN) ? tokens.named(nameIn(text)) : fromIssuer(text))
                .map(account -> new SecurityContextImpl(Role.signIn(account)))
                .cast(SecurityContext.class)
                .cache();
    }

    private static Account fromIssuer(String text) {
        String[] lines = nameIn(text).split("\n", 2);
        return Account.ofSubject(lines[lines.length - 1], lines[0], text.startsWith(OPERATOR));
    }

    private Optional<String> keyOf(String text) {
        return text.startsWith(TOKEN)
                ? tokens.secretOf(nameIn(text))
                : Optional.of(oidc.clientSecret()).filter(secret -> !secret.isEmpty());
    }

    private static String nameIn(String text) {
        return text.substring(text.indexOf(':') + 1);
    }
}
