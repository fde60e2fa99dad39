package dev.saltbatch.gateway;

import java.time.Duration;
import java.time.temporal.ChronoUnit;
import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;
import org.springframework.boot.context.properties.ConfigurationProperties;
import org.springframework.boot.context.properties.bind.DefaultValue;
import org.springframework.boot.convert.DurationUnit;

/**
 * {@code saltbatch.gateway}.
 *
 * @param threshold an async call that lists fewer minions goes to Salt unbatched; -1 means fewer than its window
 */
@ConfigurationProperties("saltbatch.gateway")
record GatewaySettings(
        @Nullable Integer port,
        @Nullable String address,
        @Nullable String sslBundle,
        @DefaultValue("default") String master,
        @DefaultValue("1") int threshold,
        @DurationUnit(ChronoUnit.SECONDS) @Nullable Duration holdLimit,
        @DurationUnit(ChronoUnit.SECONDS) @Nullable Duration actionLimit,
        @DefaultValue List<Rule> rules) {

    /** {@code fun} and {@code user} are globs. */
    record Rule(
            @DefaultValue("*") String fun,
            @Nullable String user,
            @Nullable Map<String, Object> request) {}
}
