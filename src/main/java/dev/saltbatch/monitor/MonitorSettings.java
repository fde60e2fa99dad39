package dev.saltbatch.monitor;

import org.jspecify.annotations.Nullable;
import org.springframework.boot.context.properties.bind.DefaultValue;

/** One entry of {@code saltbatch.monitors}. Only the settings give addresses, so no caller can aim the service anywhere. */
record MonitorSettings(
        @Nullable Type type,
        @DefaultValue("") String url,
        @DefaultValue("") String token,
        @Nullable String sslBundle) {
    enum Type {
        PROMETHEUS,
        ALERTMANAGER
    }

    @Override
    public String toString() {
        return "the settings of a monitor";
    }
}
