package dev.saltbatch.scheduler;

import static java.util.Objects.requireNonNullElse;

import dev.saltbatch.batch.StoredRows;
import dev.saltbatch.batch.model.BatchKind;
import dev.saltbatch.batch.model.Jid;
import dev.saltbatch.batch.model.MinionId;
import dev.saltbatch.batch.model.MinionState;
import dev.saltbatch.batch.model.Reason;
import dev.saltbatch.batch.spec.BatchSpec;
import dev.saltbatch.batch.state.BatchStatus;
import dev.saltbatch.batch.state.Changes;
import dev.saltbatch.batch.state.Command;
import dev.saltbatch.fleet.SimulatedMaster;
import dev.saltbatch.request.BadRequest;
import dev.saltbatch.request.BatchRequest;
import dev.saltbatch.request.RequestRefused;
import dev.saltbatch.request.Submission;
import dev.saltbatch.rollout.rules.Rollout;
import dev.saltbatch.rollout.rules.RolloutDecision;
import dev.saltbatch.rollout.rules.RolloutStatus;
import java.time.Instant;
import java.util.Collection;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.Set;
import java.util.function.Consumer;

/**
 * The rollouts' tables, and the transactions that the service makes on them around the real rules. Each is one statement of the
 * simulated database, which stands in for the rollout's lock.
 */
final class SimulatedRollouts {
    private record Referees(OutcomeReferee outcome, RunsReferee runs, WaitReferee waiting) {}

    /** Is told as soon as anybody could see a batch's end. */
    Consumer<RolloutRows> batchEnded = rollout -> {};

    RolloutSabotage sabotage = RolloutSabotage.NONE;

    private final Simulation world;
    private final Map<Jid, RolloutRows> rollouts = new LinkedHashMap<>();
    private final Map<Jid, RolloutRows> byBatch = new HashMap<>();
    private final Map<Jid, Referees> referees = new HashMap<>();

    SimulatedRollouts(Simulation world) {
        this.world = world;
    }

    Collection<RolloutRows> all() {
        return rollouts.values();
    }

    /** Empty for a batch of a {@link BatchScenario}. */
    Optional<RolloutRows> of(Jid batch) {
        return Optional.ofNullable(byBatch.get(batch));
    }

    boolean allHaveEnded() {
        return all().stream().allMatch(rollout -> rollout.hasEnded() && !rollout.hasNews);
    }

    RolloutRows submit(Site site, Release release) {
        if (release.launched() && !release.dryRun()) {
            all().stream().filter(older -> older.release.launched()).forEach(older -> replace(older, release.id()));
        }
        var rollout = new RolloutRows(release, site, world.time);
        rollouts.put(release.id(), rollout);
        referees.put(
                release.id(),
                new Referees(new OutcomeReferee(rollout), new RunsReferee(rollout), new WaitReferee(rollout, world)));
        BatchRequest request = BatchRequest.read(release.request());
        BatchSpec spec = sabotage.resolve(request, SimulatedLink.profileOf(site));
        RolloutRows.Batch first = new RolloutRows.Batch(
                new StoredRows(release.id(), spec, world.time.instant()),
                BatchKind.FIRST,
                request,
                world.time.instant(),
                null);
        referees.get(release.id()).runs.allow(first);
        add(rollout, first);
        return rollout;
    }

    private void replace(RolloutRows older, Jid newer) {
        older.note("a newer launch replaces it");
        older.hasNewerLaunch = true;
        referees.get(older.id()).waiting.replaced();
        if (sabotage == RolloutSabotage.OLD_WAIT_IS_NOT_REPLACED) {
            return;
        }
        older.replacedBy = requireNonNullElse(older.replacedBy, newer);
        if (!older.hasEnded() && older.first().rows().spec.controls().waitForDown() != null) {
            older.hasNews = true;
            if (older.latest().kind() == BatchKind.CATCH_UP && !older.latest().hasEnded()) {
                world.database.send(older.latest().jid(), new Command(Command.Kind.CANCEL, Submission.ITSELF));
            }
        }
    }

