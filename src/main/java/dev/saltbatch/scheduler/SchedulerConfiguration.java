package dev.saltbatch.scheduler;

import dev.saltbatch.salt.JidSource;
import java.time.InstantSource;
import org.springframework.context.annotation.Bean;
import org.springframework.context.annotation.Configuration;

@Configuration(proxyBeanMethods = false)
class SchedulerConfiguration {

    @Bean
    JidSource jidSource(InstantSource clock) {
        return new JidSource(clock);
    }
}
