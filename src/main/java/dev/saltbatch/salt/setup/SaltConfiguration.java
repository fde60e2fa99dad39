package dev.saltbatch.salt.setup;

import static java.util.Objects.requireNonNull;

import dev.saltbatch.batch.model.Jid;
import dev.saltbatch.salt.JidSource;
import dev.saltbatch.salt.Masters;
import dev.saltbatch.salt.SaltApis;
import java.time.InstantSource;
import java.util.LinkedHashMap;
import java.util.Map;
import java.util.Optional;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;
import org.springframework.boot.context.properties.ConfigurationProperties;
import org.springframework.boot.context.properties.bind.DefaultValue;
import org.springframework.boot.ssl.SslBundles;
import org.springframework.context.annotation.Bean;
import org.springframework.context.annotation.Configuration;
import reactor.netty.http.client.HttpClient;

@Configuration(proxyBeanMethods = false)
class SaltConfiguration implements SaltApis {
    private static final Logger log = LoggerFactory.getLogger(SaltConfiguration.class);

    @ConfigurationProperties("saltbatch")
    record Settings(@DefaultValue Map<String, MasterSettings> masters) {}

    private final Map<String, ConfiguredMaster> masters = new LinkedHashMap<>();

    SaltConfiguration(Settings settings, SslBundles bundles, InstantSource clock, JidSource jids) {
        if (settings.masters().isEmpty()) {
            log.warn("No master is set up, so no batch can run. Set saltbatch.masters.default.url, .username,"
                    + " .password and .eauth.");
        }

        settings.masters()
                .forEach((name, one) -> masters.put(name, new ConfiguredMaster(name, one, bundles, clock, jids)));
    }

    @Bean
    Masters masters() {
        return new Masters(masters.values().stream().map(master -> master.ports).toList());
    }

    @Override
    public HttpClient client(String master) {
        return requireNonNull(masters.get(master)).forGateway().client;
    }

    @Override
    public String pathPrefix(String master) {
        return requireNonNull(masters.get(master)).forGateway().peer.address.replaceFirst("^https?://[^/]*", "");
    }

    @Override
    public Optional<String> publisherOf(String master, Jid jid) {
        return requireNonNull(masters.get(master)).runners.publisherOf(jid);
    }
}
