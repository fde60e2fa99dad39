package dev.saltbatch.scheduler;

import static java.util.Objects.requireNonNullElse;

import dev.saltbatch.batch.StoredRows;
import dev.saltbatch.batch.master.Announcement;
import dev.saltbatch.batch.master.CacheRead;
import dev.saltbatch.batch.model.Call;
import dev.saltbatch.batch.model.Jid;
import dev.saltbatch.batch.model.MinionId;
import dev.saltbatch.batch.model.MinionState;
import dev.saltbatch.batch.model.Origin;
import dev.saltbatch.batch.model.Reason;
import dev.saltbatch.batch.spec.BatchSpec;
import dev.saltbatch.batch.spec.Place;
import dev.saltbatch.batch.spec.Step;
import dev.saltbatch.batch.state.Attempt;
import dev.saltbatch.batch.state.Changes;
import dev.saltbatch.batch.state.MinionRecord;
import dev.saltbatch.fleet.SimulatedMaster;
import dev.saltbatch.fleet.SimulatedMinion;
import java.time.Duration;
import java.time.Instant;
import java.util.HashSet;
import java.util.List;
import java.util.Objects;
import java.util.Set;
import java.util.function.Predicate;
import java.util.stream.IntStream;
import java.util.stream.Stream;

/** Holds what the service stores against what really happened in the simulated fleet. */
final class Referee {
    /** These free a slot whatever has become of the job. {@link #isToBlame} checks that each was due. */
    private static final Set<Reason.Code> STATED_TIMEOUTS =
            Set.of(Reason.Code.LOST, Reason.Code.RESTART_TIMEOUT, Reason.Code.SSH_TIMEOUT);

    /** No simulated database loses a commit, so only these may end as restored. */
    final Set<Jid> declaredRestored = new HashSet<>();

    private final Simulation world;
    private final Set<List<Object>> started = new HashSet<>();
    private final Set<String> announced = new HashSet<>();

    /** The JIDs and minions for which the latest read of the job cache found nothing. */
    private final Set<List<Object>> soughtInVain = new HashSet<>();

    Referee(Simulation world) {
        this.world = world;
    }

    StoredRows senderOf(SimulatedMaster.Job job) {
        var asked = new Jid(job.arg().get(0).toString());
        if (asked.equals(world.phases.id)) { // each of its batches has one job
            return world.database.batches.get(new Jid(job.jid())).rows();
        }
        return world.rollouts
                .of(asked)
                .map(rollout -> rollout.senderOf(job).rows())
                .orElse(world.database.batches.get(asked).rows());
    }

    /** The minion that a job is for, which on an executor is another. */
    static String subjectOf(SimulatedMaster.Job job, String worker) {
        return job.arg().size() > 3 ? job.arg().get(3).toString() : worker;
    }

    void jobStarts(SimulatedMaster.Job job, String worker) {
        StoredRows rows = senderOf(job);
        String minion = subjectOf(job, worker);
        MinionRecord row = rows.minions.get(new MinionId(minion));
        boolean inSlot = row != null
                && row.state() == MinionState.RUNNING
                && new Jid(job.jid()).equals(row.work().jid());
        Attempt givenUpAsBroken = rows.attempts.values().stream()
                .filter(attempt -> attempt.minion().value().equals(minion)
                        && attempt.jid().value().equals(job.jid())
                        && isStatedTimeout(attempt))
                .findFirst()
                .orElse(null);
        rows.promise(1, inSlot || givenUpAsBroken != null, minion + " began a job without a committed slot");
        int step = inSlot ? row.work().step() : givenUpAsBroken.step();
        int attempt = inSlot ? row.work().attempt() : givenUpAsBroken.attempt();
        rows.promise(3, started.add(List.of(rows.jid, minion, step, attempt)), minion + " ran a job twice");
        rows.promise(
                8,
                rows.spec
                                .steps()
                                .get(step - 1)
                                .call()
                                .arg()
                                .get(1)
                                .equals(job.arg().get(1))
                        && workerOf(rows, row.id(), step).equals(worker),
                "the wrong job was sent, or to the wrong minion");
        rows.promise(
                8,
                job.arg().size() < 5
                        || job.arg().get(4).equals("")
                        || job.arg().get(4).equals(minionOf(rows, minion).grains.get("rack")),
                "a wrong grain was put in");
        world.controls.jobStarts(rows, row, step, attempt);
        rows.promise(
                9,
                rows.spec.leftOut() == null
                        || rows.spec.placeOf(step).isCondition()
                        || Objects.equals(job.kwarg().get("test"), true),
                "a dry run ran a real job");
    }

