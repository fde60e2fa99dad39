package dev.saltbatch.salt;

import dev.saltbatch.scheduler.port.Masters;
import dev.saltbatch.scheduler.port.SaltMaster;
import java.util.ArrayList;
import java.util.Map;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;
import org.springframework.boot.context.properties.ConfigurationProperties;
import org.springframework.boot.context.properties.bind.DefaultValue;
import org.springframework.boot.ssl.SslBundles;
import org.springframework.context.annotation.Bean;
import org.springframework.context.annotation.Configuration;

@Configuration(proxyBeanMethods = false)
class SaltConfiguration {
    private static final Logger log = LoggerFactory.getLogger(SaltConfiguration.class);

    @ConfigurationProperties("saltbatch")
    record Settings(@DefaultValue Map<String, MasterSettings> masters) {}

    @Bean
    Masters masters(Settings settings, SslBundles bundles) {
        if (settings.masters().isEmpty()) {
            log.warn("No master is set up, so no batch can run. Set saltbatch.masters.default.url, .username,"
                    + " .password and .eauth.");
        }
        var masters = new ArrayList<SaltMaster>();
        settings.masters().forEach((name, master) -> masters.add(new SaltApiMaster(name, master, bundles)));
        return new Masters(masters);
    }
}
