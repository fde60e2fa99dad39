package dev.saltbatch.metrics;

import static java.util.Objects.requireNonNull;

import dev.saltbatch.salt.Masters;
import dev.saltbatch.scheduler.LoopMetrics;
import dev.saltbatch.store.DatabaseSettings;
import dev.saltbatch.store.sql.Sql;
import io.micrometer.core.instrument.MeterRegistry;
import java.util.Map;
import java.util.stream.Collectors;
import org.springframework.context.annotation.Bean;
import org.springframework.context.annotation.Configuration;

@Configuration(proxyBeanMethods = false)
class MetricsConfiguration {

    @Bean
    LoopMetrics.Source metricsByMaster(Masters masters, Sql sql, DatabaseSettings database, MeterRegistry registry) {
        new StoredGauges(sql, database, masters, registry).register();
        Map<String, LoopMetrics> metricsByMaster = masters.names().stream()
                .collect(Collectors.toMap(name -> name, name -> new MasterMetrics(registry, name)));
        return master -> requireNonNull(metricsByMaster.get(master));
    }
}