    private static boolean isStatedTimeout(Attempt attempt) {
        return attempt.state() == MinionState.TIMED_OUT
                && STATED_TIMEOUTS.contains(attempt.reason().code());
    }

    private static String workerOf(StoredRows rows, MinionId minion, int step) {
        return requireNonNullElse(rows.spec.placeOf(step).executor(), minion).value();
    }

    private SimulatedMinion minionOf(StoredRows rows, String name) {
        return world.sites
                .get(world.database.batches.get(rows.jid).master())
                .master
                .minions
                .get(name);
    }

    /** With clean-up, a minion's row ends later than its attempt, so the attempt is what is judged. */
    private void checkEnd(SimulatedDatabase.Row batch, Attempt attempt, Changes changes) {
        StoredRows rows = batch.rows();
        SimulatedMinion worker = minionOf(rows, workerOf(rows, attempt.minion(), attempt.step()));
        String jid = attempt.jid().value();
        if (worker == null
                || attempt.late()
                || attempt.state() == MinionState.RUNNING
                || attempt.state() == MinionState.SKIPPED
                || declaredRestored.contains(rows.jid)) {
            return;
        }
        rows.promise(
                1,
                isStatedTimeout(attempt) || !(worker.isRunning(jid) || worker.isQueued(jid)),
                attempt + " ended while at work");
        if (attempt.state() == MinionState.TIMED_OUT) {
            Step step = rows.spec.steps().get(attempt.step() - 1);
            Duration took = Duration.between(attempt.startedAt(), attempt.finishedAt());
            rows.promise(
                    7,
                    switch (attempt.reason().code()) {
                        case LOST ->
                            worker.wasBrokenSince(batch.createdAt())
                                    || isGivenUpBehindAPeer(batch, attempt.reason(), changes);
                        case KILLED -> changes.status().checkpoint().controls().kill();
                        case SSH_TIMEOUT -> worker.isHost && took.compareTo(sshTimeOf(step)) >= 0;
                        case JOB_TIMEOUT -> took.compareTo(step.jobTimeout()) >= 0;
                        case RESTART_TIMEOUT -> took.compareTo(step.restartTimeout()) >= 0;
                        case JOB_GONE ->
                            step.restarts()
                                    || started.contains(List.of(
                                            rows.jid, attempt.minion().value(), attempt.step(), attempt.attempt()));
                        case DELIVERY_UNKNOWN -> true; // checkResult holds it against the job cache
                        default -> false;
                    },
                    attempt + " was blamed for nothing");
        }
    }

    void cacheRead(CacheRead read, Set<MinionId> found) {
        for (MinionId minion : read.minions()) {
            if (found.contains(minion)) {
                soughtInVain.remove(List.of(read.jid(), minion));
            } else {
                soughtInVain.add(List.of(read.jid(), minion));
            }
        }
    }

    void beforeWrite(SimulatedDatabase.Row batch, Changes changes) {
        Site site = world.sites.get(batch.master());
        StoredRows rows = batch.rows();
        for (MinionRecord row : changes.minions()) {
            MinionRecord old = rows.minions.get(row.id());
            SimulatedMinion minion = site.master.minions.get(row.id().value());
            boolean judgedByAttempts = !isPlain(rows.spec) && row.startedAt() != null;
            if (minion == null || judgedByAttempts || (old != null && old.state() == row.state())) {
                continue;
            }
            if (old != null && old.state() == MinionState.RUNNING && old.work().jid() != null) {
                String jid = old.work().jid().value();
                boolean timedOut = row.reason() != null
                        && STATED_TIMEOUTS.contains(row.reason().code());
                rows.promise(
                        1,
                        timedOut || !(minion.isRunning(jid) || minion.isQueued(jid)),
                        row.id() + " lost its slot while at work");
            }
            if (row.state() == MinionState.DOWN || row.state() == MinionState.TIMED_OUT) {
                rows.promise(
                        7,
                        isToBlame(minion, row, batch, changes),
                        row.id() + " was blamed for nothing: " + row.reason());
            }
        }
        for (Attempt attempt : changes.attempts()) {
            if (!isPlain(rows.spec)) {
                checkEnd(batch, attempt, changes);
            }
            if (attempt.state() != MinionState.SKIPPED) {
                checkResult(site, rows, attempt, changes);
            }
        }
    }

