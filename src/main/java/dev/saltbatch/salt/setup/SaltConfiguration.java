package dev.saltbatch.salt.setup;

import static java.util.Objects.requireNonNull;

import dev.saltbatch.salt.JidSource;
import dev.saltbatch.salt.Masters;
import dev.saltbatch.salt.SaltApis;
import dev.saltbatch.salt.api.SaltClient;
import java.time.InstantSource;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;
import org.springframework.boot.context.properties.ConfigurationProperties;
import org.springframework.boot.context.properties.bind.DefaultValue;
import org.springframework.boot.ssl.SslBundles;
import org.springframework.context.annotation.Bean;
import org.springframework.context.annotation.Configuration;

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
                .forEach((name, one) -> masters.put(name, ConfiguredMaster.of(name, one, bundles, clock, jids)));
    }

    @Bean
    Masters masters() {
        return new Masters(
                masters.values().stream().map(ConfiguredMaster::ports).toList());
    }

    @Override
    public List<SaltApi> of(String master) {
        return requireNonNull(masters.get(master)).peers().stream()
                .map(SaltConfiguration::apiOf)
                .toList();
    }

    private static SaltApi apiOf(ConfiguredPeer peer) {
        SaltClient api = peer.forGateway();
        return new SaltApi(
                peer.ports.name(),
                api.http.client,
                api.http.endpoint.address.replaceFirst("^https?://[^/]*", ""),
                api,
                peer.runners::publisherOf);
    }
}
