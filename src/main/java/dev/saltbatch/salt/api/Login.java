package dev.saltbatch.salt.api;

import dev.saltbatch.batch.master.CallFailure;
import dev.saltbatch.batch.model.Credentials;
import dev.saltbatch.batch.model.Reason;
import dev.saltbatch.batch.time.Backoff;
import java.time.Duration;
import java.time.InstantSource;
import java.util.Map;
import java.util.Random;
import java.util.concurrent.atomic.AtomicReference;
import org.jspecify.annotations.Nullable;
import tools.jackson.databind.JsonNode;

/** The service's session on one salt-api. A refused login is not tried again at once: that locks accounts. */
public final class Login {
    private final SaltHttp http;
    private final Map<String, String> credentials;
    private final InstantSource clock;
    private final Duration timeout;
    private final Backoff refusals = new Backoff(Duration.ofSeconds(10), Duration.ofMinutes(5), new Random());
    private final AtomicReference<@Nullable String> token = new AtomicReference<>();

    Login(SaltHttp http, Map<String, String> credentials, Duration timeout, InstantSource clock) {
        this.http = http;
        this.credentials = credentials;
        this.clock = clock;
        this.timeout = timeout;
    }

    /** Blocks. Whatever goes wrong here, the call that needed the token was not sent. */
    public String token() {
        String current = token.get();
        return current != null ? current : logIn();
    }

    Credentials password() {
        return new Credentials(null, credentials);
    }

    private synchronized String logIn() {
        String current = token.get();
        if (current != null) {
            return current;
        }
        if (!refusals.allows(clock.instant())) {
            throw refused();
        }
        SaltHttp.Reply<JsonNode> reply;
        try {
            var request = new SaltHttp.Request(
                    "/login", http.endpoint.login(credentials), SaltHttp.JSON, timeout, () -> true);
            reply = http.post(request, null, SaltJson.JSON::readTree);
        } catch (CallFailed e) {
            throw CallFailed.notSent(e.failure().reason().text()).causedBy(e.connectionFault());
        }
        http.endpoint.checkLoginReply(http.server(), reply.status());
        if (reply.status() == 401 || reply.status() == 403) {
            refusals.failed(clock.instant());
            throw refused();
        }
        String fresh =
                reply.body() == null ? "" : reply.body().at("/return/0/token").asString("");
        if (!fresh.matches("[\\w-]+")) {
            String hint = reply.status() >= 500
                    ? "The master may be down."
                    : "Check " + http.endpoint.addressPrefix + ".url.";
            throw CallFailed.notSent(
                    http.endpoint.name() + " answered the login with " + reply.status() + " and no token. " + hint);
        }
        refusals.reset();
        token.set(fresh);
        return fresh;
    }

    private CallFailed refused() {
        String text = "The master refused the login of " + credentials.get("username") + ". Check "
                + http.endpoint.prefix + ".username, .password and .eauth against " + http.endpoint.userLists() + ".";
        return new CallFailed(CallFailure.Kind.NOT_SENT, Reason.Code.LOGIN_REFUSED, text);
    }

    void forget(String dead) {
        token.updateAndGet(current -> dead.equals(current) ? null : current);
    }
}
