package dev.saltbatch.setup;

import static org.assertj.core.api.Assertions.assertThat;

import java.time.Duration;
import java.time.temporal.ChronoUnit;
import java.util.List;
import java.util.Map;
import org.junit.jupiter.api.Test;
import org.springframework.boot.context.properties.bind.Binder;
import org.springframework.boot.context.properties.source.MapConfigurationPropertySource;
import org.springframework.boot.convert.ApplicationConversionService;
import org.springframework.boot.convert.DurationUnit;

class FractionalSecondsTest {
    record Settings(@DurationUnit(ChronoUnit.SECONDS) Duration lostAfter) {}

    @Test
    void everyWayOfGivingADurationIsRead() {
        var conversions = new ApplicationConversionService();
        conversions.addConverter(new FractionalSeconds());
        Map.of(30, 30_000, 0.5, 500, " 0.25 ", 250, "2m", 120_000, "PT1S", 1000).forEach((given, millis) -> {
            var binder = new Binder(
                    List.of(new MapConfigurationPropertySource(Map.of("s.lost-after", given))), null, conversions);
            assertThat(binder.bind("s", Settings.class).get().lostAfter()).hasMillis(millis);
        });
    }
}
