package dev.saltbatch.scheduler;

import static java.util.Objects.requireNonNullElse;

import dev.saltbatch.batch.StoredRows;
import dev.saltbatch.batch.model.BatchKind;
import dev.saltbatch.batch.model.BatchState;
import dev.saltbatch.batch.model.Counts;
import dev.saltbatch.batch.model.MinionId;
import dev.saltbatch.batch.model.MinionState;
import dev.saltbatch.batch.model.Reason;
import dev.saltbatch.batch.spec.Controls;
import dev.saltbatch.batch.spec.Monitoring;
import dev.saltbatch.batch.spec.Order;
import dev.saltbatch.batch.spec.Place;
import dev.saltbatch.batch.spec.Share;
import dev.saltbatch.batch.spec.Step;
import dev.saltbatch.batch.state.Attempt;
import dev.saltbatch.batch.state.Changes;
import dev.saltbatch.batch.state.Checkpoint;
import dev.saltbatch.batch.state.HistoryEntry;
import dev.saltbatch.batch.state.MinionRecord;
import dev.saltbatch.fleet.SimulatedMaster;
import java.time.Duration;
import java.time.Instant;
import java.util.ArrayList;
import java.util.Collections;
import java.util.Comparator;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.Set;
import java.util.function.IntUnaryOperator;
import java.util.function.ToIntFunction;
import java.util.stream.Collectors;
import java.util.stream.Stream;

/** Holds every commit of the simulation against what a batch's controls promise. */
final class ControlsReferee {
    /** When each query was asked and passed. */
    final Map<String, List<Instant>> passes = new HashMap<>();

    final Set<List<?>> silencesTried = new HashSet<>();
    private final Simulation world;
    private final Set<List<Object>> inDoubt = new HashSet<>();

    ControlsReferee(Simulation world) {
        this.world = world;
    }

    private static void require(StoredRows rows, boolean kept, String breach) {
        rows.promise(1, kept, breach);
    }

    /** Writes the changes, and checks that each minion that they start was allowed to. Returns those minions. */
    List<MinionRecord> write(StoredRows rows, Changes changes) {
        List<MinionRecord> admitted = changes.minions().stream()
                .filter(minion -> minion.state() == MinionState.RUNNING)
                .filter(minion -> !rows.minions.containsKey(minion.id())
                        || !minion.startedAt()
                                .equals(rows.minions.get(minion.id()).startedAt()))
                .toList();
        List<MinionRecord> sent = changes.minions().stream()
                .filter(minion ->
                        minion.state() == MinionState.RUNNING && minion.work().jid() != null)
                .filter(minion -> Optional.ofNullable(rows.minions.get(minion.id()))
                        .map(MinionRecord::work)
                        .map(MinionRecord.Work::jid)
                        .filter(minion.work().jid()::equals)
                        .isEmpty())
                .toList();
        boolean wasFinished = rows.status.state().isFinished();
        rows.write(changes);
        if (!wasFinished && rows.status.state().isFinished()) {
            checkEnd(rows);
        }
        checkExecutors(rows);
        changes.minions().forEach(minion -> checkCleanup(rows, minion));
        sent.forEach(minion -> checkFirstJob(rows, minion));
        if (!admitted.isEmpty()) {
            checkTime(rows, admitted.get(0).startedAt());
            checkRestrictions(rows, admitted);
            checkGates(rows, admitted.get(0).startedAt());
            checkBudget(rows);
            checkShape(rows, admitted);
            checkGroups(rows);
            checkOrder(rows, admitted);
        }
        return admitted;
    }

