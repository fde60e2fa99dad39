package dev.saltbatch.upgrade;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.saltbatch.batch.master.MasterProfile;
import dev.saltbatch.batch.spec.BatchSpec;
import dev.saltbatch.logging.Redacted;
import dev.saltbatch.request.BatchRequest;
import dev.saltbatch.salt.Masters;
import dev.saltbatch.salt.SaltMaster;
import dev.saltbatch.store.crypto.BatchCipher;
import dev.saltbatch.store.format.StoredJson;
import dev.saltbatch.store.sql.Sql;
import java.util.List;
import java.util.Map;
import java.util.function.Consumer;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;
import org.springframework.beans.factory.SmartInitializingSingleton;
import org.springframework.stereotype.Component;
import tools.jackson.databind.node.ObjectNode;

/**
 * Gives each batch of an earlier release its {@code spec}, before the replica serves. That takes the batch's key, which may
 * be missing at the upgrade. So it is no migration that runs once: a row that cannot be read stays whole for the next start.
 */
@Component
class OldRequests implements SmartInitializingSingleton {
    private static final Logger log = LoggerFactory.getLogger(OldRequests.class);

    /** Unless it is {@code resolved}, the batch has only the request as it was sent. */
    @SuppressWarnings("ArrayRecordComponent") // rows are never compared
    record Row(String jid, String master, boolean resolved, byte[] sealed) {}

    private final Sql sql;
    private final BatchCipher cipher;
    private final Masters masters;
    private int unreadable;

    OldRequests(Sql sql, BatchCipher cipher, Masters masters) {
        this.sql = sql;
        this.cipher = cipher;
        this.masters = masters;
    }

    @Override
    public void afterSingletonsInstantiated() {
        for (List<Row> rows = after("");
                !rows.isEmpty();
                rows = after(rows.get(rows.size() - 1).jid())) {
            List<Map<String, ?>> changes =
                    rows.stream().<Map<String, ?>>mapMulti(this::convert).toList();
            sql.inTransaction(jdbc -> changes.stream()
                    .mapToInt(change -> jdbc.sql("""
                            UPDATE batch SET spec = :spec, resolved_request = NULL, dry_run = dry_run OR :dry_run
                            WHERE jid = :jid AND spec IS NULL
                            """).params(change).update())
                    .sum());
        }
        if (unreadable > 0) {
            log.warn("{} batches of an earlier release were not migrated. The next start tries again.", unreadable);
        }
    }

    /** A batch that has yet to be resolved and run is left to a replica that has its master's settings. */
    private List<Row> after(String jid) {
        return sql.run(jdbc -> jdbc.sql("""
                SELECT jid, master, resolved_request IS NOT NULL AS resolved, coalesce(resolved_request, request) AS sealed
                FROM batch WHERE spec IS NULL AND jid > ?
                    AND (resolved_request IS NOT NULL OR finished_at IS NOT NULL OR master = ANY (?))
                ORDER BY jid LIMIT 20
                """)
                .params(jid, masters.names().toArray(String[]::new))
                .query(Row.class)
                .list());
    }

    private void convert(Row row, Consumer<Map<String, ?>> changes) {
        try {
            BatchSpec spec = specOf(row, new String(cipher.open(row.jid(), row.sealed()), UTF_8));
            byte[] sealed = cipher.seal(row.jid(), StoredJson.write(spec).getBytes(UTF_8));
            changes.accept(Map.of("jid", row.jid(), "spec", sealed, "dry_run", !row.resolved() && spec.dryRun()));
        } catch (RuntimeException e) {
            if (unreadable++ == 0) {
                log.error("The request of batch {} cannot be migrated.", row.jid(), Redacted.of(e));
            }
        }
    }

    private BatchSpec specOf(Row row, String json) {
        if (!row.resolved()) {
            MasterProfile master =
                    masters.named(row.master()).map(SaltMaster::profile).orElse(MasterProfile.USUAL);
            return BatchRequest.readAccepted(StoredJson.readObject(json)).resolve(master, BatchSpec.FIRST_RULES);
        }
        ObjectNode spec = StoredJson.read(json, ObjectNode.class);
        Defaults.ofSpec(spec);
        return StoredJson.read(StoredJson.write(spec), BatchSpec.class);
    }
}
