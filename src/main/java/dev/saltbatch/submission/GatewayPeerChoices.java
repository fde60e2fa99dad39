package dev.saltbatch.submission;

import dev.saltbatch.store.DatabaseThreads;
import dev.saltbatch.store.sql.Sql;
import java.util.List;
import java.util.Map;
import org.springframework.stereotype.Service;
import reactor.core.publisher.Mono;

/** The peer to which the gateway passes its calls. Every replica goes by it, since a salt-api session is good on one peer only. */
@Service
public class GatewayPeerChoices {
    private final DatabaseThreads database;
    private final Sql sql;

    GatewayPeerChoices(DatabaseThreads database, Sql sql) {
        this.database = database;
        this.sql = sql;
    }

    /** The stored choice, which {@code wanted} replaces unless it is among the {@code alive}. Empty until the master has had an owner. */
    public Mono<String> agreeOn(String master, String wanted, List<String> alive) {
        return database.run(() -> sql.run(jdbc -> jdbc.sql("""
                        WITH changed AS (
                            UPDATE lease SET gateway_peer = :wanted
                            WHERE master = :master AND (gateway_peer IS NULL OR gateway_peer <> ALL (:alive))
                            RETURNING gateway_peer)
                        SELECT coalesce((SELECT gateway_peer FROM changed), gateway_peer) FROM lease WHERE master = :master
                        """)
                        .params(Map.of("master", master, "wanted", wanted, "alive", alive.toArray(String[]::new)))
                        .query(String.class)
                        .optional()))
                .flatMap(Mono::justOrEmpty);
    }
}