    /** Unless it was stopped, the last stage was watched and every name in limit_to is accounted for. */
    private void checkEnd(StoredRows rows) {
        Instant last = rows.minions.values().stream()
                .filter(minion -> minion.state() != MinionState.SKIPPED)
                .map(MinionRecord::finishedAt)
                .filter(Objects::nonNull)
                .max(Comparator.naturalOrder())
                .orElse(null);
        if (last == null || rows.status.checkpoint().controls().stop() != null) {
            return;
        }
        Monitoring monitoring = rows.spec.controls().monitoring();
        Instant watched = last.plus(monitoring.lastWait());
        rows.promise(
                9, !rows.status.finishedAt().isBefore(watched), "it ended within the last stage_wait or wait_after");
        rows.promise(
                9,
                monitoring.gates().isEmpty() || passesOf(monitoring).stream().anyMatch(pass -> !pass.isBefore(watched)),
                "it ended without a pass after its last minion");
        rows.promise(
                5,
                rows.spec.limitTo() == null
                        || rows.spec.sharesLimit()
                        || rows.minions.keySet().containsAll(rows.spec.limitTo()),
                "a name in limit_to was dropped");
    }

    private void checkOrder(StoredRows rows, List<MinionRecord> admitted) {
        Controls controls = rows.spec.controls();
        Controls.Groups groups = controls.groups();
        List<String> named = groups == null || groups.order() == null ? List.of() : groups.order();
        ToIntFunction<MinionRecord> rank = minion -> named.indexOf(String.valueOf(minion.group()));
        List<MinionId> given = controls.order() == Order.GIVEN && (groups == null || !groups.inTurn())
                ? rows.spec.target().names()
                : List.of();
        Counts counts = rows.status.counts();
        require(
                rows,
                controls.maxDown() == null
                        || counts.down() <= controls.maxDown().outOf(counts.targeted()),
                "a minion started with too many down");
        require(rows, running(rows).mapToInt(rank).distinct().count() == 1, "groups of group_order ran at once");
        for (MinionRecord minion : admitted) {
            require(
                    rows,
                    isBrokenMemberOfRollback(rows, minion)
                            || rows.minions.values().stream()
                                    .filter(other -> other.state() == MinionState.QUEUED)
                                    .noneMatch(other -> rank.applyAsInt(other) < rank.applyAsInt(minion)
                                            || (rank.applyAsInt(other) == rank.applyAsInt(minion)
                                                    && given.indexOf(other.id()) < given.indexOf(minion.id()))),
                    minion.id() + " went ahead of an earlier minion");
        }
    }

    /** A rollback's order gives way to a member that is in trouble. */
    private boolean isBrokenMemberOfRollback(StoredRows rows, MinionRecord minion) {
        SimulatedDatabase.Row batch = world.database.batches.get(rows.jid);
        Clusters clusters = world.sites.get(batch.master()).clusters;
        return rows.kind == BatchKind.ROLLBACK
                && clusters != null
                && clusters.wasInTrouble(minion.id().value(), batch.createdAt());
    }

    /** The jobs of its steps that have ended in some way, and were not passed over. */
    private static Stream<Place> jobsRunOn(StoredRows rows, MinionRecord minion) {
        return rows.attempts.values().stream()
                .filter(one -> one.minion().equals(minion.id()) && one.state() != MinionState.SKIPPED)
                .map(one -> rows.spec.placeOf(one.step()))
                .filter(place -> place.kind() == Place.Kind.JOB && place.part() == Place.Part.STEPS);
    }

    /** One that is still in its steps may yet be a canary. */
    private static boolean fillsStage(StoredRows rows, MinionRecord minion) {
        List<Place> ownWork = rows.spec.steps().stream()
                .filter(job -> job.place().isWork()
                        && job.executor() == null
                        && !job.call().fun().equals(Release.HEALTH_CHECK))
                .map(Step::place)
                .filter(place -> place.number() >= rows.spec.firstStepOf(minion.id()))
                .toList();
        return (minion.finishedAt() == null && !hasCleanedUp(minion))
                || jobsRunOn(rows, minion).anyMatch(place -> ownWork.isEmpty() || ownWork.contains(place));
    }

    private static boolean hasCleanedUp(MinionRecord minion) {
        return minion.course() != null && minion.course().ending() != null;
    }

