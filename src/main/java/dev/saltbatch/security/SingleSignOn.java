package dev.saltbatch.security;

import java.net.URI;
import java.util.List;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;
import org.springframework.http.HttpStatus;
import org.springframework.security.authentication.ReactiveAuthenticationManager;
import org.springframework.security.config.web.server.ServerHttpSecurity;
import org.springframework.security.core.Authentication;
import org.springframework.security.oauth2.client.OAuth2AuthorizedClient;
import org.springframework.security.oauth2.client.endpoint.WebClientReactiveAuthorizationCodeTokenResponseClient;
import org.springframework.security.oauth2.client.oidc.authentication.OidcAuthorizationCodeReactiveAuthenticationManager;
import org.springframework.security.oauth2.client.registration.ClientRegistration;
import org.springframework.security.oauth2.client.web.server.ServerOAuth2AuthorizedClientRepository;
import org.springframework.security.oauth2.core.AuthorizationGrantType;
import org.springframework.security.oauth2.core.ClientAuthenticationMethod;
import org.springframework.security.oauth2.core.oidc.user.DefaultOidcUser;
import org.springframework.security.oauth2.core.oidc.user.OidcUser;
import org.springframework.security.web.server.DefaultServerRedirectStrategy;
import org.springframework.stereotype.Component;
import org.springframework.web.server.ResponseStatusException;
import org.springframework.web.server.ServerWebExchange;
import reactor.core.publisher.Mono;

/** OIDC sign-in for the dashboard: the authorization code flow with PKCE. The service keeps none of the issuer's tokens. */
@Component
record SingleSignOn(OidcSettings settings, Issuer issuer, OidcAccounts accounts, PendingSignIn pending) {
    private static final Logger log = LoggerFactory.getLogger(SingleSignOn.class);

    private static final class KeepsNothing implements ServerOAuth2AuthorizedClientRepository {
        @Override
        public <T extends OAuth2AuthorizedClient> Mono<T> loadAuthorizedClient(
                String client, Authentication user, ServerWebExchange exchange) {
            return Mono.empty();
        }

        @Override
        public Mono<Void> saveAuthorizedClient(
                OAuth2AuthorizedClient client, Authentication user, ServerWebExchange exchange) {
            return Mono.empty();
        }

        @Override
        public Mono<Void> removeAuthorizedClient(String client, Authentication user, ServerWebExchange exchange) {
            return Mono.empty();
        }
    }

    void configure(ServerHttpSecurity.OAuth2LoginSpec login) {
        login.loginPage(DashboardSecurity.SIGN_IN)
                .clientRegistrationRepository(id -> issuer.registration()
                        .filter(known -> id.equals("oidc"))
                        .map(known -> registration(id, known))
                        .onErrorMap(
                                Issuer.Away.class,
                                away -> new ResponseStatusException(HttpStatus.SERVICE_UNAVAILABLE, away.getMessage())))
                .authorizedClientRepository(new KeepsNothing())
                .authorizationRequestRepository(pending)
                .authenticationManager(manager())
                .authenticationFailureHandler((filtered, error) -> {
                    String message = String.valueOf(error.getMessage()).replaceAll("\\p{Cc}", " ");
                    log.warn("A single sign-on failed. {}", message);
                    String why = error instanceof BearerTokens.NoRole ? "role" : "oidc";
                    URI page = URI.create(DashboardSecurity.SIGN_IN + "?error=" + why);
                    return new DefaultServerRedirectStrategy().sendRedirect(filtered.getExchange(), page);
                });
    }

    private ClientRegistration registration(String id, ClientRegistration.Builder discovered) {
        return discovered
                .registrationId(id)
                .clientId(settings.clientId())
                .clientSecret(settings.clientSecret())
                .clientSettings(ClientRegistration.ClientSettings.builder()
                        .requireProofKey(true)
                        .build())
                .authorizationGrantType(AuthorizationGrantType.AUTHORIZATION_CODE)
                .scope(settings.scopes())
                .redirectUri("{baseUrl}/login/oauth2/code/{registrationId}")
                .clientAuthenticationMethod(ClientAuthenticationMethod.CLIENT_SECRET_BASIC)
                .build();
    }

    private ReactiveAuthenticationManager manager() {
        var codes = new WebClientReactiveAuthorizationCodeTokenResponseClient();
        codes.setWebClient(issuer.http().build());
        var manager = new OidcAuthorizationCodeReactiveAuthenticationManager(
                codes,
                request -> accounts.of(settings.personOf(
                                Identity.Way.DASHBOARD, request.getIdToken().getClaims()))
                        .<OidcUser>map(account -> new DefaultOidcUser(List.of(), request.getIdToken()))
                        .switchIfEmpty(Mono.error(() -> new BearerTokens.NoRole(settings.missingRole()))));
        manager.setJwtDecoderFactory(client -> idToken -> issuer.verify(idToken, settings.clientId()));
        return manager;
    }
}
