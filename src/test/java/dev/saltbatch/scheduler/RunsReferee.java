package dev.saltbatch.scheduler;

import dev.saltbatch.batch.StoredRows;
import dev.saltbatch.batch.model.BatchKind;
import dev.saltbatch.batch.model.Jid;
import dev.saltbatch.batch.model.MinionState;
import dev.saltbatch.batch.spec.Place;
import dev.saltbatch.batch.state.Changes;
import dev.saltbatch.batch.state.HistoryEntry;
import dev.saltbatch.batch.state.MinionRecord;
import dev.saltbatch.fleet.SimulatedMaster;
import dev.saltbatch.rollout.standing.Run;
import java.time.Instant;
import java.util.Comparator;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Set;
import java.util.function.Predicate;
import java.util.stream.Stream;

/** Holds each job that a machine gets from one rollout against what people have asked for. */
final class RunsReferee {
    static final List<String> USUALLY_UNDONE = List.of("succeeded", "failed");
    private static final List<String> USUALLY_RETRIED = List.of("failed", "down", "skipped", "rolled_back");

    /**
     * How a machine stood when a batch was asked for.
     *
     * @param lastJobFrom the batch that had last run a job for it
     * @param hadBegun whether it had been sent a step since it was last rolled back
     */
    private record Leave(boolean isAskedFor, LastRun last, Jid lastJobFrom, boolean hadBegun) {}

    private final RolloutRows rollout;
    private final Release release;
    private final Map<Jid, Map<String, Leave>> leaves = new HashMap<>();
    private final Map<String, Jid> lastJobFrom = new HashMap<>();
    private final Set<String> begun = new HashSet<>();

    /** The batches in which a deploy has run. */
    private final Set<Jid> deployedIn = new HashSet<>();

    RunsReferee(RolloutRows rollout) {
        this.rollout = rollout;
        this.release = rollout.release;
    }

    /** Notes whom the batch may take. It is not stored yet. */
    void allow(RolloutRows.Batch batch) {
        var its = new HashMap<String, Leave>();
        for (String machine : release.machines()) {
            LastRun last = LastRun.of(rollout, machine);
            its.put(
                    machine,
                    new Leave(isAskedFor(batch, machine, last), last, lastJobFrom.get(machine), hasBegun(machine)));
        }
        leaves.put(batch.jid(), its);
        if (batch.kind() != BatchKind.FIRST) {
            List<?> names = (List<?>) batch.request().sent().get("tgt").json();
            checkNobodyIsLeftOut(
                    batch.followsByItself() && batch.kind() == BatchKind.ROLLBACK
                            ? new Ask.Rollback(null, USUALLY_UNDONE)
                            : batch.asked(),
                    names,
                    batch.followsByItself());
        }
    }

    /** The request was refused, or answered with an earlier batch. */
    void startsNothing(Ask ask) {
        if (rollout.hasEnded()) {
            checkNobodyIsLeftOut(ask, List.of(), false);
        }
    }

    /** Whoever names every state must be able to bring the rollout to one version or the other. */
    private void checkNobodyIsLeftOut(Ask ask, List<?> taken, boolean isDue) {
        for (String machine : release.machines()) {
            LastRun last = LastRun.of(rollout, machine);
            Machine.Trace trace = rollout.traceOn(machine);
            if (taken.contains(machine) || trace.beyondThePromise || release.dryRun()) {
                continue;
            }
            if (ask instanceof Ask.Rollback rollback
                    && release.has("rollback")
                    && (isDue || Ask.Rollback.ALL_STATES.equals(rollback.states()))) {
                rollout.promise(
                        9,
                        !last.isOneOf(rollback.states()) || !(trace.changed || trace.drained),
                        "a rollback leaves out " + machine);
            } else if (new Ask.Retry(null, Ask.Retry.ALL_STATES, null, null).equals(ask) && !release.has("subset")) {
                rollout.promise(9, !last.isOneOf(Ask.Retry.ALL_STATES), "a retry leaves out " + machine);
            }
        }
    }

    private boolean isAskedFor(RolloutRows.Batch batch, String machine, LastRun last) {
        if (batch.onlyCleansUp()) {
            return last.isOneOf(List.of("failed", "timed_out")) && !last.undid();
        }
        if (batch.asked() instanceof Ask.Retry retry) {
            List<String> states = retry.states() != null
                    ? retry.states()
                    : retry.like() != null ? Ask.Retry.ALL_STATES : USUALLY_RETRIED;
            return batch.kind() == BatchKind.RETRY ? last.isOneOf(states) : mayBeUndoneAgain(last, states);
        }
        return switch (batch.kind()) {
            case FIRST -> true;
            case RETRY -> false;
            case CATCH_UP -> isStillOwed(machine);
            case ROLLBACK ->
                last.isOneOf(
                        batch.asked() instanceof Ask.Rollback asked && asked.states() != null
                                ? asked.states()
                                : USUALLY_UNDONE);
        };
    }

