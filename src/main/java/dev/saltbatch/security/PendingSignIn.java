package dev.saltbatch.security;

import java.time.Duration;
import java.time.InstantSource;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import org.jspecify.annotations.Nullable;
import org.springframework.security.oauth2.client.web.server.ServerAuthorizationRequestRepository;
import org.springframework.security.oauth2.core.endpoint.OAuth2AuthorizationRequest;
import org.springframework.stereotype.Component;
import org.springframework.web.server.ServerWebExchange;
import reactor.core.publisher.Mono;
import tools.jackson.databind.json.JsonMapper;

/** Keeps a single sign-on that has begun in a cookie, so that the browser may come back to any replica. */
@Component
class PendingSignIn implements ServerAuthorizationRequestRepository<OAuth2AuthorizationRequest> {

    /** The attributes hold the nonce and the PKCE verifier. */
    record Stored(
            String address,
            @Nullable String redirect,
            @Nullable String state,
            Map<String, Object> attributes) {}

    private final OidcSettings settings;
    private final SignedCookie cookie;

    PendingSignIn(OidcSettings settings, InstantSource clock) {
        this.settings = settings;
        this.cookie = new SignedCookie("saltbatch_sign_in", Duration.ofMinutes(15), clock);
    }

    @Override
    public Mono<Void> saveAuthorizationRequest(OAuth2AuthorizationRequest request, ServerWebExchange exchange) {
        var stored = new Stored(
                request.getAuthorizationUri(), request.getRedirectUri(), request.getState(), request.getAttributes());
        cookie.write(exchange, JsonMapper.shared().writeValueAsString(stored), settings.clientSecret());
        return Mono.empty();
    }

    @Override
    public Mono<OAuth2AuthorizationRequest> loadAuthorizationRequest(ServerWebExchange exchange) {
        return Mono.justOrEmpty(cookie.read(exchange, text -> Optional.of(settings.clientSecret())))
                .map(text -> JsonMapper.shared().readValue(text, Stored.class))
                .map(stored -> OAuth2AuthorizationRequest.authorizationCode()
                        .authorizationUri(stored.address())
                        .clientId(settings.clientId())
                        .scopes(Set.copyOf(settings.scopes()))
                        .redirectUri(stored.redirect())
                        .state(stored.state())
                        .attributes(stored.attributes())
                        .build());
    }

    @Override
    public Mono<OAuth2AuthorizationRequest> removeAuthorizationRequest(ServerWebExchange exchange) {
        return loadAuthorizationRequest(exchange).doOnNext(request -> cookie.clear(exchange));
    }
}
