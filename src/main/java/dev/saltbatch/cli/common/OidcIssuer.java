package dev.saltbatch.cli.common;

import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.Objects.requireNonNull;

import java.io.IOException;
import java.io.InputStream;
import java.io.OutputStream;
import java.net.HttpURLConnection;
import java.time.Instant;
import java.util.Map;
import java.util.stream.Collectors;
import org.jspecify.annotations.Nullable;
import tools.jackson.core.JacksonException;
import tools.jackson.databind.JsonNode;
import tools.jackson.databind.json.JsonMapper;

/** The calls to an OIDC issuer, as a public client. */
public final class OidcIssuer {
    /** How much of a token's life is left unused, so that it does not end on its way. */
    private static final double SPARE = 0.2;

    private final Trust trust;

    public OidcIssuer(@Nullable String ca) {
        trust = new Trust(ca).andUsualCas();
    }

    /** Posts the form, if there is one. A refusal is an answer too, with an {@code error}. */
    public JsonNode call(String url, Map<String, String> form) {
        if (!url.matches("https?://[!-~]+")) {
            throw Exit.badInput("The OIDC issuer does not offer the device flow. Log in with --with-token.");
        }
        try {
            HttpURLConnection connection = trust.connect(url);
            connection.setReadTimeout(30_000);
            connection.setRequestProperty("Accept", "application/json");
            if (!form.isEmpty()) {
                connection.setDoOutput(true);
                try (OutputStream body = connection.getOutputStream()) {
                    body.write(form.entrySet().stream()
                            .map(field -> field.getKey() + "=" + Client.encode(field.getValue()))
                            .collect(Collectors.joining("&"))
                            .getBytes(UTF_8));
                }
            }
            boolean isRefusal = connection.getResponseCode() / 100 == 4 && connection.getErrorStream() != null;
            try (InputStream answer = isRefusal ? connection.getErrorStream() : connection.getInputStream()) {
                return JsonMapper.shared().readTree(answer);
            }
        } catch (IOException | JacksonException e) {
            throw new Exit.Now(
                    Exit.NO_SERVICE,
                    Trust.isDistrust(e)
                            ? "The certificate of " + url
                                    + " is not trusted. Add the issuer's CA to the file for --ca-file."
                            : "No answer from the OIDC issuer at " + url + " ("
                                    + e.getClass().getSimpleName() + ").");
        }
    }

    /** The issuer's own words for a refusal. */
    public static String complaint(JsonNode answer) {
        return answer.path("error_description").asString(answer.path("error").asString("It gave no token."));
    }

    /** That login with the tokens of the issuer's answer. */
    public static Login withTokens(Login login, JsonNode answer, String tokenEndpoint, String clientId) {
        String token = answer.path("access_token").asString("");
        if (!Login.isToken(token)) {
            throw Exit.badInput("The OIDC issuer refuses the login to " + login.url() + ". Run saltbatch login again. "
                    + complaint(answer));
        }

        Login.Renewal earlier = login.renewal();
        String refreshToken = answer.path("refresh_token").asString(earlier == null ? "" : earlier.refreshToken());
        Instant due =
                Instant.now().plusMillis(Math.round(answer.path("expires_in").asDouble(60) * (1 - SPARE) * 1000));
        return new Login(
                login.name(),
                login.url(),
                login.ca(),
                token,
                refreshToken.isEmpty() ? null : new Login.Renewal(tokenEndpoint, clientId, refreshToken, due));
    }

    Login renew(Login login) {
        Login.Renewal renewal = requireNonNull(login.renewal());
        JsonNode answer = call(
                renewal.tokenEndpoint(),
                Map.of(
                        "grant_type",
                        "refresh_token",
                        "client_id",
                        renewal.clientId(),
                        "refresh_token",
                        renewal.refreshToken()));
        return withTokens(login, answer, renewal.tokenEndpoint(), renewal.clientId());
    }
}
