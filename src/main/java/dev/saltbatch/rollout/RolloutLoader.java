package dev.saltbatch.rollout;

import dev.saltbatch.batch.model.Jid;
import dev.saltbatch.batch.model.MinionId;
import dev.saltbatch.batch.model.Text;
import dev.saltbatch.batch.spec.BatchSpec;
import dev.saltbatch.query.BatchQueries;
import dev.saltbatch.query.BatchView;
import dev.saltbatch.query.StoredBatches;
import dev.saltbatch.request.BatchRequest;
import dev.saltbatch.request.Fields;
import dev.saltbatch.rollout.rules.Drained;
import dev.saltbatch.rollout.rules.RolloutBatch;
import dev.saltbatch.rollout.rules.RolloutState;
import dev.saltbatch.rollout.rules.RolloutStatus;
import dev.saltbatch.rollout.rules.StoredRollout;
import dev.saltbatch.rollout.standing.MinionStanding;
import dev.saltbatch.rollout.standing.Run;
import dev.saltbatch.rollout.standing.Standing;
import dev.saltbatch.salt.JidSource;
import dev.saltbatch.setup.SetupException;
import dev.saltbatch.store.sql.Rows;
import dev.saltbatch.submission.BatchSubmissions;
import dev.saltbatch.summary.Summaries;
import java.sql.ResultSet;
import java.sql.SQLException;
import java.time.Duration;
import java.util.ArrayList;
import java.util.Collection;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.function.Function;
import java.util.function.Supplier;
import org.springframework.jdbc.core.simple.JdbcClient;
import org.springframework.stereotype.Component;
import org.springframework.util.function.SingletonSupplier;
import tools.jackson.core.JacksonException;

/** Reads a rollout for its rules. Every method blocks. */
@Component
class RolloutLoader {
    private static final int PIECE = 10_000;

    private final BatchQueries queries;
    private final StoredBatches requests;
    private final RunStore runs;
    private final Summaries summaries;
    private final BatchSubmissions submissions;
    private final JidSource jids;

    RolloutLoader(
            BatchQueries queries,
            StoredBatches requests,
            RunStore runs,
            Summaries summaries,
            BatchSubmissions submissions,
            JidSource jids) {
        this.queries = queries;
        this.requests = requests;
        this.runs = runs;
        this.summaries = summaries;
        this.submissions = submissions;
        this.jids = jids;
    }

    /** With its batches as callers see them. */
    record Loaded(StoredRollout stored, List<BatchView> batches) {}

    Loaded load(JdbcClient jdbc, Jid id) {
        List<BatchView> batches = queries.ofRollouts(List.of(id));
        return jdbc.sql("""
                SELECT *, ARRAY(SELECT jid FROM batch WHERE batch.rollout = rollout.id AND rollback_due) AS rollbacks_due,
                       (SELECT min(later.id) FROM rollout AS later
                        WHERE later.template = rollout.template AND rollout.master = ANY (coalesce(later.masters, ARRAY[later.master])) AND later.id > rollout.id
                          AND NOT later.dry_run) AS replaced_by
                FROM rollout WHERE id = ?
                """)
                .param(id.value())
                .query((row, number) -> new Loaded(stored(row, batches), batches))
                .optional()
                .orElseThrow(() -> RolloutQueries.noSuchRollout(id.value()));
    }

    static RolloutStatus status(ResultSet row) throws SQLException {
        var waiting = new RolloutStatus.Waiting(
                Rows.time(row, "waits_until"),
                Rows.minions(row, "awaited"),
                Rows.minions(row, "back"),
                row.getString("pause"),
                Rows.reason(row, "stop_code", "stop"));
        return new RolloutStatus(
                Text.constant(RolloutState.class, row.getString("state")),
                Rows.reason(row, "reason_code", "reason"),
                StoredCounts.read(row.getString("counts")),
                waiting,
                row.getInt("decided"),
                row.getInt("notes"),
                Rows.time(row, "due_at"),
                Rows.time(row, "finished_at"),
                new Drained(Rows.minions(row, "drained").stream().sorted().toList(), row.getBoolean("cleanup_owed")));
    }

    static RolloutBatch forRules(BatchView batch, boolean rollbackDue) {
        return new RolloutBatch(
                batch.jid(),
                batch.kind(),
                batch.status(),
                batch.steps(),
                batch.calendar(),
                rollbackDue,
                batch.createdAt());
    }

    StoredRollout.Source sourceOf(List<BatchView> batches) {
        return new Source(batches);
    }

    private StoredRollout stored(ResultSet row, List<BatchView> batches) throws SQLException {
        List<String> due = List.of((String[]) row.getArray("rollbacks_due").getArray());
        Long wait = row.getObject("wait_millis", Long.class);
        String replacedBy = row.getString("replaced_by");
        return new StoredRollout(
                status(row),
                batches.stream()
                        .map(batch -> forRules(batch, due.contains(batch.jid().value())))
                        .toList(),
                wait == null ? null : Duration.ofMillis(wait),
                replacedBy == null ? null : new Jid(replacedBy),
                new Source(batches));
    }

    /** The rules end a rollout whose request is lost. On any other error they would be asked again for ever. */
    static <T> T unlessDamaged(Jid batch, Function<Jid, T> read) {
        try {
            return read.apply(batch);
        } catch (IllegalStateException | IllegalArgumentException | JacksonException damaged) {
            throw new SetupException("The stored request of batch " + batch + " is damaged.");
        }
    }

    private final class Source implements StoredRollout.Source {
        private final List<BatchView> batches;
        private final Map<Jid, BatchSpec> specs = new HashMap<>();

        private final Supplier<List<Run>> all;

        Source(List<BatchView> batches) {
            this.batches = batches;
            all = SingletonSupplier.of(() -> runs.all(batches));
        }

        @Override
        public List<Run> runs() {
            return all.get();
        }

        @Override
        public Map<Standing, Integer> counts() {
            return runs.count(batches);
        }

        @Override
        public List<MinionStanding> behind() {
            var behind = new ArrayList<MinionStanding>();
            List<MinionStanding> piece;
            do {
                piece = runs.page(
                        batches,
                        Standing.BEHIND,
                        behind.isEmpty()
                                ? null
                                : behind.get(behind.size() - 1).id().value(),
                        PIECE);
                behind.addAll(piece);
            } while (piece.size() == PIECE);
            return behind;
        }

        @Override
        public BatchSpec spec(Jid batch) {
            return specs.computeIfAbsent(batch, jid -> unlessDamaged(jid, requests::spec));
        }

        @Override
        public Fields request(Jid batch) {
            return new Fields(unlessDamaged(batch, requests::request));
        }

        @Override
        public boolean wasSentAs(Jid batch, BatchRequest request) {
            return requests.wasSentAs(batch, request);
        }

        @Override
        public Collection<MinionId> like(Jid batch, String minion) {
            return summaries.like(batch, minion);
        }

        @Override
        public BatchSpec check(BatchRequest request) {
            return submissions.checkWithCalendar(request);
        }

        @Override
        public Jid freshJid() {
            return jids.get();
        }
    }
}
