package dev.saltbatch.gateway;

import org.jspecify.annotations.Nullable;
import org.springframework.boot.context.properties.ConfigurationProperties;
import org.springframework.boot.context.properties.bind.DefaultValue;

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
        @DefaultValue("1") int threshold) {}
