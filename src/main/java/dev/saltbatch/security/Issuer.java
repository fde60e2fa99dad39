package dev.saltbatch.security;

import dev.saltbatch.setup.Egress;
import dev.saltbatch.setup.FractionalSeconds;
import dev.saltbatch.setup.Tls;
import java.net.URI;
import java.time.Duration;
import java.util.List;
import java.util.Map;
import java.util.concurrent.ConcurrentHashMap;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;
import org.springframework.boot.ssl.SslBundle;
import org.springframework.boot.ssl.SslBundles;
import org.springframework.core.NestedExceptionUtils;
import org.springframework.core.ParameterizedTypeReference;
import org.springframework.security.core.AuthenticationException;
import org.springframework.security.oauth2.client.registration.ClientRegistration;
import org.springframework.security.oauth2.client.registration.ClientRegistrations;
import org.springframework.security.oauth2.core.DelegatingOAuth2TokenValidator;
import org.springframework.security.oauth2.core.OAuth2Error;
import org.springframework.security.oauth2.core.OAuth2TokenValidator;
import org.springframework.security.oauth2.core.OAuth2TokenValidatorResult;
import org.springframework.security.oauth2.jose.jws.SignatureAlgorithm;
import org.springframework.security.oauth2.jwt.BadJwtException;
import org.springframework.security.oauth2.jwt.Jwt;
import org.springframework.security.oauth2.jwt.JwtAudienceValidator;
import org.springframework.security.oauth2.jwt.JwtIssuerValidator;
import org.springframework.security.oauth2.jwt.JwtTimestampValidator;
import org.springframework.security.oauth2.jwt.JwtValidationException;
import org.springframework.security.oauth2.jwt.NimbusReactiveJwtDecoder;
import org.springframework.security.oauth2.jwt.ReactiveJwtDecoder;
import org.springframework.stereotype.Component;
import org.springframework.web.reactive.function.client.WebClient;
import reactor.core.publisher.Mono;
import reactor.netty.http.client.HttpClient;

/** The OIDC issuer. It is first asked when it is first needed, so the service starts and takes its own tokens without it. */
@Component
class Issuer {
    private static final Duration PATIENCE = Duration.ofSeconds(10);
    private static final Logger log = LoggerFactory.getLogger(Issuer.class);

    /** The issuer could not be asked, which says nothing about the caller. */
    static final class Away extends AuthenticationException {
        private static final long serialVersionUID = 1;

        Away() {
            super("The OIDC issuer does not answer; see the service's log.");
        }
    }

    private final OidcSettings settings;
    private final Duration clockSkew;
    private final WebClient.Builder http;
    private final Map<String, ReactiveJwtDecoder> decoders = new ConcurrentHashMap<>();
    private final Mono<Map<String, Object>> document;

    Issuer(OidcSettings settings, SslBundles bundles) {
        this.settings = settings;
        this.clockSkew =
                FractionalSeconds.positive("saltbatch.oidc.clock-skew", settings.clockSkew(), Duration.ofSeconds(30));
        SslBundle bundle = Tls.bundle(bundles, "saltbatch.oidc.ssl-bundle", settings.sslBundle());
        HttpClient client =
                Tls.trusting(HttpClient.newConnection().responseTimeout(PATIENCE), settings.issuer(), bundle);
        this.http = WebClient.builder().clientConnector(Egress.connector(client));
        this.document = Mono.defer(this::discover)
                .onErrorMap(this::away)
                .cache(found -> Duration.ofHours(1), failed -> Duration.ofSeconds(2), () -> Duration.ZERO);
    }

    /** Spring's own request for this document cannot use a private CA, so it is fetched here, and Spring reads it. */
    private Mono<Map<String, Object>> discover() {
        return http.build()
                .get()
                .uri(URI.create(settings.issuer().replaceAll("/$", "") + "/.well-known/openid-configuration"))
                .retrieve()
                .bodyToMono(new ParameterizedTypeReference<Map<String, Object>>() {})
                .single()
                .timeout(PATIENCE);
    }

    private ReactiveJwtDecoder decoderFor(String audience) {
        var times = new JwtTimestampValidator(clockSkew);
        times.setAllowEmptyExpiryClaim(false);
        var decoder = NimbusReactiveJwtDecoder.withIssuerLocation(settings.issuer())
                .webClient(http.build())
                .jwsAlgorithms(all -> all.addAll(List.of(SignatureAlgorithm.values())))
                .build();
        decoder.setJwtValidator(new DelegatingOAuth2TokenValidator<>(
                saying("It is from another issuer.", new JwtIssuerValidator(settings.issuer())),
                saying("Its audience does not include " + audience + ".", new JwtAudienceValidator(audience)),
                saying("It has expired, has no expiry, or is not valid yet.", times)));
        return decoder;
    }

    private static OAuth2TokenValidator<Jwt> saying(String complaint, OAuth2TokenValidator<Jwt> validator) {
        return jwt -> validator.validate(jwt).hasErrors()
                ? OAuth2TokenValidatorResult.failure(new OAuth2Error("invalid_token", complaint, null))
                : OAuth2TokenValidatorResult.success();
    }

    private Away away(Throwable error) {
        Throwable cause = NestedExceptionUtils.getMostSpecificCause(error);
        log.warn("The OIDC issuer cannot be used. Check saltbatch.oidc.issuer and .ssl-bundle. {}", cause.getMessage());
        return new Away();
    }

    Mono<ClientRegistration.Builder> registration() {
        return document.map(ClientRegistrations::fromOidcConfiguration)
                .onErrorMap(error -> !(error instanceof Away), this::away);
    }

    WebClient.Builder http() {
        return http.clone();
    }

    /** Fails with {@link BadJwtException}, whose message is for the caller, or with {@link Away}. */
    Mono<Jwt> verify(String token, String audience) {
        return Mono.defer(() ->
                        decoders.computeIfAbsent(audience, this::decoderFor).decode(token))
                .onErrorMap(error -> {
                    if (error instanceof JwtValidationException invalid) {
                        return new BadJwtException(String.valueOf(
                                invalid.getErrors().iterator().next().getDescription()));
                    }
                    return error instanceof BadJwtException
                            ? new BadJwtException("It is not signed by the OIDC issuer.")
                            : away(error);
                });
    }
}
