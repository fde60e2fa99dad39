package dev.saltbatch.metrics;

import dev.saltbatch.batch.model.BatchState;
import dev.saltbatch.batch.model.Text;
import dev.saltbatch.rollout.rules.RolloutState;
import java.util.EnumMap;
import java.util.Map;
import org.springframework.jdbc.core.simple.JdbcClient;

/**
 * What the database says of all rollouts.
 *
 * @param unfinished by the state that users see
 * @param rollbacksFailed those that ended so within a day, and have not been mended
 */
record RolloutFigures(
        Map<RolloutState, Integer> unfinished, long awaited, long rollbacksFailed, double undecidedSeconds) {
    private static final String BY_STATE = """
            SELECT state, (SELECT state FROM batch WHERE batch.rollout = rollout.id ORDER BY finished_at IS NULL DESC, state = 'paused' DESC, number DESC LIMIT 1), count(*)
            FROM rollout WHERE finished_at IS NULL GROUP BY 1, 2
            """;

    private static final String TOTALS = """
            SELECT (SELECT sum(cardinality(awaited) + cardinality(back)) FROM rollout WHERE finished_at IS NULL),
                   (SELECT count(*) FROM rollout WHERE state = 'rollback_failed' AND finished_at > now() - interval '1 day'),
                   (SELECT extract(epoch FROM now() - min(news.created_at)) FROM rollout_news news JOIN rollout ON rollout.id = news.rollout)
            """;

    static RolloutFigures read(JdbcClient jdbc) {
        var unfinished = new EnumMap<RolloutState, Integer>(RolloutState.class);
        jdbc.sql(BY_STATE).query(row -> {
            RolloutState stored = Text.constant(RolloutState.class, row.getString(1));
            unfinished.merge(
                    stored.shownWith(Text.constant(BatchState.class, row.getString(2))), row.getInt(3), Integer::sum);
        });
        return jdbc.sql(TOTALS)
                .query((row, number) ->
                        new RolloutFigures(unfinished, row.getLong(1), row.getLong(2), row.getDouble(3)))
                .single();
    }
}
