package dev.saltbatch.lab;

import com.nimbusds.jose.JOSEException;
import com.nimbusds.jose.JWSAlgorithm;
import com.nimbusds.jose.JWSHeader;
import com.nimbusds.jose.JWSObject;
import com.nimbusds.jose.Payload;
import com.nimbusds.jose.crypto.RSASSASigner;
import com.nimbusds.jose.jwk.JWKSet;
import com.nimbusds.jose.jwk.RSAKey;
import com.nimbusds.jose.jwk.gen.RSAKeyGenerator;
import io.netty.handler.ssl.SslContext;
import java.io.IOException;
import java.security.GeneralSecurityException;
import java.time.Instant;
import java.util.Map;
import org.springframework.web.util.UriComponentsBuilder;
import reactor.core.publisher.Mono;
import reactor.netty.DisposableServer;
import reactor.netty.http.server.HttpServer;
import reactor.netty.resources.LoopResources;

/** An OIDC issuer with TLS whose tokens hold the claims that a test gives, for issuers that cannot be run here, such as Okta. */
public final class FakeIssuer implements AutoCloseable {
    private static final LoopResources LOOPS = LoopResources.create("fake-issuer", 1, true);

    private final RSAKey key = new RSAKeyGenerator(2048).keyID("one").generate();
    public final int port = Scratch.port();
    private final String url = "https://127.0.0.1:" + port;
    private final DisposableServer server;
    private volatile String idToken;

    public FakeIssuer() throws JOSEException, IOException, GeneralSecurityException {
        SslContext certificate = Certificate.loopback().forServer();
        server = HttpServer.create()
                .host("127.0.0.1")
                .port(port)
                .runOn(LOOPS)
                .secure(tls -> tls.sslContext(certificate))
                .handle((in, out) -> in.receive()
                        .then()
                        .then(Mono.defer(() -> out.header("Content-Type", "application/json")
                                .sendString(Mono.just(Json.write(answerTo(in.path()))))
                                .then())))
                .bindNow();
    }

    private Map<String, Object> answerTo(String path) {
        return switch (path) {
            case "keys" -> new JWKSet(key).toJSONObject();
            case "token" -> Map.of("access_token", "unused", "token_type", "Bearer", "id_token", idToken);
            default ->
                Json.fields(
                        "issuer: '%1$s', authorization_endpoint: '%1$s/authorize', token_endpoint: '%1$s/token', jwks_uri: '%1$s/keys', subject_types_supported: ['public']"
                                .formatted(url));
        };
    }

    public Map<String, String> settings() {
        return Map.of(
                "saltbatch.oidc.issuer", url,
                "saltbatch.oidc.client-id", "dashboard",
                "saltbatch.oidc.client-secret", "client-secret",
                "saltbatch.oidc.ssl-bundle", "sso",
                "spring.ssl.bundle.pem.sso.truststore.certificate",
                        "file:" + Certificate.loopback().pem());
    }

    /** An operator's token for the API. */
    public String accessToken(String claims) throws JOSEException {
        return signed(claims + ", aud: 'saltbatch'");
    }

    private String signed(String claims) throws JOSEException {
        long now = Instant.now().getEpochSecond();
        var token = new JWSObject(
                new JWSHeader.Builder(JWSAlgorithm.RS256).keyID("one").build(),
                new Payload(Json.fields(claims
                        + ", roles: ['saltbatch-operator'], iss: '%s', iat: %d, exp: %d"
                                .formatted(url, now, now + 3600))));
        token.sign(new RSASSASigner(key));
        return token.serialize();
    }

    /** Takes that browser through a sign-in as an operator, and returns the session's cookie. */
    public String signIn(Http browser, String claims) throws JOSEException {
        Http.Answer begun = browser.get("/oauth2/authorization/oidc");
        Map<String, String> asked = UriComponentsBuilder.fromUriString(begun.header("Location"))
                .build()
                .getQueryParams()
                .toSingleValueMap();
        idToken = signed(claims + ", aud: 'dashboard', nonce: '" + asked.get("nonce") + "'");
        return browser.withCookie(begun.cookie("saltbatch_sign_in"))
                .get("/login/oauth2/code/oidc?code=any&state=" + asked.get("state"))
                .cookie("saltbatch_session");
    }

    @Override
    public void close() {
        server.disposeNow();
    }
}
