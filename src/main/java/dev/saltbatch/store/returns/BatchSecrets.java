package dev.saltbatch.store.returns;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.saltbatch.request.Launch;
import dev.saltbatch.salt.format.SecretPlaces;
import dev.saltbatch.salt.format.SecretValues;
import dev.saltbatch.store.format.StoredJson;
import dev.saltbatch.store.sql.Sql;
import java.util.ArrayList;
import java.util.List;
import java.util.function.Function;

/** Finds the values that must be taken out of a batch's returns. {@code requests} gives a batch's request, decrypted. Every method blocks. */
record BatchSecrets(Sql sql, Function<String, byte[]> requests) {
    private static final int FORMER_LAUNCHES = 10;
    private static final int SHORTEST_FORMER = 8;

    record Launched(String jid, String launch) {}

    /** A rollback's request lacks the secrets of the steps that it undoes, and may well print them. So its first batch's count too. */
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
        return sql.run(
                jdbc -> jdbc.sql("SELECT jid, launch FROM batch WHERE jid IN (" + jids + ") AND launch IS NOT NULL")
                        .param("jid", batch)
                        .query(Launched.class)
                        .list());
    }

    private List<Object> valuesOf(Launched batch) {
        SecretPlaces places = Launch.secretsOf(StoredJson.read(batch.launch(), Launch.class));
        return places.paths().isEmpty()
                ? List.of()
                : places.valuesIn(StoredJson.readObject(new String(requests.apply(batch.jid()), UTF_8)));
    }
}
