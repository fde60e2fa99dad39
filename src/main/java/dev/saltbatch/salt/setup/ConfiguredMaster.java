package dev.saltbatch.salt.setup;

import static dev.saltbatch.setup.FractionalSeconds.positive;

import dev.saltbatch.salt.JidSource;
import dev.saltbatch.salt.SaltMaster;
import dev.saltbatch.salt.api.Endpoint;
import dev.saltbatch.salt.api.SaltClient;
import dev.saltbatch.salt.api.SaltHttp;
import dev.saltbatch.setup.Tls;
import java.time.Duration;
import java.time.InstantSource;
import java.util.List;
import java.util.concurrent.Executor;
import java.util.concurrent.Executors;
import java.util.function.Function;
import org.springframework.boot.ssl.SslBundle;
import org.springframework.boot.ssl.SslBundles;
import org.springframework.scheduling.concurrent.CustomizableThreadFactory;

/** One entry of {@code saltbatch.masters}, with its peers. They share its account and its TLS settings. */
record ConfiguredMaster(SaltMaster ports, List<ConfiguredPeer> peers) {
    static ConfiguredMaster of(
            String name, MasterSettings settings, SslBundles bundles, InstantSource clock, JidSource jids) {
        String prefix = "saltbatch.masters." + name;
        SslBundle bundle = Tls.bundle(bundles, prefix + ".ssl-bundle", settings.sslBundle());
        Duration timeout = positive(prefix + ".request-timeout", settings.requestTimeout(), Duration.ofSeconds(30));
        var factory = new CustomizableThreadFactory("salt-" + name + "-");
        factory.setDaemon(true);
        Executor threads = Executors.newCachedThreadPool(factory);
        Function<Endpoint, SaltClient> clientOf = endpoint ->
                new SaltClient(new SaltHttp(endpoint, bundle), settings.credentials(prefix), timeout, clock, threads);
        List<ConfiguredPeer> peers = settings.addresses(prefix).entrySet().stream()
                .map(peer -> new ConfiguredPeer(name, settings, peer.getKey(), peer.getValue(), clientOf, jids))
                .toList();
        ConfiguredPeer first = peers.get(0);
        return new ConfiguredMaster(
                new SaltMaster(
                        name,
                        first.profile,
                        settings.publishSpacing(prefix),
                        first.deafAfter,
                        peers.stream().map(peer -> peer.ports).toList()),
                peers);
    }
}