    /** Called with the commit that sends a minion a job. */
    private void checkFirstJob(StoredRows rows, MinionRecord minion) {
        MinionRecord.Work work = minion.work();
        if (work.attempt() == 1
                && !hasCleanedUp(minion)
                && rows.spec.placeOf(work.step()).kind() == Place.Kind.JOB
                && jobsRunOn(rows, minion).findAny().isEmpty()) {
            require(
                    rows,
                    fitsWindow(rows, work.since()),
                    minion.id() + " was sent its first job with less than reserve left");
        }
    }

    private boolean fitsWindow(StoredRows rows, Instant start) {
        Site site = world.sites.get(world.database.batches.get(rows.jid).master());
        Instant end = start.plus(requireNonNullElse(rows.spec.controls().reserve(), Duration.ZERO));
        return rows.spec.controls().calendar() == null
                || site.restrictions.calendars().get("nights").windows().stream()
                        .anyMatch(window -> !start.isBefore(window.start())
                                && start.isBefore(window.end())
                                && !end.isAfter(window.end()));
    }

    private static void checkTime(StoredRows rows, Instant start) {
        Controls controls = rows.spec.controls();
        require(rows, rows.status.state() == BatchState.RUNNING, "a minion started in a batch that was not running");
        require(
                rows,
                controls.notBefore() == null || !start.isBefore(controls.notBefore()),
                "a minion started too early");
        require(rows, controls.notAfter() == null || !start.isAfter(controls.notAfter()), "a minion started too late");
        Instant givenUpAt = rows.spec.gatewayTerms().givenUpAt();
        require(rows, givenUpAt == null || !start.isAfter(givenUpAt), "a minion started after its caller had given up");
    }

    private void checkRestrictions(StoredRows rows, List<MinionRecord> admitted) {
        Site site = world.sites.get(world.database.batches.get(rows.jid).master());
        for (MinionRecord minion : admitted) {
            Instant start = minion.startedAt();
            require(rows, !start.isAfter(site.knownFrozenSince), "a minion started under a freeze");
            require(rows, fitsWindow(rows, start), "a minion started outside a window");
        }
    }

    private void checkGates(StoredRows rows, Instant start) {
        Monitoring monitoring = rows.spec.controls().monitoring();
        Instant watched = rows.history.values().stream()
                .filter(line -> line.text().matches("Stage \\d+ of .*"))
                .map(line -> line.at().plus(monitoring.stageWait()))
                .max(Comparator.naturalOrder())
                .orElse(Instant.EPOCH);
        require(rows, !start.isBefore(watched), "a stage began within stage_wait");
        require(
                rows,
                monitoring.gates().isEmpty()
                        || passesOf(monitoring).stream()
                                .anyMatch(pass -> !pass.isBefore(watched)
                                        && !pass.isAfter(start)
                                        && start.isBefore(
                                                pass.plus(monitoring.interval()).plusSeconds(10))),
                "a minion started without a recent pass");
    }

    private List<Instant> passesOf(Monitoring monitoring) {
        return passes.getOrDefault(monitoring.gates().get(0).query(), List.of());
    }

    private static void checkBudget(StoredRows rows) {
        Checkpoint checkpoint = rows.status.checkpoint();
        Controls.Failures policy = rows.spec.controls().failures();
        Share most = checkpoint.controls().tuning().maxFailures() != null
                ? checkpoint.controls().tuning().maxFailures()
                : policy.most();
        if (most != null) {
            Counts counts = rows.status.counts();
            int inRescue = (int) running(rows)
                    .filter(minion -> minion.course() != null
                            && minion.course().ending() != null
                            && minion.course().ending().state() != MinionState.SUCCEEDED)
                    .count();
            int left = most.outOf(checkpoint.answered())
                    - (counts.failed()
                            + counts.timedOut()
                            + inRescue
                            - checkpoint.budget().forgiven());
            require(rows, left >= 0, "a minion started with the failure budget overdrawn");
            require(rows, !policy.strict() || counts.running() <= left + 1, "too many minions can still fail");
        }
    }