    /** In a retry of a rollback, the states are those of the rollback's own minions. */
    private static boolean mayBeUndoneAgain(LastRun last, List<String> states) {
        if (last.is("rolled_back")) {
            return states.contains("succeeded");
        }
        return !last.undid() || !last.is("timed_out") || states.contains("timed_out");
    }

    /** Whether the last batch that was asked for the machine found it down, and no catch-up has come to it since. */
    private boolean isStillOwed(String machine) {
        boolean owed = false;
        for (RolloutRows.Batch batch : rollout.batches) {
            MinionRecord row = batch.rowOf(machine);
            if (row != null && !batch.onlyCleansUp()) {
                owed = row.state() == MinionState.DOWN
                        && batch.kind() != BatchKind.ROLLBACK
                        && leaves.get(batch.jid()).get(machine).isAskedFor();
            }
        }
        return owed;
    }

    /** A step that was sent counts even if it never arrived, since the service cannot know that. */
    private boolean hasBegun(String machine) {
        boolean hasBegun = false;
        for (RolloutRows.Batch batch : rollout.batches) {
            boolean wasSentAStep = batch.rows().attempts.values().stream()
                    .anyMatch(attempt -> attempt.minion().value().equals(machine)
                            && batch.rows().spec.placeOf(attempt.step()).kind() == Place.Kind.JOB);
            hasBegun = batch.kind() == BatchKind.ROLLBACK ? hasBegun && !wasSentAStep : hasBegun || wasSentAStep;
        }
        return hasBegun;
    }

    void jobStarts(
            RolloutRows.Batch batch, Machine machine, Machine.Task task, SimulatedMaster.Job job, boolean onlyTests) {
        rollout.promise(
                9,
                !release.dryRun() || onlyTests || task == Machine.Task.HAS_VERSION,
                "a dry run has run " + task + " on " + machine.id);
        rollout.promise(9, release.dryRun() || !onlyTests, "a real run has only tested " + machine.id);
        rollout.promise(8, release.machines().contains(machine.id), machine.id + " is not in the target");
        rollout.promise(
                8,
                !batch.onlyCleansUp() || task == Machine.Task.UNDRAIN,
                "a clean-up has run " + task + " on " + machine.id);
        MinionRecord row = batch.rowOf(machine.id);
        if (task == Machine.Task.DEPLOY) {
            deployedIn.add(batch.jid());
        }
        if (row.state() != MinionState.RUNNING
                || !new Jid(job.jid()).equals(row.work().jid())) {
            machine.traceOf(release).beyondThePromise = true;
            return;
        }
        Leave leave = leaves.get(batch.jid()).get(machine.id);
        if (!batch.jid().equals(lastJobFrom.get(machine.id))) {
            checkFirstJob(batch, machine, leave);
            lastJobFrom.put(machine.id, batch.jid());
        }
        if (task == Machine.Task.DEPLOY && !onlyTests) {
            checkDeploy(batch, machine, leave);
        }
    }

    private void checkFirstJob(RolloutRows.Batch batch, Machine machine, Leave leave) {
        boolean undoes = batch.kind() == BatchKind.ROLLBACK;
        String runs = machine.id + (undoes ? " is undone" : " runs");
        rollout.promise(
                3,
                Objects.equals(leave.lastJobFrom(), lastJobFrom.get(machine.id)),
                runs + " twice, for two requests that were made at once");
        rollout.promise(
                3,
                leave.isAskedFor(),
                runs + " again unasked after it had ended as " + leave.last().endedAs());
        Machine.Trace trace = machine.traceOf(release);
        rollout.promise(
                9,
                !undoes
                        || trace.changed
                        || trace.beyondThePromise
                        || hasEverFailed(machine.id)
                        || leave.last().undid(),
                runs + " although it was never changed");
        begun.add(machine.id);
        rollout.promise(
                8,
                !release.has("subset")
                        || begun.size() <= (Integer) release.request().get("subset"),
                "more machines run than the subset has");
        rollout.promise(
                8,
                !release.has("approval") || isApproved(batch, machine.id),
                runs + " without a second person's approval");
        String fromStep = fromStepFor(batch, machine.id);
        if (fromStep != null
                && !undoes
                && leave.hadBegun()
                && List.of("CHECK_HEALTH", "UNDRAIN").contains(fromStep)) {
            trace.beyondThePromise = true;
        }
    }

