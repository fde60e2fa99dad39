package dev.saltbatch.rollout;

import static java.util.Objects.requireNonNullElse;

import dev.saltbatch.batch.model.BatchKind;
import dev.saltbatch.batch.model.Jid;
import dev.saltbatch.batch.model.MinionId;
import dev.saltbatch.batch.model.MinionState;
import dev.saltbatch.batch.model.Reason;
import dev.saltbatch.batch.model.Text;
import dev.saltbatch.query.BatchView;
import dev.saltbatch.rollout.rules.MinionStanding;
import dev.saltbatch.rollout.rules.Outcome;
import dev.saltbatch.rollout.rules.Run;
import dev.saltbatch.rollout.rules.Standing;
import dev.saltbatch.store.sql.Rows;
import dev.saltbatch.store.sql.Sql;
import java.sql.ResultSet;
import java.sql.SQLException;
import java.time.Duration;
import java.util.ArrayList;
import java.util.EnumMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;
import org.springframework.jdbc.core.simple.JdbcClient;
import org.springframework.stereotype.Component;

/** Reads the minion rows of a rollout's batches, from which the standings follow. Every method blocks. */
@Component
class RunStore {
    private static final String RUNS = """
            SELECT minion.id, minion.batch, part.kind, state, untouched, reason_code, reason, step, group_name, expected_millis,
                   started_at, finished_at
            FROM unnest(:batches, :kinds) WITH ORDINALITY AS part (jid, kind, number) JOIN minion ON minion.batch = part.jid
            """;

    private static final String OUTCOME =
            "concat_ws(' ', kind, state, untouched, reason_code IS NOT DISTINCT FROM 'subset')";

    private final Sql sql;

    RunStore(Sql sql) {
        this.sql = sql;
    }

    List<Run> all(List<BatchView> batches) {
        return sql.run(jdbc -> on(jdbc, batches, RUNS + "ORDER BY part.number")
                .query(RunStore::run)
                .list());
    }

    /** Minions with the same outcomes are counted together, so the rules see each such list only once. */
    Map<Standing, Integer> count(List<BatchView> batches) {
        String statement = batches.size() == 1 ? """
                SELECT %s, minions FROM (
                    SELECT (:kinds::text[])[1] AS kind, state, untouched, reason_code, count(*) AS minions
                    FROM minion WHERE batch = (:batches::text[])[1] GROUP BY state, untouched, reason_code) AS alike
                """ : """
                SELECT outcomes, count(*) FROM (
                    SELECT string_agg(%s, ',' ORDER BY part.number) AS outcomes
                    FROM unnest(:batches, :kinds) WITH ORDINALITY AS part (jid, kind, number) JOIN minion ON minion.batch = part.jid
                    GROUP BY minion.id) AS each
                GROUP BY outcomes
                """;
        var counts = new EnumMap<Standing, Integer>(Standing.class);
        return sql.run(jdbc -> {
            on(jdbc, batches, statement.formatted(OUTCOME)).query(row -> {
                int minions = row.getInt(2);
                Standing.after(Stream.of(row.getString(1).split(",", -1))
                                .map(RunStore::outcome)
                                .toList())
                        .ifPresent(standing -> counts.merge(standing, minions, Integer::sum));
            });
            return counts;
        });
    }

    private static Outcome outcome(String words) {
        String[] word = words.split(" ", -1);
        return new Outcome(
                Text.constant(BatchKind.class, word[0]),
                Text.constant(MinionState.class, word[1]),
                word[2].equals("t"),
                word[3].equals("t"));
    }

    /** In the order of their names' bytes. It reads only minions with a row that speaks for one of the standings, in ever larger pieces. */
    List<MinionStanding> page(List<BatchView> batches, Set<Standing> standings, @Nullable String after, int limit) {
        String[] states = standings.stream()
                .flatMap(one -> one.evidence().stream())
                .map(Text::word)
                .distinct()
                .toArray(String[]::new);
        var page = new ArrayList<MinionStanding>();
        String from = requireNonNullElse(after, "");
        for (int piece = limit; page.size() < limit; piece = Math.min(4 * piece, 10_000)) {
            List<Run> runs = runsOfNext(batches, states, from, piece);
            MinionStanding.allOf(runs).stream()
                    .filter(minion -> standings.contains(minion.standing()))
                    .forEach(page::add);
            List<String> names =
                    runs.stream().map(run -> run.minion().value()).distinct().toList();
            if (names.size() < piece) {
                break;
            }
            from = names.get(names.size() - 1);
        }
        return page.subList(0, Math.min(limit, page.size()));
    }

    private List<Run> runsOfNext(List<BatchView> batches, String[] states, String after, int most) {
        return sql.run(jdbc -> on(jdbc, batches, RUNS + """
                WHERE minion.id = ANY (ARRAY(
                    SELECT DISTINCT next.id FROM unnest(:batches) AS one (jid), LATERAL (
                        SELECT id FROM minion WHERE batch = one.jid AND id > :after AND state = ANY (:states) ORDER BY id LIMIT :most) AS next
                    ORDER BY next.id LIMIT :most))
                ORDER BY minion.id, part.number
                """)
                .params(Map.of("states", states, "after", after, "most", most))
                .query(RunStore::run)
                .list());
    }

    private static JdbcClient.StatementSpec on(JdbcClient jdbc, List<BatchView> batches, String statement) {
        return jdbc.sql(statement)
                .param(
                        "batches",
                        batches.stream().map(batch -> batch.jid().value()).toArray(String[]::new))
                .param(
                        "kinds",
                        batches.stream().map(batch -> Text.word(batch.kind())).toArray(String[]::new));
    }

    private static Run run(ResultSet row, int number) throws SQLException {
        Reason reason = Rows.reason(row, "reason_code", "reason");
        Long expected = row.getObject("expected_millis", Long.class);
        return new Run(
                new MinionId(row.getString("id")),
                new Jid(row.getString("batch")),
                new Outcome(
                        Text.constant(BatchKind.class, row.getString("kind")),
                        Text.constant(MinionState.class, row.getString("state")),
                        row.getBoolean("untouched"),
                        reason != null && reason.code() == Reason.Code.SUBSET),
                reason,
                row.getObject("step", Integer.class),
                row.getString("group_name"),
                expected == null ? null : Duration.ofMillis(expected),
                Rows.time(row, "started_at"),
                Rows.time(row, "finished_at"));
    }
}