    private void checkShape(StoredRows rows, List<MinionRecord> admitted) {
        Controls controls = rows.spec.controls();
        Checkpoint checkpoint = rows.status.checkpoint();
        List<MinionRecord> begun = rows.minions.values().stream()
                .filter(minion -> minion.startedAt() != null)
                .toList();
        int stage = checkpoint.stage().number();
        IntUnaryOperator upTo = stages -> controls.stages().stream()
                .limit(stages)
                .mapToInt(size -> size.outOf(checkpoint.answered()))
                .sum();
        List<MinionRecord> canaries =
                begun.stream().filter(minion -> fillsStage(rows, minion)).toList();
        long ended =
                canaries.stream().filter(minion -> minion.finishedAt() != null).count();
        require(
                rows,
                stage > controls.stages().size() || canaries.size() <= upTo.applyAsInt(stage),
                "a stage took too many minions");
        require(rows, ended >= upTo.applyAsInt(stage - 1), "a stage began before the last had ended");
        long approvals = rows.history.values().stream()
                .filter(entry -> entry.text().startsWith("Approved"))
                .count();
        HistoryEntry.Kind last = rows.history.values().stream()
                .filter(line -> line.kind() == HistoryEntry.Kind.APPROVED
                        || line.kind() == HistoryEntry.Kind.CHANGED
                        || line.kind() == HistoryEntry.Kind.AWAITING_APPROVAL)
                .max(Comparator.comparingInt(HistoryEntry::number))
                .map(HistoryEntry::kind)
                .orElse(null);
        boolean cameApproved = last == null
                && (world.rollouts
                                .of(rows.jid)
                                .filter(rollout -> rollout.batch(rows.jid).followsByItself())
                                .isPresent()
                        || world.phases
                                .batch(rows.jid)
                                .filter(batch -> batch.place().approved())
                                .isPresent()); // their own referees judge that
        require(
                rows,
                !controls.approval() || cameApproved || last == HistoryEntry.Kind.APPROVED,
                "a minion started without a second person's approval");
        require(rows, !controls.approveStages() || approvals >= stage - 1, "a stage began without approval");
        require(
                rows,
                controls.subset() == null || begun.size() <= controls.subset().outOf(rows.minions.size()),
                "the subset was exceeded");
        boolean othersAtWork = running(rows)
                .anyMatch(minion -> minion.work().jid() != null
                        && minion.work().since().isBefore(admitted.get(0).startedAt()));
        require(rows, !controls.waves() || !othersAtWork, "a wave began before the last had ended");
    }

    private void checkGroups(StoredRows rows) {
        Controls.Groups groups = rows.spec.controls().groups();
        if (groups != null) {
            SimulatedMaster master =
                    world.sites.get(world.database.batches.get(rows.jid).master()).master;
            Map<Object, Long> running = running(rows)
                    .collect(Collectors.groupingBy(
                            minion -> master.minions
                                    .get(minion.id().value())
                                    .grains
                                    .getOrDefault("rack", ""),
                            Collectors.counting()));
            require(rows, !groups.inTurn() || running.size() == 1, "two groups ran at once");
            require(
                    rows,
                    groups.limit() == null
                            || Collections.max(running.values())
                                    <= groups.limit()
                                            .outOf(rows.status.checkpoint().answered()),
                    "a group's limit was exceeded");
        }
    }

    void checkAcrossBatches() {
        for (Site site : world.sites.values()) {
            Map<MinionId, List<Map.Entry<StoredRows, Instant>>> holders = new HashMap<>();
            int total = 0;
            for (SimulatedDatabase.Row batch : world.database.batches.values()) {
                if (batch.master().equals(site.name)) {
                    total += batch.rows().status.counts().running();
                    require(batch.rows(), total <= site.maxRunning, "max-running was exceeded");
                    running(batch.rows())
                            .forEach(minion -> holders.computeIfAbsent(minion.id(), id -> new ArrayList<>())
                                    .add(Map.entry(batch.rows(), minion.startedAt())));
                }
            }
            holders.values().forEach(ControlsReferee::checkExclusive);
            checkBegunSlots(site);
        }
    }