    private boolean isToBlame(SimulatedMinion minion, MinionRecord row, SimulatedDatabase.Row batch, Changes changes) {
        Step step = row.work() == null
                ? null
                : batch.rows().spec.steps().get(row.work().step() - 1);
        Predicate<Duration> hasPassed =
                limit -> !world.time.instant().isBefore(row.work().since().plus(limit));
        return switch (row.reason().code()) {
            // The ping itself can be lost in a restart of the master; the manual names this limit.
            case NO_ANSWER ->
                hasMissedAPhase(batch.rows(), row)
                        || minion.wasBrokenSince(batch.createdAt())
                        || !minion.lastUnreachable.isBefore(batch.createdAt())
                        || mayBeBehindAPeer(batch, row);
            case LOST ->
                minion.wasBrokenSince(row.startedAt() == null ? batch.createdAt() : row.startedAt())
                        || isGivenUpBehindAPeer(batch, row.reason(), changes);
            case KILLED -> changes.status().checkpoint().controls().kill();
            case SSH_TIMEOUT -> minion.isHost && hasPassed.test(sshTimeOf(step));
            case SSH_FAILED -> minion.isHost && minion.wasBrokenSince(batch.createdAt());
            case UNKNOWN_MINION ->
                !minion.isHost && !batch.rows().spec.controls().reachesMinions();
            case NOT_IN_TARGET ->
                !batch.rows().spec.target().names().contains(row.id())
                        && (batch.rows().spec.target().isList()
                                || (minion.isHost
                                        ? !batch.rows().spec.controls().reachesHosts()
                                        : !batch.rows().spec.controls().reachesMinions()));
            case JOB_TIMEOUT -> hasPassed.test(step.jobTimeout());
            case RESTART_TIMEOUT -> hasPassed.test(step.restartTimeout());
            // These say that no return can be found, which checkResult holds against the job cache.
            case JOB_GONE -> row.work().before() != null || wasDelivered(batch.rows(), row);
            case DELIVERY_UNKNOWN -> !row.work().seenRunning();
            case RESTORED -> declaredRestored.contains(batch.rows().jid);
            default -> false;
        };
    }

    /** A minion that the owner has never heard cannot be told from a dead key while its only peer is away. The manual names this limit too. */
    private boolean mayBeBehindAPeer(SimulatedDatabase.Row batch, MinionRecord row) {
        SimulatedMaster.Layout layout = world.sites.get(batch.master()).layout;
        return layout == SimulatedMaster.Layout.FAILOVER && row.reason().text().endsWith("it may be connected there.");
    }

    /** A kill waits for no peer. And a cluster may have passed a minion's answers on from a peer whose salt-api was already away. */
    private boolean isGivenUpBehindAPeer(SimulatedDatabase.Row batch, Reason reason, Changes changes) {
        Site site = world.sites.get(batch.master());
        return reason.text().contains("it may be connected there.")
                && (changes.status().checkpoint().controls().kill()
                        || (site.layout == SimulatedMaster.Layout.CLUSTER
                                && site.peers.stream()
                                        .anyMatch(
                                                peer -> peer.starts > 0 && peer.apiAwayUntil.isAfter(Instant.EPOCH))));
    }

    /** {@link PhaseReferee} checks that it really has. */
    private boolean hasMissedAPhase(StoredRows rows, MinionRecord row) {
        return world.phases.batch(rows.jid).isPresent()
                && requireNonNullElse(rows.spec.countAsDown(), Set.of()).contains(row.id());
    }

    private boolean wasDelivered(StoredRows rows, MinionRecord row) {
        return started.contains(List.of(
                rows.jid, row.id().value(), row.work().step(), row.work().attempt()));
    }