    private void add(RolloutRows rollout, RolloutRows.Batch batch) {
        batch.rows().rollout = rollout.id();
        batch.rows().kind = batch.kind();
        rollout.batches.add(batch);
        rollout.note("batch " + rollout.batches.size() + " is a " + batch.kind() + " of "
                + batch.request().sent().get("tgt").json()
                + (batch.request().sent().has("from_step")
                        ? " from " + batch.request().sent().get("from_step").json()
                        : ""));
        if (batch.rows().spec.controls().failures().rollsBack()) {
            rollout.rollbacksDue.add(batch.jid());
        }
        byBatch.put(batch.jid(), rollout);
        world.database.batches.put(
                batch.jid(), new SimulatedDatabase.Row(rollout.site.name, batch.rows(), batch.createdAt()));
    }

    /** Runs a job on its machine. */
    SimulatedMaster.Result run(SimulatedMaster.Job job, String worker) {
        RolloutRows rollout = rollouts.get(new Jid(job.arg().get(0).toString()));
        Machine machine = rollout.site.machines.get(
                job.arg().size() > 3 ? job.arg().get(3).toString() : worker);
        Machine.Task task = Machine.Task.valueOf(job.arg().get(1).toString());
        boolean onlyTests = job.isStateRun() && Objects.equals(job.kwarg().get("test"), true);
        RolloutRows.Batch batch = rollout.senderOf(job);
        rollout.note(machine.id + (onlyTests ? " tests " : " runs ") + task + " at version " + machine.version
                + " with " + machine.flaws);
        referees.get(rollout.id()).runs.jobStarts(batch, machine, task, job, onlyTests);
        return machine.run(task, rollout.release, onlyTests);
    }

    /** An owner is about to commit these changes. */
    void beforeWrite(Changes changes) {
        of(changes.batch())
                .ifPresent(rollout ->
                        referees.get(rollout.id()).runs.beforeWrite(rollout.batch(changes.batch()), changes));
    }

    /** An owner has committed these changes. A batch's end is news, and so is each late return after it. */
    void written(Changes changes, boolean hadEnded) {
        of(changes.batch()).ifPresent(rollout -> {
            RolloutRows.Batch batch = rollout.batch(changes.batch());
            Referees its = referees.get(rollout.id());
            changes.minions().stream()
                    .filter(row -> row.finishedAt() != null || row.state() == MinionState.DOWN)
                    .forEach(row -> rollout.note(row.id() + " is " + row.state() + " in batch "
                            + (rollout.batches.indexOf(batch) + 1) + ", " + Reason.codeOf(row.reason())));
            rollout.hasNews |= changes.statusChanged() && batch.hasEnded();
            if (batch.hasEnded() && !hadEnded) {
                rollout.note("a batch ends " + batch.rows().status.state() + ", "
                        + Reason.codeOf(batch.rows().status.reason()));
                its.waiting.batchEnded(batch);
                batchEnded.accept(rollout);
            }
            if (changes.minions().stream().anyMatch(row -> row.state() != MinionState.RUNNING)) {
                its.outcome.checkStandings();
            }
        });
    }

    Map<Jid, OwnerStore.Wait> waits(String master, Map<Jid, OwnerStore.Wait> known) {
        var waits = new LinkedHashMap<Jid, OwnerStore.Wait>();
        for (RolloutRows rollout : all()) {
            RolloutStatus.Waiting waiting = rollout.status.waiting();
            if (rollout.site.name.equals(master)
                    && !rollout.hasEnded()
                    && !waiting.awaited().isEmpty()) {
                OwnerStore.Wait old = known.get(rollout.id());
                waits.put(
                        rollout.id(),
                        old != null && old.version() == rollout.version
                                ? old
                                : new OwnerStore.Wait(rollout.version, waiting.until(), waiting.awaited()));
            }
        }
        return waits;
    }

    void cameBack(String master, Set<MinionId> minions) {
        for (RolloutRows rollout : all()) {
            for (MinionId minion : minions) {
                if (rollout.site.name.equals(master)
                        && !rollout.hasEnded()
                        && rollout.status.waiting().awaited().contains(minion)) {
                    rollout.note(minion + " is heard");
                    rollout.cameBack.add(minion);
                    rollout.hasNews = true;
                }
            }
        }
    }

