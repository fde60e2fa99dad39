package dev.saltbatch.scheduler;

import dev.saltbatch.batch.StoredRows;
import dev.saltbatch.batch.model.BatchKind;
import dev.saltbatch.batch.model.Jid;
import dev.saltbatch.batch.model.MinionId;
import dev.saltbatch.batch.model.MinionState;
import dev.saltbatch.batch.model.Reason;
import dev.saltbatch.batch.state.MinionRecord;
import dev.saltbatch.fleet.SimulatedMaster;
import dev.saltbatch.request.BatchRequest;
import dev.saltbatch.rollout.rules.RolloutState;
import dev.saltbatch.rollout.rules.RolloutStatus;
import dev.saltbatch.rollout.standing.Run;
import java.time.Instant;
import java.util.ArrayList;
import java.util.HashSet;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Set;
import java.util.TreeMap;

/** One rollout's rows, kept as a store keeps them, with a record of all that happened to it for the message of a breach. */
final class RolloutRows {
    /** {@code asked} is none for the first batch, and for one that the rollout has started by itself. */
    record Batch(StoredRows rows, BatchKind kind, BatchRequest request, Instant createdAt, Ask asked) {
        Jid jid() {
            return rows.jid;
        }

        boolean hasEnded() {
            return rows.status.state().isFinished();
        }

        /** None unless it was stopped. */
        Reason.Code stop() {
            Reason stop = rows.status.checkpoint().controls().stop();
            return stop == null ? null : stop.code();
        }

        boolean ranAnybody() {
            return rows.minions.values().stream()
                    .anyMatch(row -> List.of(MinionState.SUCCEEDED, MinionState.FAILED, MinionState.TIMED_OUT)
                            .contains(row.state()));
        }

        boolean onlyCleansUp() {
            return asked instanceof Ask.Retry retry && retry.onlyCleansUp();
        }

        boolean followsByItself() {
            return asked == null && kind != BatchKind.FIRST;
        }

        /** None if the batch does not have that machine. */
        MinionRecord rowOf(String machine) {
            return rows.minions.get(new MinionId(machine));
        }
    }

    final Release release;
    final Site site;
    final List<Batch> batches = new ArrayList<>();
    final Set<Jid> rollbacksDue = new HashSet<>();
    final Set<MinionId> cameBack = new LinkedHashSet<>();
    RolloutStatus status = RolloutStatus.BEGUN;
    int version;
    boolean hasNews;
    Jid replacedBy;

    /** The referees go by this, since a sabotage keeps {@link #replacedBy} from being stored. */
    boolean hasNewerLaunch;

    private final VirtualTime time;
    private final List<String> story = new ArrayList<>();

    RolloutRows(Release release, Site site, VirtualTime time) {
        this.release = release;
        this.site = site;
        this.time = time;
    }

    Jid id() {
        return release.id();
    }

    Batch first() {
        return batches.get(0);
    }

    Batch latest() {
        return batches.get(batches.size() - 1);
    }

    Batch batch(Jid jid) {
        return batches.stream()
                .filter(batch -> batch.jid().equals(jid))
                .findFirst()
                .orElseThrow();
    }

    /** The batch that has sent the job. */
    Batch senderOf(SimulatedMaster.Job job) {
        var jid = new Jid(job.jid());
        return batches.stream()
                .filter(batch -> batch.rows.minions.values().stream()
                                .anyMatch(row -> row.work() != null
                                        && jid.equals(row.work().jid()))
                        || batch.rows.attempts.values().stream()
                                .anyMatch(attempt -> attempt.jid().equals(jid)))
                .findFirst()
                .orElse(latest());
    }

    /** In the order of their batches. */
    List<Run> runs() {
        return batches.stream()
                .flatMap(batch -> batch.rows.runs(batch.kind).stream())
                .toList();
    }

    RolloutState shownState() {
        return status.state().shownWith(latest().rows.status.state());
    }

    boolean hasEnded() {
        return status.finishedAt() != null;
    }

    Machine.Trace traceOn(String machine) {
        return site.machines.get(machine).traceOf(release);
    }

    void note(String event) {
        story.add(time.millis() % 86_400_000 + " ms: " + event);
    }

    void promise(int number, boolean kept, String breach) {
        if (!kept) {
            throw new AssertionError("Promise " + number + " is broken: " + breach + ". " + this);
        }
    }

    @Override
    public String toString() {
        return "Rollout " + new TreeMap<>(release.request()) + "\n" + String.join("\n", story) + "\n" + status;
    }
}
