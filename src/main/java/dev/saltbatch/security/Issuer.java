package dev.saltbatch.security;

import dev.saltbatch.Seconds;
import dev.saltbatch.SetupException;
import dev.saltbatch.Tls;
import java.net.URI;
import java.time.Duration;
import java.util.List;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;
import org.springframework.boot.ssl.SslBundle;
import org.springframework.boot.ssl.SslBundles;
import org.springframework.core.NestedExceptionUtils;
import org.springframework.http.client.reactive.ReactorClientHttpConnector;
import org.springframework.security.core.AuthenticationException;
import org.springframework.security.oauth2.core.OAuth2TokenValidatorResult;
import org.springframework.security.oauth2.jose.jws.SignatureAlgorithm;
import org.springframework.security.oauth2.jwt.BadJwtException;
import org.springframework.security.oauth2.jwt.Jwt;
import org.springframework.security.oauth2.jwt.JwtTimestampValidator;
import org.springframework.security.oauth2.jwt.NimbusReactiveJwtDecoder;
import org.springframework.security.oauth2.jwt.ReactiveJwtDecoder;
import org.springframework.stereotype.Component;
import org.springframework.web.reactive.function.client.WebClient;
import reactor.core.publisher.Mono;
import reactor.netty.http.client.HttpClient;
import tools.jackson.databind.JsonNode;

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

    /** What the issuer publishes about itself. */
    record Metadata(String authorizationUri, String tokenUri, String keysUri, ReactiveJwtDecoder signatures) {}

    private final OidcSettings settings;
    private final Duration clockSkew;
    private final WebClient.Builder http;
    private final Mono<Metadata> metadata;

    Issuer(OidcSettings settings, SslBundles bundles) {
        this.settings = settings;
        this.clockSkew = Seconds.parse("saltbatch.oidc.clock-skew", settings.clockSkew(), Duration.ofSeconds(30));
        SslBundle bundle = Tls.bundle(bundles, "saltbatch.oidc.ssl-bundle", settings.sslBundle());
        this.http = WebClient.builder()
                .clientConnector(new ReactorClientHttpConnector(Tls.trusting(
                        HttpClient.newConnection().responseTimeout(PATIENCE),
                        settings.issuer().startsWith("https:") ? bundle : null)));
        this.metadata = Mono.defer(this::discover)
                .onErrorMap(this::away)
                .cache(found -> Duration.ofHours(1), failed -> Duration.ofSeconds(2), () -> Duration.ZERO);
    }

    private Mono<Metadata> discover() {
        return http.build()
                .get()
                .uri(URI.create(settings.issuer().replaceAll("/$", "") + "/.well-known/openid-configuration"))
                .retrieve()
                .bodyToMono(JsonNode.class)
                .single()
                .timeout(PATIENCE)
                .map(this::read);
    }

    private Metadata read(JsonNode document) {
        if (!document.path("issuer").asString("").equals(settings.issuer())) {
            throw new SetupException("It calls itself " + document.path("issuer") + ".");
        }
        String keysUri = document.required("jwks_uri").asString();
        var signatures = NimbusReactiveJwtDecoder.withJwkSetUri(keysUri)
                .webClient(http.build())
                .jwsAlgorithms(all -> all.addAll(List.of(SignatureAlgorithm.values())))
                .build();
        signatures.setJwtValidator(jwt -> OAuth2TokenValidatorResult.success()); // see verify
        return new Metadata(
                document.path("authorization_endpoint").asString(""),
                document.path("token_endpoint").asString(""),
                keysUri,
                signatures);
    }

    private Away away(Throwable error) {
        Throwable cause = NestedExceptionUtils.getMostSpecificCause(error);
        log.warn("The OIDC issuer cannot be used. Check saltbatch.oidc.issuer and .ssl-bundle. {}", cause.getMessage());
        return new Away();
    }

    Mono<Metadata> metadata() {
        return metadata;
    }

    WebClient.Builder http() {
        return http.clone();
    }

    /** Fails with {@link BadJwtException}, whose message is for the caller, or with {@link Away}. */
    Mono<Jwt> verify(String token, String audience) {
        return metadata.flatMap(known -> known.signatures().decode(token))
                .onErrorMap(
                        error -> !(error instanceof Away),
                        error -> error instanceof BadJwtException
                                ? new BadJwtException("It is not signed by the OIDC issuer.")
                                : away(error))
                .doOnNext(jwt -> check(jwt, audience));
    }

    private void check(Jwt jwt, String audience) {
        if (!settings.issuer().equals(jwt.getClaimAsString("iss"))) {
            throw new BadJwtException("It is from another issuer.");
        }
        if (jwt.getAudience() == null || !jwt.getAudience().contains(audience)) {
            throw new BadJwtException("Its audience does not include " + audience + ".");
        }
        if (jwt.getExpiresAt() == null
                || new JwtTimestampValidator(clockSkew).validate(jwt).hasErrors()) {
            throw new BadJwtException("It has expired, has no expiry, or is not valid yet.");
        }
    }
}
