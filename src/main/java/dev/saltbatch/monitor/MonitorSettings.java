package dev.saltbatch.monitor;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.saltbatch.batch.model.Text;
import dev.saltbatch.setup.SetupException;
import java.time.Duration;
import java.time.temporal.ChronoUnit;
import java.util.Map;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;
import org.springframework.boot.context.properties.bind.DefaultValue;
import org.springframework.boot.convert.DurationUnit;
import org.springframework.http.HttpHeaders;

/**
 * One entry of {@code saltbatch.monitors}. Only the settings give addresses, so no caller can aim the service anywhere.
 *
 * @param warmUp how long an Alertmanager may lack alerts after its start. With its defaults, Prometheus repeats one every two minutes.
 */
record MonitorSettings(
        @Nullable Type type,
        @DefaultValue("") String url,
        @DefaultValue("") String token,
        @DefaultValue("") String username,
        @DefaultValue("") String password,
        @DefaultValue Map<String, String> headers,
        @Nullable String sslBundle,

        @DefaultValue("130") @DurationUnit(ChronoUnit.SECONDS)
        Duration warmUp) {
    enum Type {
        PROMETHEUS,
        ALERTMANAGER
    }

    /** What goes with every call. A secret that was read from a file may end with a line break. No message holds a value. */
    HttpHeaders allHeaders(String prefix) {
        var all = new HttpHeaders();
        headers.forEach((name, value) -> {
            if (!name.matches("[\\w.-]+")
                    || name.matches("(?i)host|content-(length|type)|transfer-encoding|connection")
                    || !value.strip().matches("[ -~]+")) {
                throw new SetupException(prefix + ".headers: " + Text.clip(name, 60)
                        + " cannot be set, or its value is not one line of ASCII.");
            }
            all.set(name.replace('.', '-'), value.strip()); // a name from the environment has dots for its dashes
        });
        if (Stream.of(!token.isBlank(), !username.isEmpty(), all.containsHeader(HttpHeaders.AUTHORIZATION))
                        .filter(given -> given)
                        .count()
                > 1) {
            throw new SetupException(prefix + ": give only one of token, username and the header Authorization.");
        }
        if (!token.strip().matches("[!-~]*")) {
            throw new SetupException(prefix + ".token holds a character that a bearer token cannot.");
        }
        if (username.contains(":") || username.isEmpty() != password.isEmpty()) {
            throw new SetupException(prefix + ".username and .password go together, and the name holds no colon.");
        }
        if (!token.isBlank()) {
            all.setBearerAuth(token.strip());
        } else if (!username.isEmpty()) {
            all.setBasicAuth(username.strip(), password.replaceFirst("\\R\\z", ""), UTF_8);
        }
        return all;
    }

    @Override
    public String toString() {
        return "the settings of a monitor";
    }
}