    /** Of two batches that need one machine, as a minion or as an executor, an exclusive one waits while the other is at its steps. */
    private void checkBegunSlots(Site site) {
        List<Slot> slots = world.database.batches.values().stream()
                .filter(batch -> batch.master().equals(site.name))
                .flatMap(batch -> running(batch.rows())
                        .map(minion -> new Slot(batch.rows(), minion, firstJobAt(batch.rows(), minion))))
                .toList();
        for (Slot user : slots) {
            Set<MinionId> executors = user.rows().spec.executors();
            for (Slot holder : slots) {
                if (!holder.rows().equals(user.rows())
                        && (executors.contains(holder.minion().id())
                                || user.minion().id().equals(holder.minion().id()))) {
                    require(
                            user.rows(),
                            !user.disturbs(holder) && !holder.disturbs(user),
                            "an exclusive batch did not spare a busy machine");
                }
            }
        }
    }

    /** {@code firstJobAt} is null while it has had only checks and conditions. */
    private record Slot(StoredRows rows, MinionRecord minion, Instant firstJobAt) {
        boolean disturbs(Slot other) {
            return rows.spec.controls().exclusive()
                    && other.firstJobAt != null
                    && (other.firstJobAt.isBefore(minion.startedAt())
                            || (firstJobAt != null && other.rows.spec.controls().exclusive()));
        }
    }

    private static Instant firstJobAt(StoredRows rows, MinionRecord minion) {
        MinionRecord.Work work = minion.work();
        return Stream.concat(
                        rows.attempts.values().stream()
                                .filter(one -> one.minion().equals(minion.id())
                                        && one.state() != MinionState.SKIPPED
                                        && rows.spec.placeOf(one.step()).isWork())
                                .map(Attempt::startedAt),
                        Stream.ofNullable(
                                work.jid() != null
                                                && rows.spec
                                                        .placeOf(work.step())
                                                        .isWork()
                                        ? work.since()
                                        : null))
                .min(Comparator.naturalOrder())
                .orElse(null);
    }

    private static void checkExclusive(List<Map.Entry<StoredRows, Instant>> holders) {
        for (var later : holders) {
            for (var earlier : holders) {
                boolean beginsWithItsSlot = earlier.getKey().spec.placeOf(1).isWork(); // the others may be parked
                boolean joined = beginsWithItsSlot
                        && !later.equals(earlier)
                        && (earlier.getValue().isBefore(later.getValue())
                                || (earlier.getValue().equals(later.getValue())
                                        && earlier.getKey().spec.controls().exclusive()));
                require(
                        later.getKey(),
                        !joined || !later.getKey().spec.controls().exclusive(),
                        "an exclusive batch took a busy minion");
            }
        }
    }

    void jobStarts(StoredRows rows, MinionRecord minion, int step, int attempt) {
        require(
                rows,
                rows.spec.controls().monitoring().silence() == null
                        || silencesTried.contains(List.of(rows.jid, minion.id())),
                "a step ran before its silence was tried");
        boolean isCondition = rows.spec.placeOf(step).isCondition();
        int again = isCondition
                ? (minion.course() == null ? 0 : minion.course().askedAgain())
                : rows.spec.steps().get(step - 1).retries();
        require(rows, attempt <= again + 1, "a job was tried too often");
        Attempt before = rows.attempts.get(List.of(minion.id(), step, attempt - 1));
        rows.promise(
                3,
                attempt == 1 || isCondition || before.state() == MinionState.FAILED,
                "a retry followed something other than a failed return");
        Place place = rows.spec.placeOf(step);
        for (int earlier = 1; earlier < step; earlier++) {
            Place other = rows.spec.placeOf(earlier);
            MinionState end = endOf(rows, minion, earlier);
            if (other.part() == place.part() && other.kind() == Place.Kind.JOB) {
                boolean leftOut = end == null
                        && (other.part() == Place.Part.STEPS
                                ? other.number() < rows.spec.firstStepOf(minion.id())
                                : other.runOn() == null);
                require(
                        rows,
                        leftOut || end == MinionState.SUCCEEDED || end == MinionState.SKIPPED,
                        "a step began before the last had succeeded");
            }
            require(
                    rows,
                    end != MinionState.TIMED_OUT || place.runOn() != null,
                    "a step ran on a minion where a job may still be at work");
        }
        require(
                rows,
                place.part() != Place.Part.RESCUE || minion.course().ending().state() != MinionState.SUCCEEDED,
                "a minion that succeeded was rescued");
    }

