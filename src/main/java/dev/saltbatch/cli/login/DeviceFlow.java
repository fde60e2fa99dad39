package dev.saltbatch.cli.login;

import dev.saltbatch.cli.common.Exit;
import dev.saltbatch.cli.common.Login;
import dev.saltbatch.cli.common.OidcIssuer;
import dev.saltbatch.cli.common.Terminal;
import java.time.Instant;
import java.util.Map;
import java.util.concurrent.TimeUnit;
import java.util.stream.Collectors;
import tools.jackson.databind.JsonNode;

/** Gets a token by RFC 8628: the person confirms a code in any browser, while the issuer is polled. */
record DeviceFlow(Login destination, JsonNode offer, Terminal terminal) {
    private static final int USUAL_INTERVAL = 5;

    Login logIn() throws InterruptedException {
        var issuer = new OidcIssuer(destination.ca());
        String client = offer.path("client_id").asString();
        JsonNode endpoints = issuer.call(
                offer.path("issuer").asString().replaceAll("/$", "") + "/.well-known/openid-configuration", Map.of());
        String scope =
                offer.path("scopes").valueStream().map(JsonNode::asString).collect(Collectors.joining(" "));
        JsonNode code = issuer.call(
                endpoints.path("device_authorization_endpoint").asString(""),
                Map.of("client_id", client, "scope", scope));
        if (!code.hasNonNull("device_code")) {
            throw Exit.badInput("The OIDC issuer refuses the device flow for the client " + client + ". "
                    + OidcIssuer.complaint(code));
        }

        terminal.remark("Open "
                + code.path("verification_uri_complete")
                        .asString(code.path("verification_uri").asString("")) + " and confirm the code "
                + code.path("user_code").asString("") + ".");

        String tokenEndpoint = endpoints.path("token_endpoint").asString("");
        Map<String, String> question = Map.of(
                "grant_type",
                "urn:ietf:params:oauth:grant-type:device_code",
                "client_id",
                client,
                "device_code",
                code.path("device_code").asString());
        Instant end = Instant.now().plusSeconds(code.path("expires_in").asInt(600));
        int interval = Math.max(1, code.path("interval").asInt(USUAL_INTERVAL));
        while (Instant.now().isBefore(end)) {
            TimeUnit.SECONDS.sleep(interval);
            JsonNode answer = issuer.call(tokenEndpoint, question);
            String error = answer.path("error").asString("");
            if (error.equals("slow_down")) {
                interval += USUAL_INTERVAL;
            } else if (!error.equals("authorization_pending")) {
                return OidcIssuer.withTokens(destination, answer, tokenEndpoint, client);
            }
        }
        throw Exit.badInput("The code was not confirmed in time. Run saltbatch login again.");
    }
}
