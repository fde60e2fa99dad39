package dev.saltbatch.metrics;

import static java.util.Objects.requireNonNull;

import dev.saltbatch.scheduler.port.Census;
import dev.saltbatch.scheduler.port.Masters;
import dev.saltbatch.scheduler.port.Meter;
import io.micrometer.core.instrument.MeterRegistry;
import java.util.Map;
import java.util.stream.Collectors;
import org.springframework.context.annotation.Bean;
import org.springframework.context.annotation.Configuration;

@Configuration(proxyBeanMethods = false)
class MetricsConfiguration {

    @Bean
    Meter.Source meters(Masters masters, Census census, MeterRegistry registry) {
        new StoredGauges(census, masters.names(), registry).register();
        Map<String, Meter> meters = masters.names().stream()
                .collect(Collectors.toMap(name -> name, name -> new MasterMeter(registry, name)));
        return master -> requireNonNull(meters.get(master));
    }
}
