package dev.saltbatch.setup;

import java.util.List;
import java.util.Objects;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;
import org.springframework.boot.health.contributor.Health;
import org.springframework.boot.health.contributor.HealthIndicator;
import org.springframework.stereotype.Component;

@Component("vitalsHealthIndicator")
record Vitals(List<Vital> parts) implements HealthIndicator {
    private static final Logger log = LoggerFactory.getLogger(Vitals.class);

    @Override
    public Health health() {
        List<String> failures =
                parts.stream().map(Vital::failure).filter(Objects::nonNull).toList();
        failures.forEach(failure -> log.error("This replica must be restarted. {}", failure));
        return (failures.isEmpty() ? Health.up() : Health.down()).build();
    }
}
