package dev.saltbatch.security;

import dev.saltbatch.batch.model.Text;
import java.time.Duration;
import java.time.InstantSource;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import org.jspecify.annotations.Nullable;
import org.springframework.security.core.Authentication;
import org.springframework.security.core.context.SecurityContext;
import org.springframework.security.core.context.SecurityContextImpl;
import org.springframework.security.oauth2.core.oidc.user.OidcUser;
import org.springframework.security.web.server.context.ServerSecurityContextRepository;
import org.springframework.stereotype.Component;
import org.springframework.web.server.ServerWebExchange;
import reactor.core.publisher.Mono;

/**
 * The dashboard's session. It is signed with the token that opened it or, after single sign-on, with the client's
 * secret; so it is no bearer token itself, and dies when that secret is changed, or at sign-out.
 */
@Component
class SessionCookie implements ServerSecurityContextRepository {
    private static final String TOKEN = "token";

    private final Tokens tokens;
    private final OidcSettings oidc;

    private final EndedSessions ended;
    private final OidcAccounts accounts;
    private final SignedCookie cookie;

    SessionCookie(Tokens tokens, OidcSettings oidc, EndedSessions ended, OidcAccounts accounts, InstantSource clock) {
        this.accounts = accounts;
        this.ended = ended;
        this.tokens = tokens;
        this.oidc = oidc;
        this.cookie = new SignedCookie("saltbatch_session", Duration.ofHours(12), clock);
    }

    /** The text is a kind and a name: {@code token:portal}, or a role from the issuer, {@code viewer:ada}, with the
     * identity on a second line, and any launcher roles on further ones. */
    @Override
    public Mono<Void> save(ServerWebExchange exchange, @Nullable SecurityContext context) {
        Authentication who = context == null ? null : context.getAuthentication();
        if (who == null) {
            return endSessionOf(exchange).then(Mono.fromRunnable(() -> cookie.clear(exchange)));
        }
        Mono<String> text = who.getPrincipal() instanceof OidcUser user
                ? accounts.trimmed(oidc.personOf(Identity.Way.DASHBOARD, user.getClaims()))
                        .map(SessionCookie::textOf)
                : Mono.just(TOKEN + ":" + who.getName());
        return endSessionOf(exchange)
                .then(text)
                .doOnNext(claim -> cookie.write(exchange, claim, keyOf(claim).orElseThrow()))
                .then();
    }

    /** A sign-in ends it too: once the browser has a new cookie, no sign-out could reach the former one. */
    private Mono<Void> endSessionOf(ServerWebExchange exchange) {
        return Mono.justOrEmpty(cookie.read(exchange, this::keyOf))
                .flatMap(valid -> ended.add(
                        cookie.idIn(exchange),
                        cookie.clock().instant().plus(cookie.life().multipliedBy(2))));
    }

    @Override
    public Mono<SecurityContext> load(ServerWebExchange exchange) {
        return Mono.justOrEmpty(cookie.read(exchange, this::keyOf))
                .filterWhen(text -> ended.has(cookie.idIn(exchange)).map(over -> !over))
                .flatMap(text ->
                        text.startsWith(TOKEN) ? Mono.just(tokens.named(nameIn(text))) : accounts.of(personIn(text)))
                .map(account -> new SecurityContextImpl(Role.signIn(account)))
                .cast(SecurityContext.class)
                .cache();
    }

    private static String textOf(OidcAccounts.Person person) {

        var lines = new ArrayList<>(List.of(person.name(), person.identity().text()));
        lines.addAll(person.roles());
        return Text.word(person.role()) + ":" + String.join("\n", lines);
    }

    private static OidcAccounts.Person personIn(String text) {
        List<String> lines = List.of(nameIn(text).split("\n", -1));
        Identity identity = Identity.parse(lines.get(1));
        List<String> roles = lines.stream().skip(2).toList();
        Role role = Text.constant(Role.class, text.substring(0, text.indexOf(':')));
        return new OidcAccounts.Person(identity, lines.get(0), role, roles);
    }

    private Optional<String> keyOf(String text) {
        return text.startsWith(TOKEN)
                ? tokens.secretOf(nameIn(text))
                : Optional.of(oidc.clientSecret())
                        .filter(secret -> !secret.isEmpty() && text.contains("\n" + Identity.OIDC));
    }

    private static String nameIn(String text) {
        return text.substring(text.indexOf(':') + 1);
    }
}
