package dev.saltbatch.store;

import static java.util.Objects.requireNonNullElse;

import dev.saltbatch.batch.BatchState;
import dev.saltbatch.batch.HistoryEntry;
import dev.saltbatch.batch.Jid;
import dev.saltbatch.batch.MinionId;
import dev.saltbatch.batch.MinionRecord;
import dev.saltbatch.batch.MinionState;
import dev.saltbatch.batch.Origin;
import dev.saltbatch.batch.Text;
import dev.saltbatch.scheduler.port.AttemptView;
import dev.saltbatch.scheduler.port.BatchReader;
import dev.saltbatch.scheduler.port.BatchView;
import java.util.ArrayList;
import java.util.EnumSet;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.Set;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;
import org.springframework.jdbc.core.RowMapper;
import org.springframework.stereotype.Component;

@Component
class PostgresBatchReader implements BatchReader {
    private static final String BATCHES = "SELECT " + Rows.BATCH_COLUMNS + " FROM batch WHERE NOT expired";

    /** These are few among many, and have an index. */
    private static final Set<MinionState> TROUBLED =
            EnumSet.of(MinionState.FAILED, MinionState.TIMED_OUT, MinionState.DOWN);

    private final Sql sql;

    PostgresBatchReader(Sql sql) {
        this.sql = sql;
    }

    private <T> List<T> read(RowMapper<T> rows, String statement, Object... parameters) {
        return sql.run(
                jdbc -> jdbc.sql(statement).params(parameters).query(rows).list());
    }

    @Override
    public Optional<BatchView> find(Jid batch) {
        return read(Rows::batch, BATCHES + " AND jid = ?", batch.value()).stream()
                .findFirst();
    }

    /** Only the conditions that are asked for are in the statement, so that each set of them gets a plan of its own. */
    @Override
    public List<BatchView> list(Filter filter, @Nullable Jid olderThan, int limit) {
        var conditions = new LinkedHashMap<String, @Nullable Object>();
        conditions.put("origin <> ?", Text.word(Origin.PREVIEW));
        conditions.put("jid < ?", Objects.toString(olderThan, null));
        conditions.put("master = ?", filter.master());
        conditions.put("? = ANY (string_to_array(fun, ','))", filter.fun());
        conditions.put("jid IN (SELECT batch FROM minion WHERE id = ?)", filter.minion());
        if (!filter.states().isEmpty()) {
            boolean unfinished = filter.states().stream().noneMatch(BatchState::isFinished); // these have an index
            conditions.put(
                    unfinished ? "finished_at IS NULL AND state = ANY (?)" : "state = ANY (?)", words(filter.states()));
        }
        conditions.values().removeIf(Objects::isNull);
        return read(
                Rows::batch,
                BATCHES + " AND " + String.join(" AND ", conditions.keySet()) + " ORDER BY jid DESC LIMIT ?",
                Stream.concat(conditions.values().stream(), Stream.of(limit)).toArray());
    }

    @Override
    public List<MinionRecord> minions(Jid batch, Set<MinionState> states, @Nullable String after, int limit) {
        String rows = !states.isEmpty() && TROUBLED.containsAll(states) ? "troubled" : "true";
        return read(
                Rows::minion,
                "SELECT * FROM minion WHERE " + rows
                        + " AND batch = ? AND id > ? AND state = ANY (?) ORDER BY id LIMIT ?",
                batch.value(),
                requireNonNullElse(after, ""),
                words(states.isEmpty() ? EnumSet.allOf(MinionState.class) : states),
                limit);
    }

    @Override
    public Optional<MinionRecord> minion(Jid batch, MinionId minion) {
        return read(Rows::minion, "SELECT * FROM minion WHERE batch = ? AND id = ?", batch.value(), minion.value())
                .stream()
                .findFirst();
    }

    @Override
    public List<AttemptView> attempts(Jid batch, MinionId first, MinionId last) {
        return read(
                Rows::attempt,
                "SELECT * FROM attempt WHERE batch = ? AND minion BETWEEN ? AND ? ORDER BY minion, step, attempt",
                batch.value(),
                first.value(),
                last.value());
    }

    @Override
    public List<HistoryEntry> history(BatchView batch) {
        String text = batch.retryOf() == null ? "Submitted." : "Submitted as a retry of batch " + batch.retryOf() + ".";
        var history = new ArrayList<HistoryEntry>();
        history.add(new HistoryEntry(0, batch.createdAt(), batch.createdBy(), HistoryEntry.Kind.SUBMITTED, text));
        history.addAll(read(
                Rows::history,
                "SELECT * FROM history WHERE batch = ? ORDER BY number",
                batch.jid().value()));
        return history;
    }

    @Override
    public Map<MinionId, String> errors(Jid batch) {
        return read(
                        (row, number) -> Map.entry(new MinionId(row.getString("minion")), row.getString("error")),
                        "SELECT minion, error FROM attempt WHERE batch = ? AND error IS NOT NULL ORDER BY step, attempt",
                        batch.value())
                .stream()
                .collect(Collectors.toMap(Map.Entry::getKey, Map.Entry::getValue, (earlier, later) -> later));
    }

    @Override
    public MasterHealth health(String master) {
        return read(
                        (row, number) -> new MasterHealth(master, row.getString("problem")),
                        "SELECT problem FROM lease WHERE master = ? AND owner IS NOT NULL AND expires_at > now()",
                        master)
                .stream()
                .findFirst()
                .orElse(new MasterHealth(master, "No replica is running its batches."));
    }

    private static String[] words(Set<? extends Enum<?>> states) {
        return states.stream().map(Text::word).toArray(String[]::new);
    }
}