    private void checkResult(Site site, StoredRows rows, Attempt attempt, Changes changes) {
        SimulatedMinion minion = site.master.minions.get(attempt.minion().value());
        boolean succeeded = attempt.state() == MinionState.SUCCEEDED;
        if (succeeded && rows.spec.steps().get(attempt.step() - 1).restartTimeout() != null) {
            MinionRecord row = rows.minions.get(attempt.minion());
            rows.promise(1, !minion.lastStart.isBefore(row.startedAt()), attempt.minion() + " never restarted");
            rows.promise(
                    9,
                    !rows.spec.steps().get(attempt.step() - 1).reboots()
                            || minion.isHost
                            || !minion.lastBoot.isBefore(row.startedAt()),
                    attempt.minion() + " never booted");
        }
        SimulatedMaster.Result truth = site.peers.stream()
                .flatMap(peer ->
                        Stream.ofNullable(peer.master.cache.get(attempt.jid().value())))
                .flatMap(
                        entry -> Stream.ofNullable(entry.results.get(workerOf(rows, attempt.minion(), attempt.step()))))
                .findFirst()
                .orElse(null);
        if (truth == null || site.refusesRunners) {
            return;
        }
        rows.promise(4, !succeeded || truth.retcode() == 0, "a failed job counts as a success");
        if (succeeded && rows.spec.placeOf(attempt.step()).kind() == Place.Kind.JOB) {
            rows.promise(
                    9, !Objects.equals(truth.value(), false) || isPlainQuestion(rows), "a false counts as a success");
            rows.promise(
                    9,
                    !BatchScenario.STATES_NOT_RUN.contains(truth.value()) || rows.spec.dryRun(),
                    "states that did not run count as a success");
        }
        if (attempt.returned() != null) {
            rows.promise(4, attempt.returned().retcode() == truth.retcode(), "a wrong result was stored");
        } else if (!isReturnStored(rows, attempt, changes)) {
            boolean cameLater = attempt.reason() != null
                    && (attempt.reason().code() == Reason.Code.RESTORED
                            || STATED_TIMEOUTS.contains(attempt.reason().code()))
                    && soughtInVain.contains(
                            List.of(attempt.jid(), new MinionId(workerOf(rows, attempt.minion(), attempt.step()))));
            rows.promise(
                    4,
                    cameLater || isOutOfReach(site, rows, attempt, truth),
                    "the master has the result of " + attempt + " in " + changes.batch());
        }
    }

    /** A result that only a peer has which is away is lost, and that must be said. A minion that can be asked for it must be. */
    private boolean isOutOfReach(Site site, StoredRows rows, Attempt attempt, SimulatedMaster.Result truth) {
        SimulatedMinion worker = site.master.minions.get(workerOf(rows, attempt.minion(), attempt.step()));
        return site.layout != null
                && attempt.reason() != null
                && attempt.reason().text().contains(" is away")
                && (!worker.keepsReturns
                        || worker.wasBrokenSince(attempt.startedAt())
                        || truth.value() instanceof byte[]
                        || site.refusedFunctions.contains(Call.FIND_CACHED_JOB));
    }

    /** A silence may put a check before its one job. */
    private static boolean isPlainQuestion(StoredRows rows) {
        return rows.spec.titles().stream()
                                .filter(title -> title.place().kind() != Place.Kind.CHECK)
                                .count()
                        == 1
                && rows.spec.steps().stream().allMatch(step -> step.retries() == 0)
                && rows.spec.controls().failures().most() == null;
    }

    private static boolean isReturnStored(StoredRows rows, Attempt attempt, Changes changes) {
        return Stream.concat(
                        Stream.ofNullable(
                                rows.attempts.get(List.of(attempt.minion(), attempt.step(), attempt.attempt()))),
                        changes.attempts().stream())
                .anyMatch(other -> other.returned() != null
                        && other.jid().equals(attempt.jid())
                        && other.minion().equals(attempt.minion()));
    }

    void announced(Announcement event) {
        StoredRows rows = world.database.batches.get(event.batch()).rows();
        rows.promise(
                6,
                announced.contains(event.batch() + "START") || event.kind() == Announcement.Kind.START,
                "done came before start");
        announced.add(event.batch() + event.kind().name());
    }

    boolean allHaveEnded() {
        return world.database.unsent.isEmpty()
                && world.database.commands.isEmpty()
                && world.database.batches.values().stream()
                        .allMatch(batch -> batch.rows().origin == Origin.PREVIEW
                                ? batch.rows().status.state().isFinished()
                                : announced.contains(batch.rows().jid + "DONE"));
    }

    private static Duration sshTimeOf(Step step) {
        return requireNonNullElse(step.jobTimeout(), Duration.ofSeconds(30));
    }

    /** Whether its jobs are just its steps. */
    private static boolean isPlain(BatchSpec spec) {
        return IntStream.rangeClosed(1, spec.steps().size())
                .allMatch(job -> spec.placeOf(job).equals(Place.plain(job)));
    }
}
