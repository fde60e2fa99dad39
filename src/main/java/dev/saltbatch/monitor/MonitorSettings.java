package dev.saltbatch.monitor;

import java.time.Duration;
import java.time.temporal.ChronoUnit;
import org.jspecify.annotations.Nullable;
import org.springframework.boot.context.properties.bind.DefaultValue;
import org.springframework.boot.convert.DurationUnit;

/**
 * One entry of {@code saltbatch.monitors}. Only the settings give addresses, so no caller can aim the service anywhere.
 *
 * @param warmUp how long an Alertmanager may lack alerts after its start. With its defaults, Prometheus repeats one every two minutes.
 */
record MonitorSettings(
        @Nullable Type type,
        @DefaultValue("") String url,
        @DefaultValue("") String token,
        @Nullable String sslBundle,

        @DefaultValue("130") @DurationUnit(ChronoUnit.SECONDS)
        Duration warmUp) {
    enum Type {
        PROMETHEUS,
        ALERTMANAGER
    }

    @Override
    public String toString() {
        return "the settings of a monitor";
    }
}
