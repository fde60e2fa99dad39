package dev.saltbatch.salt;

import dev.saltbatch.batch.model.Jid;
import java.util.Optional;
import reactor.netty.http.client.HttpClient;

/** Direct ways to a master's salt-api, for the gateway. */
public interface SaltApis {
    /** A client with the master's address and TLS settings, no credentials and no timeouts. */
    HttpClient client(String master);

    /** The path of the master's address, such as its {@code root_prefix}, or an empty text. */
    String pathPrefix(String master);

    /** Who published a job, by the master's job cache. Blocks. */
    Optional<String> publisherOf(String master, Jid jid);
}
