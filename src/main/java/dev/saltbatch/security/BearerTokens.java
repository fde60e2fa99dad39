package dev.saltbatch.security;

import java.util.Objects;
import org.springframework.security.authentication.BadCredentialsException;
import org.springframework.security.authentication.ReactiveAuthenticationManager;
import org.springframework.security.core.Authentication;
import org.springframework.security.core.AuthenticationException;
import org.springframework.security.oauth2.jwt.BadJwtException;
import org.springframework.stereotype.Component;
import reactor.core.publisher.Mono;

/** Judges a bearer token: one from the settings, or the OIDC issuer's. */
@Component
record BearerTokens(Tokens tokens, OidcSettings oidc, Issuer issuer, OidcAccounts accounts)
        implements ReactiveAuthenticationManager {

    /** The OIDC token is good, and gives no role. */
    static final class NoRole extends AuthenticationException {
        private static final long serialVersionUID = 1;

        NoRole(String message) {
            super(message);
        }
    }

    @Override
    public Mono<Authentication> authenticate(Authentication given) {
        String secret = Objects.toString(given.getCredentials(), "").strip();
        return Mono.justOrEmpty(tokens.bearerOf(secret))
                .switchIfEmpty(Mono.defer(() -> fromIssuer(secret)))
                .map(Role::signIn);
    }

    private Mono<Account> fromIssuer(String token) {
        if (!oidc.takesTokens() || !token.matches("[\\w-]+\\.[\\w-]+\\.[\\w-]*")) {
            return Mono.error(new BadCredentialsException("Unknown token."));
        }
        return issuer.verify(token, oidc.audience())
                .flatMap(jwt -> accounts.of(oidc.personOf(Identity.Way.API, jwt.getClaims()))
                        .switchIfEmpty(Mono.error(() -> new NoRole(oidc.missingRole()))))
                .onErrorMap(
                        BadJwtException.class,
                        bad -> new BadCredentialsException("The OIDC token is refused. " + bad.getMessage(), bad));
    }
}
