package dev.saltbatch.bench;

import static org.assertj.core.api.Assertions.assertThat;

import dev.saltbatch.lab.Api;
import dev.saltbatch.lab.Json;
import dev.saltbatch.lab.Lab;
import dev.saltbatch.lab.LabOptions;
import dev.saltbatch.lab.ServiceProcess;
import dev.saltbatch.lab.TestDatabase;
import dev.saltbatch.salt.format.ReturnDigest;
import dev.saltbatch.store.format.StoredJson;
import java.util.List;
import java.util.Map;
import java.util.function.ToDoubleFunction;
import org.springframework.jdbc.core.simple.JdbcClient;

/** The room that real highstate returns take, beside that of the same returns as text, which PostgreSQL compresses by itself. */
record Space(Report report) {
    private static final String HIGHSTATE =
            "batch: 2, batch_delay: 0, batch_presence_ping_timeout: 60, fun: 'state.apply', arg: ['typical'], ";

    void measure() {
        TestDatabase database = TestDatabase.create();
        try (Lab lab = LabOptions.minions(12).start();
                var service = new ServiceProcess(Json.merged(lab.settings(), database.settings())).start()) {
            Api api = service.api();
            String all = "tgt: 'not gone*', tgt_type: 'compound', ";
            report(
                    database,
                    api,
                    "A first run, in which every state changes",
                    api.submit(HIGHSTATE + all + "kwarg: {pillar: {release: 1}}"));
            report(
                    database,
                    api,
                    "A typical run, in which six states change",
                    api.submit(HIGHSTATE + all + "kwarg: {pillar: {release: 2}}"));
            report(
                    database,
                    api,
                    "The same on one minion alone",
                    api.submit(HIGHSTATE + "tgt: 'web-00', kwarg: {pillar: {release: 3}}"));
        }
    }

    /** Both sides count the outline, and the encrypted side also the batch's sample and key. */
    private void report(TestDatabase database, Api api, String title, String jid) {
        assertThat(Api.outcome(api.finished(jid))).isEqualTo("succeeded");
        JdbcClient jdbc = database.jdbc();
        jdbc.sql("DROP TABLE IF EXISTS as_text; CREATE TABLE as_text (returned text, outline text)")
                .update();
        List<String> minions = List.copyOf(api.states(jid).keySet());
        for (String minion : minions) {
            Map<String, Object> value = Json.toMap(api.minion(jid, minion).get("return"));
            jdbc.sql("INSERT INTO as_text VALUES (?, ?)")
                    .params(
                            StoredJson.write(value),
                            StoredJson.write(
                                    ReturnDigest.of(minion, value, 0, false).outline()))
                    .update();
        }
        ToDoubleFunction<String> each = query -> jdbc.sql(query.replace(":jid", "'" + jid + "'"))
                        .query(Double.class)
                        .single()
                / minions.size();
        double text = each.applyAsDouble("SELECT sum(pg_column_size(returned) + pg_column_size(outline)) FROM as_text");
        double sealed = each.applyAsDouble("""
                SELECT sum(pg_column_size(sealed_return) + pg_column_size(sealed_outline))
                       + (SELECT sum(pg_column_size(sealed)) FROM return_sample WHERE batch = :jid)
                       + (SELECT pg_column_size(return_key) FROM batch WHERE jid = :jid)
                FROM attempt WHERE batch = :jid
                """);
        report.line(
                "- %s: %.0f bytes of JSON, %.0f as a text column, and %.0f as stored, which is %.2f of the column.",
                title, each.applyAsDouble("SELECT sum(length(returned)) FROM as_text"), text, sealed, sealed / text);
    }
}
