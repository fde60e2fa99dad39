package dev.saltbatch.salt.api;

import dev.saltbatch.batch.model.Jid;
import dev.saltbatch.salt.Masters;
import dev.saltbatch.salt.SaltApis;
import dev.saltbatch.salt.SaltMaster;
import java.util.ArrayList;
import java.util.Map;
import java.util.Optional;
import java.util.function.Function;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;
import org.springframework.boot.context.properties.ConfigurationProperties;
import org.springframework.boot.context.properties.bind.DefaultValue;
import org.springframework.boot.ssl.SslBundles;
import org.springframework.context.annotation.Bean;
import org.springframework.context.annotation.Configuration;
import reactor.netty.http.client.HttpClient;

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

    @Bean
    SaltApis saltApis(Masters masters) {
        Function<String, SaltApiMaster> named =
                name -> (SaltApiMaster) masters.named(name).orElseThrow();
        return new SaltApis() {
            @Override
            public HttpClient client(String master) {
                return named.apply(master).direct();
            }

            @Override
            public String pathPrefix(String master) {
                return named.apply(master).pathPrefix();
            }

            @Override
            public Optional<String> publisherOf(String master, Jid jid) {
                return named.apply(master).publisherOf(jid);
            }
        };
    }
}