    private boolean hasEverFailed(String machine) {
        return rollout.batches.stream()
                .map(batch -> batch.rowOf(machine))
                .anyMatch(row ->
                        row != null && (row.state() == MinionState.FAILED || row.state() == MinionState.TIMED_OUT));
    }

    /** What follows by itself needs an approver to have seen the machine in the last batch that a person has asked for it. */
    private boolean isApproved(RolloutRows.Batch batch, String machine) {
        Predicate<RolloutRows.Batch> approved =
                one -> one.rows().history.values().stream().anyMatch(line -> line.kind() == HistoryEntry.Kind.APPROVED);
        if (batch.followsByItself() && batch.kind() == BatchKind.ROLLBACK) {
            return rollout.batches.stream().anyMatch(approved);
        }
        return approved.test(askedFor(batch, machine));
    }

    /** The batch itself, or for a catch-up the one that it makes up for. */
    private RolloutRows.Batch askedFor(RolloutRows.Batch batch, String machine) {
        return batch.kind() != BatchKind.CATCH_UP
                ? batch
                : rollout.batches.subList(0, rollout.batches.indexOf(batch)).stream()
                        .filter(earlier -> earlier.kind() != BatchKind.CATCH_UP && earlier.rowOf(machine) != null)
                        .reduce((earlier, later) -> later)
                        .orElseThrow();
    }

    private String fromStepFor(RolloutRows.Batch batch, String machine) {
        return askedFor(batch, machine).asked() instanceof Ask.Retry retry ? retry.fromStep() : null;
    }

    /** A person may begin after the drain on a machine that has come to it before. */
    private void checkDeploy(RolloutRows.Batch batch, Machine machine, Leave leave) {
        Machine.Trace trace = machine.traceOf(release);
        rollout.promise(
                9,
                trace.drained
                        || trace.beyondThePromise
                        || !release.steps().contains(Machine.Task.DRAIN)
                        || (leave.hadBegun() && fromStepFor(batch, machine.id) != null),
                machine.id + " is deployed to without its drain");
        rollout.promise(
                9,
                batch.kind() != BatchKind.CATCH_UP || !release.launched() || machine.version <= release.version(),
                "a catch-up puts an old version on a newer one, on " + machine.id);
        if (release.has("approve_stages")) {
            checkStageIsApproved(machine);
        }
    }

    /** The first stage is one machine. Only a person lets the change go further, by an approval or by a retry. */
    private void checkStageIsApproved(Machine machine) {
        if (rollout.batches.stream().anyMatch(batch -> batch.kind() == BatchKind.RETRY)) {
            return;
        }
        if (release.machines().stream()
                .noneMatch(other -> LastRun.of(rollout, other).is("succeeded") && rollout.traceOn(other).changed)) {
            return;
        }
        Instant firstEnd = rollout.runs().stream()
                .filter(run -> run.startedAt() != null)
                .map(Run::finishedAt)
                .filter(Objects::nonNull)
                .min(Comparator.naturalOrder())
                .orElseThrow();
        boolean isApproved = rollout.batches.stream()
                .flatMap(batch -> batch.rows().history.values().stream())
                .anyMatch(
                        line -> line.text().startsWith("Approved") && !line.at().isBefore(firstEnd));
        rollout.promise(8, isApproved, machine.id + " is deployed to before the first stage was approved");
    }

    /** A deploy that has timed out may have run. A retry from a later step has no deploy to try. */
    void beforeWrite(RolloutRows.Batch batch, Changes changes) {
        StoredRows rows = batch.rows();
        if (rows.status.checkpoint().stage().number() == 1
                && changes.status().checkpoint().stage().number() > 1
                && rows.spec.fromStep() == null) {
            boolean wasSent = Stream.concat(rows.attempts.values().stream(), changes.attempts().stream())
                    .anyMatch(attempt -> attempt.state() == MinionState.TIMED_OUT
                            && rows.spec.placeOf(attempt.step()).isWork()
                            && "DEPLOY".equals(rows.spec.titleOf(attempt.step()).name()));
            rollout.promise(
                    9,
                    deployedIn.contains(batch.jid()) || wasSent,
                    "the first stage has ended although no canary did the work");
        }
    }
}