    /** Every replica does this every second. */
    void decideAll(SimulatedReplica replica) {
        for (RolloutRows rollout : all()) {
            Instant due = rollout.hasEnded() ? null : rollout.status.dueAt();
            if (rollout.hasNews || (due != null && !due.isAfter(world.time.instant()))) {
                replica.session.statement(() -> decide(replica, rollout, null));
            }
        }
    }

    /** What follows by itself comes first, in a transaction of its own. */
    void ask(SimulatedReplica replica, RolloutRows rollout, Ask ask) {
        boolean taken = false;
        while (!taken) {
            taken = replica.session.statement(() -> decide(replica, rollout, ask));
        }
    }

    /** One transaction. Returns whether it has come to the person's request. */
    private boolean decide(SimulatedReplica replica, RolloutRows rollout, Ask ask) {
        Instant now = world.time.instant();
        var rules = new Rollout(sabotage.read(rollout, ask, new SimulatedSource(rollout, replica.jids)), now);
        rollout.cameBack.forEach(rules::cameBack);
        boolean goesOn = !sabotage.skipsWhatIsDue(ask) && rules.advance();
        Ask taken = goesOn ? null : ask;
        Referees its = referees.get(rollout.id());
        try {
            put(taken, rules, rollout);
        } catch (RequestRefused | BadRequest refused) {
            rollout.note(ask + " is refused: " + refused.getMessage());
            its.runs.startsNothing(ask);
            return true;
        }
        RolloutDecision decision = sabotage.decided(rules.decide(), rollout, taken);
        RolloutRows.Batch next = decision.next() == null ? null : batchOf(decision.next(), taken, now);
        if (taken != null) {
            rollout.note(taken + " is taken");
        }
        if (next != null) {
            its.runs.allow(next);
        } else if (taken != null) {
            its.runs.startsNothing(taken);
        }
        rollout.cameBack.clear();
        rollout.hasNews = false;
        if (sabotage == RolloutSabotage.NO_LOCK && taken instanceof Ask.Retry) {
            world.time.after(20, () -> write(rollout, decision, next));
        } else {
            write(rollout, decision, next);
        }
        return !goesOn;
    }

    private void put(Ask ask, Rollout rules, RolloutRows rollout) {
        if (ask instanceof Ask.Retry retry) {
            rules.retry(retry.of(), retry.body(), "operator");
        } else if (ask instanceof Ask.Rollback rollback) {
            rules.rollBack(rollback.of(), rollback.body(), "operator");
        } else if (ask instanceof Ask.Steer steer) {
            var command = new Command(steer.kind(), "operator");
            Optional<Jid> busy = rules.steer(command);
            referees.get(rollout.id()).waiting.steered(steer.kind(), busy.isPresent());
            if (steer.kind() == Command.Kind.PAUSE || steer.kind() == Command.Kind.RESUME) {
                busy.ifPresent(batch -> world.database.send(batch, command));
            }
        }
    }

    private static RolloutRows.Batch batchOf(RolloutDecision.NextBatch next, Ask asked, Instant now) {
        var rows = new StoredRows(next.jid(), next.spec(), now);
        rows.status = BatchStatus.accepted(
                next.spec(),
                null,
                next.spec().controls().approval() && next.place().approved(),
                now);
        return new RolloutRows.Batch(rows, next.place().kind(), next.request(), now, next.byItself() ? null : asked);
    }

    private void write(RolloutRows rollout, RolloutDecision decision, RolloutRows.Batch next) {
        Referees its = referees.get(rollout.id());
        boolean hadEnded = rollout.hasEnded();
        decision.history().forEach(line -> rollout.note(line.text()));
        rollout.status = decision.status();
        rollout.version++;
        rollout.rollbacksDue.removeAll(decision.rollbacksDecided());
        decision.commands().forEach(world.database::send);
        if (next != null) {
            its.outcome.follows(next, hadEnded);
            its.waiting.follows(next);
            add(rollout, next);
        }
        if (rollout.hasEnded()) {
            its.outcome.checkEnd();
            its.waiting.checkEnd();
        }
    }
}