    private static MinionState endOf(StoredRows rows, MinionRecord minion, int step) {
        return rows.attempts.values().stream()
                .filter(one -> one.minion().equals(minion.id()) && one.step() == step)
                .max(Comparator.comparingInt(Attempt::attempt))
                .map(Attempt::state)
                .orElse(null);
    }

    /** A job whose publish is in doubt, and that its executor has said it does not run, gives its place there to others. */
    private void checkExecutors(StoredRows rows) {
        running(rows)
                .filter(minion -> minion.hasReason(Reason.Code.SETTLING_PUBLISH))
                .forEach(minion -> inDoubt.add(List.of(rows.jid, minion.work().slice())));
        require(
                rows,
                rows.status.counts().running() < 2
                        || running(rows)
                                .noneMatch(minion -> rows.spec.executors().contains(minion.id())),
                "an executor did not have the window to itself");
        running(rows)
                .filter(minion -> minion.work().jid() != null
                        && rows.spec.placeOf(minion.work().step()).executor() != null
                        && !inDoubt.contains(List.of(rows.jid, minion.work().slice())))
                .map(minion -> rows.spec.steps().get(minion.work().step() - 1))
                .collect(Collectors.groupingBy(Step::executor))
                .values()
                .forEach(jobs -> {
                    require(rows, jobs.size() <= jobs.get(0).place().runOnLimit(), "run_on_limit was exceeded");
                    require(
                            rows,
                            jobs.stream()
                                            .filter(job -> job.call().mayWaitOnMinion())
                                            .count()
                                    < 2,
                            "two state runs were on one executor");
                });
    }

    /** A minion that came to a step has had every always step on an executor, or says that its clean-up failed. */
    private static void checkCleanup(StoredRows rows, MinionRecord minion) {
        require(
                rows,
                minion.state() != MinionState.SKIPPED
                        || rows.attempts.values().stream()
                                .noneMatch(one -> one.minion().equals(minion.id())
                                        && one.state() != MinionState.SKIPPED
                                        && rows.spec.placeOf(one.step()).kind() == Place.Kind.JOB),
                "a minion that came to a step counts as skipped");
        if (minion.finishedAt() == null
                || minion.state() == MinionState.SKIPPED
                || minion.hasReason(Reason.Code.CLEANUP_FAILED)
                || rows.spec.placeOf(minion.work().step()).kind() == Place.Kind.CHECK
                || minion.hasReason(Reason.Code.RESTORED)) {
            return;
        }
        for (int step = 1; step <= rows.spec.steps().size(); step++) {
            Place place = rows.spec.placeOf(step);
            MinionState end = endOf(rows, minion, step);
            require(
                    rows,
                    place.part() != Place.Part.ALWAYS
                            || place.executor() == null
                            || end == MinionState.SUCCEEDED
                            || end == MinionState.SKIPPED,
                    minion.id() + " was left without its clean-up");
            require(
                    rows,
                    minion.state() != MinionState.SUCCEEDED || place.part() != Place.Part.RESCUE || end == null,
                    "a rescued minion counts as a success");
        }
    }

    private static Stream<MinionRecord> running(StoredRows rows) {
        return rows.minions.values().stream().filter(minion -> minion.state() == MinionState.RUNNING);
    }
}
