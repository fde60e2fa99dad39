package dev.saltbatch.rollout;

import static java.util.Objects.requireNonNullElse;

import dev.saltbatch.batch.model.BatchKind;
import dev.saltbatch.batch.model.Counts;
import dev.saltbatch.batch.model.Jid;
import dev.saltbatch.batch.model.MinionId;
import dev.saltbatch.batch.model.MinionState;
import dev.saltbatch.batch.model.Reason;
import dev.saltbatch.batch.model.Text;
import dev.saltbatch.batch.spec.Place;
import dev.saltbatch.batch.state.MinionRecord;
import dev.saltbatch.query.BatchView;
import dev.saltbatch.rollout.standing.MinionStanding;
import dev.saltbatch.rollout.standing.Outcome;
import dev.saltbatch.rollout.standing.Run;
import dev.saltbatch.rollout.standing.Standing;
import dev.saltbatch.store.format.StoredJson;
import dev.saltbatch.store.sql.Rows;
import dev.saltbatch.store.sql.Sql;
import java.sql.ResultSet;
import java.sql.SQLException;
import java.time.Duration;
import java.util.ArrayList;
import java.util.EnumMap;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.function.BiConsumer;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;
import org.springframework.jdbc.core.simple.JdbcClient;
import org.springframework.stereotype.Component;

