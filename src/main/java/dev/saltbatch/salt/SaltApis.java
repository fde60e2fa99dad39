package dev.saltbatch.salt;

import dev.saltbatch.batch.model.Jid;
import java.util.List;
import java.util.Optional;
import java.util.function.Function;
import reactor.netty.http.client.HttpClient;

/** Direct ways to a master's salt-api, for the gateway. */
public interface SaltApis {
    /**
     * One peer's salt-api.
     *
     * @param client has its address and TLS settings, no credentials and no timeouts
     * @param pathPrefix the path of its address, such as its {@code root_prefix}, or an empty text
     * @param publisherOf who published a job, by its job cache; this blocks
     */
    record SaltApi(
            String peer,
            HttpClient client,
            String pathPrefix,
            Heartbeat heartbeat,
            Function<Jid, Optional<String>> publisherOf) {}

    /** In the order of the settings. */
    List<SaltApi> of(String master);
}
