package dev.saltbatch.scheduler.sql;

import dev.saltbatch.scheduler.Lease;
import dev.saltbatch.scheduler.LeaseStore;
import dev.saltbatch.store.sql.Signals;
import dev.saltbatch.store.sql.Sql;
import java.sql.ResultSet;
import java.sql.SQLException;
import java.time.Duration;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import org.springframework.jdbc.core.simple.JdbcClient;
import org.springframework.stereotype.Component;

/** Each statement commits by itself, so a replica that freezes between two holds no lock. */
@Component
class PostgresLeaseStore implements LeaseStore {
    private final Sql sql;

    PostgresLeaseStore(Sql sql) {
        this.sql = sql;
    }

    @Override
    public Standing renew(String replica, List<String> masters, Duration term) {
        String peerGroup = String.join(",", masters);
        return sql.run(jdbc -> {
            Optional<Standing> standing = renew(jdbc, replica, peerGroup, term);
            while (standing.isEmpty()) {
                register(jdbc, replica, peerGroup, term);
                standing = renew(jdbc, replica, peerGroup, term);
            }
            return standing.get();
        });
    }

    private static Optional<Standing> renew(JdbcClient jdbc, String replica, String peerGroup, Duration term) {
        return jdbc.sql("""
                        WITH me AS (UPDATE replica SET expires_at = now() + :term::interval WHERE id = :me RETURNING number),
                             held AS (UPDATE lease SET expires_at = now() + :term::interval WHERE owner = :me
                                      RETURNING master, epoch)
                        SELECT number,
                               (SELECT count(*) + 1 FROM replica
                                WHERE id <> :me AND masters = :masters AND expires_at > now()) AS peers,
                               ARRAY(SELECT master FROM held ORDER BY master) AS held,
                               ARRAY(SELECT epoch FROM held ORDER BY master) AS epochs,
                               ARRAY(SELECT master FROM lease WHERE owner <> :me AND expires_at > now()) AS taken
                        FROM me
                        """)
                .params(Map.of("me", replica, "masters", peerGroup, "term", term.toString()))
                .query((row, number) -> standing(row))
                .optional();
    }

    private static Standing standing(ResultSet row) throws SQLException {
        var masters = (String[]) row.getArray("held").getArray();
        var epochs = (Long[]) row.getArray("epochs").getArray();
        Set<Lease> held = IntStream.range(0, masters.length)
                .mapToObj(i -> new Lease(masters[i], epochs[i]))
                .collect(Collectors.toSet());
        return new Standing(row.getInt("number"), row.getInt("peers"), held, Set.of((String[])
                row.getArray("taken").getArray()));
    }

    /** Does nothing if the next number is a live replica's; the caller then draws again. */
    private static void register(JdbcClient jdbc, String replica, String peerGroup, Duration term) {
        jdbc.sql("DELETE FROM replica WHERE expires_at < now() - interval '10 minutes'")
                .update();
        jdbc.sql("""
                        INSERT INTO replica (id, number, masters, expires_at)
                        VALUES (?, nextval('replica_number'), ?, now() + ?::interval)
                        ON CONFLICT DO NOTHING
                        """).params(replica, peerGroup, term.toString()).update();
    }

    /** Skips a lease whose last owner is in the middle of a commit: waiting would hold up this replica's renewals. */
    @Override
    public Optional<Lease> acquire(String master, String replica, Duration term) {
        return sql.run(jdbc -> {
            jdbc.sql("INSERT INTO lease (master, epoch, expires_at) VALUES (?, 0, now()) ON CONFLICT DO NOTHING")
                    .param(master)
                    .update();
            return jdbc.sql("""
                            UPDATE lease SET owner = :me, epoch = epoch + 1, expires_at = now() + :term::interval,
                                     server = pg_postmaster_start_time()
                            WHERE master = (SELECT master FROM lease
                                            WHERE master = :master AND (owner IS NULL OR owner = :me OR expires_at <= now())
                                            FOR UPDATE SKIP LOCKED)
                            RETURNING epoch
                            """)
                    .params(Map.of("master", master, "me", replica, "term", term.toString()))
                    .query((row, number) -> new Lease(master, row.getLong("epoch")))
                    .optional();
        });
    }

    @Override
    public void release(Lease lease) {
        sql.run(jdbc -> jdbc.sql("""
                        WITH released AS (UPDATE lease SET owner = NULL WHERE master = ? AND epoch = ? RETURNING master)
                        SELECT pg_notify(?, master) FROM released
                        """)
                .params(lease.master(), lease.epoch(), Signals.channel(Signals.Topic.LEASE))
                .query()
                .singleColumn());
    }

    @Override
    public void leave(String replica) {
        sql.update("UPDATE replica SET expires_at = now() WHERE id = ?", replica);
    }
}