/** Reads the minion rows of a rollout's batches, from which the standings follow. Every method blocks. */
@Component
class RunStore {
    private static final String RUNS = """
            SELECT minion.id, minion.batch, part.kind, state, untouched, reason_code, reason, step, group_name, expected_millis,
                   started_at, finished_at, CASE WHEN troubled THEN course END AS course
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

    /** Counts the first batch's minions, and then moves those that a later batch has too. Minions with the same outcomes move together. */
    Map<Standing, Integer> count(List<BatchView> batches) {
        var counts = new EnumMap<Standing, Integer>(Standing.class);
        BiConsumer<List<Outcome>, Integer> add = (runs, minions) ->
                Standing.after(runs).ifPresent(standing -> counts.merge(standing, minions, Integer::sum));
        outcomesOf(batches.get(0)).forEach((outcome, minions) -> add.accept(List.of(outcome), minions));
        if (batches.size() > 1) {
            laterOutcomes(batches).forEach(alike -> {
                add.accept(alike.runs(), alike.minions());
                add.accept(alike.runs().subList(0, 1), alike.inFirst() ? -alike.minions() : 0);
            });
        }
        counts.replaceAll((standing, minions) -> Math.max(0, minions)); // a late return may come between the two reads
        return counts;
    }

    /** Only a condition leaves a minion unchanged, and only a skipped one can be outside a subset. Without those, the batch's own counts say all. */
    private Map<Outcome, Integer> outcomesOf(BatchView batch) {
        Counts counts = batch.status().counts();
        if (counts.skipped() == 0
                && batch.steps().stream()
                        .map(step -> step.place().kind())
                        .noneMatch(kind -> kind == Place.Kind.ONLYIF || kind == Place.Kind.UNLESS)) {
            return Stream.of(MinionState.values())
                    .collect(Collectors.toMap(state -> new Outcome(batch.kind(), state, false, false), counts::of));
        }
        String statement = """
                SELECT %s, minions FROM (
                    SELECT :kind::text AS kind, state, untouched, reason_code, count(*) AS minions
                    FROM minion WHERE batch = :batch GROUP BY state, untouched, reason_code) AS alike
                """;
        var outcomes = new HashMap<Outcome, Integer>();
        return sql.run(jdbc -> {
            jdbc.sql(statement.formatted(OUTCOME))
                    .params(Map.of(
                            "kind",
                            Text.word(batch.kind()),
                            "batch",
                            batch.jid().value()))
                    .query(row -> {
                        outcomes.merge(outcome(row.getString(1)), row.getInt(2), Integer::sum);
                    });
            return outcomes;
        });
    }

    /** So many minions have had those runs. {@code inFirst} says whether the first of them was in the first batch. */
    private record Alike(List<Outcome> runs, boolean inFirst, int minions) {}

    private List<Alike> laterOutcomes(List<BatchView> batches) {
        String statement = """
                SELECT outcomes, in_first, count(*) FROM (
                    SELECT string_agg(%s, ',' ORDER BY part.number) AS outcomes, min(part.number) = 1 AS in_first
                    FROM unnest(:batches, :kinds) WITH ORDINALITY AS part (jid, kind, number) JOIN minion ON minion.batch = part.jid
                    WHERE minion.id = ANY (ARRAY(SELECT id FROM minion WHERE batch = ANY ((:batches::text[])[2:])))
                    GROUP BY minion.id) AS each
                GROUP BY outcomes, in_first
                """;
        return sql.run(jdbc -> on(jdbc, batches, statement.formatted(OUTCOME))
                .query((row, number) -> new Alike(
                        Stream.of(row.getString(1).split(",", -1))
                                .map(RunStore::outcome)
                                .toList(),
                        row.getBoolean(2),
                        row.getInt(3)))
                .list());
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
        var wanted = WantedRows.of(batches, standings);
        var page = new ArrayList<MinionStanding>();
        String from = requireNonNullElse(after, "");
        for (int piece = limit; page.size() < limit; piece = Math.min(4 * piece, 10_000)) {
            Map<MinionId, List<Run>> runs = runsOfNext(batches, wanted, from, piece).stream()
                    .collect(Collectors.groupingBy(Run::minion, LinkedHashMap::new, Collectors.toList()));
            runs.values().stream()
                    .flatMap(own -> MinionStanding.allOf(own).stream())
                    .filter(minion -> standings.contains(minion.standing()))
                    .forEach(page::add);
            if (runs.size() < piece) {
                break;
            }
            from = List.copyOf(runs.keySet()).get(piece - 1).value();
        }
        return page.subList(0, Math.min(limit, page.size()));
    }

    private List<Run> runsOfNext(List<BatchView> batches, WantedRows wanted, String after, int most) {
        String nextWanted = """
                batch = one.jid AND id > :after AND strpos(CASE WHEN untouched THEN if_untouched ELSE if_touched END, state) > 0
                ORDER BY id LIMIT :most
                """;
        String statement = RUNS + """
                WHERE minion.id = ANY (ARRAY(
                    SELECT DISTINCT next.id
                    FROM unnest(:searched, :touched, :untouched, :few::boolean[]) AS one (jid, if_touched, if_untouched, few), LATERAL (
                        (SELECT id FROM minion WHERE few AND troubled AND %1$s) UNION ALL (SELECT id FROM minion WHERE NOT few AND %1$s)) AS next
                    ORDER BY next.id LIMIT :most))
                ORDER BY minion.id, part.number
                """;
        return sql.run(jdbc -> on(jdbc, batches, statement.formatted(nextWanted))
                .param("few", wanted.column(rows -> Boolean.toString(rows.areTroubled())))
                .param("searched", wanted.column(rows -> rows.batch().value()))
                .param("touched", wanted.column(rows -> WantedRows.words(rows.touched())))
                .param("untouched", wanted.column(rows -> WantedRows.words(rows.untouched())))
                .params(Map.of("after", after, "most", most))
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
        String course = row.getString("course");
        Long expected = row.getObject("expected_millis", Long.class);
        return new Run(
                new MinionId(row.getString("id")),
                new Jid(row.getString("batch")),
                Outcome.of(
                        Text.constant(BatchKind.class, row.getString("kind")),
                        Text.constant(MinionState.class, row.getString("state")),
                        row.getBoolean("untouched"),
                        reason),
                reason,
                row.getObject("step", Integer.class),
                row.getString("group_name"),
                expected == null ? null : Duration.ofMillis(expected),
                Rows.time(row, "started_at"),
                Rows.time(row, "finished_at"),
                course == null
                        ? null
                        : StoredJson.read(course, MinionRecord.Course.class).owedCleanup());
    }
}
