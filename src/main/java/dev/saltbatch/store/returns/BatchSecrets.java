package dev.saltbatch.store.returns;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.saltbatch.request.Launch;
import dev.saltbatch.salt.format.SecretPlaces;
import dev.saltbatch.salt.format.SecretValues;
import dev.saltbatch.store.crypto.BatchCipher;
import dev.saltbatch.store.format.StoredJson;
import dev.saltbatch.store.sql.Sql;
import java.util.ArrayList;
import java.util.List;

/** Finds the values that must be taken out of a batch's returns. Every method blocks. */
record BatchSecrets(Sql sql, BatchCipher cipher) {
    private static final int FORMER_LAUNCHES = 10;
    private static final int SHORTEST_FORMER = 8;

    /** {@code whole} says that it is a rollout with phases or masters, and not that rollout's first batch. */
    record Launched(String jid, String launch, boolean whole) {}

    /** A rollback's request lacks the secrets of the steps that it undoes, and may well print them. So its first batch's count too, and those of all phases. */
    SecretValues of(String batch) {
        var values = new ArrayList<Object>();
        launches("SELECT :jid UNION SELECT rollout FROM batch WHERE jid = :jid", batch)
                .forEach(one -> values.addAll(valuesOf(one)));
        if (!values.isEmpty()) {
            values.addAll(formerValues(batch));
        }
        return new SecretValues(values);
    }

    /** A diff shows the secret that a launch replaces. A short one is left out, or one careless launch would garble the next ones' returns. */
    private List<Object> formerValues(String batch) {
        return launches("""
                SELECT earlier.id FROM batch JOIN rollout own ON own.id = batch.rollout JOIN rollout earlier ON earlier.template = own.template
                WHERE batch.jid = :jid AND earlier.id < own.id ORDER BY earlier.id DESC LIMIT %d
                """.formatted(FORMER_LAUNCHES), batch).stream()
                .flatMap(one -> StoredReturns.unlessUnreadable(() -> valuesOf(one)).orElse(List.of()).stream())
                .filter(value -> value instanceof String text && text.length() >= SHORTEST_FORMER)
                .toList();
    }

    private List<Launched> launches(String jids, String batch) {
        return sql.run(jdbc -> jdbc.sql("""
                        SELECT jid, launch, false AS whole FROM batch WHERE jid IN (%1$s) AND launch IS NOT NULL
                        UNION ALL
                        SELECT id, launch, true FROM phased_rollout WHERE id IN (%1$s) AND launch IS NOT NULL
                        """.formatted(jids))
                .param("jid", batch)
                .query(Launched.class)
                .list());
    }

    private List<Object> valuesOf(Launched batch) {
        SecretPlaces places = Launch.secretsOf(StoredJson.read(batch.launch(), Launch.class));
        return places.paths().isEmpty()
                ? List.of()
                : places.valuesIn(StoredJson.readObject(new String(requestOf(batch), UTF_8)));
    }

    private byte[] requestOf(Launched batch) {
        String query = batch.whole()
                ? "SELECT request FROM phased_rollout WHERE id = ?"
                : "SELECT request FROM batch WHERE jid = ?";
        return cipher.open(
                batch.jid(),
                sql.run(jdbc -> jdbc.sql(query)
                        .param(batch.jid())
                        .query((row, number) -> row.getBytes(1))
                        .single()));
    }
}
