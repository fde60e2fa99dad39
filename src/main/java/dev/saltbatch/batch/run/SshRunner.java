package dev.saltbatch.batch.run;

import static java.util.Objects.requireNonNull;
import static java.util.Objects.requireNonNullElse;

import dev.saltbatch.batch.decision.Effect;
import dev.saltbatch.batch.decision.PendingEffects;
import dev.saltbatch.batch.judge.ReturnJudge;
import dev.saltbatch.batch.link.HostLine;
import dev.saltbatch.batch.link.MasterLink;
import dev.saltbatch.batch.master.CallFailure;
import dev.saltbatch.batch.master.HostCall;
import dev.saltbatch.batch.master.HostResult;
import dev.saltbatch.batch.minion.Minion;
import dev.saltbatch.batch.minion.MinionTable;
import dev.saltbatch.batch.model.Call;
import dev.saltbatch.batch.model.Jid;
import dev.saltbatch.batch.model.JobReturn;
import dev.saltbatch.batch.model.MinionState;
import dev.saltbatch.batch.model.ProcessIdentity;
import dev.saltbatch.batch.model.Reason;
import dev.saltbatch.batch.model.SlotUse;
import dev.saltbatch.batch.model.Target;
import dev.saltbatch.batch.model.Text;
import dev.saltbatch.batch.presence.HostPing;
import dev.saltbatch.batch.spec.BatchSpec;
import dev.saltbatch.batch.spec.Step;
import dev.saltbatch.batch.start.Steering;
import dev.saltbatch.batch.state.Delivery;
import dev.saltbatch.batch.state.Ending;
import dev.saltbatch.batch.step.StepProgress;
import dev.saltbatch.batch.time.BatchTime;
import java.time.Duration;
import java.time.Instant;
import java.util.HashMap;
import java.util.HashSet;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Set;
import java.util.function.Supplier;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * Runs jobs on salt-ssh hosts: one call for each, under a JID of its own, and never a second. Where no reply tells of
 * the job's end, the job cache is read until it does or the job's time is up.
 */
final class SshRunner implements JobRunner {
    private static final Reason IDENTIFYING =
            Reason.Code.CHECKING.because("Reading its boot id, to know when it has restarted.");
    private static final Reason RESTARTING =
            Reason.Code.RESTARTING.because("Waiting for it to answer with a new boot id.");
    private static final Reason UNSURE = Reason.Code.DELIVERY_UNKNOWN.because(
            "Its salt-ssh call ended without a result. It keeps its slot until the job cache has one, or its time is up.");

    /** What is asked next. A round is a look-up and, after a restart, the boot id. */
    private enum Next {
        JOB,
        LOOK_UP,
        BOOT_ID
    }

    /** A host's present attempt. Before a restart it has no JID yet. */
    private static final class Pursuit {
        final Minion host;
        final @Nullable Jid jid;
        Next next;
        Instant dueAt;
        boolean out;
        boolean isLastRound;

        Pursuit(Minion host, Next next, Instant dueAt) {
            this.host = host;
            this.jid = host.job().jid();
            this.next = next;
            this.dueAt = dueAt;
        }

        boolean isCurrent() {
            return jid == null
                    ? host.slotUse() == SlotUse.CHECKING
                    : host.isAtWork() && jid.equals(host.job().jid());
        }
    }

    private final BatchSpec spec;
    private final Steering steering;
    private final MasterLink link;
    private final HostLine line;
    private final StepProgress stepProgress;
    private final PendingEffects pending;
    private final BatchTime time;
    private final Map<Minion, Pursuit> pursuits = new LinkedHashMap<>();
    private final Map<Jid, Pursuit> calls = new HashMap<>();

    /** The jobs that have timed out, whose results may still come. */
    private final Set<Jid> givenUp = new HashSet<>();

    SshRunner(
            BatchSpec spec,
            MinionTable minions,
            Steering steering,
            MasterLink link,
            HostLine line,
            StepProgress stepProgress,
            PendingEffects pending,
            BatchTime time) {
        this.spec = spec;
        this.steering = steering;
        this.link = link;
        this.line = line;
        this.stepProgress = stepProgress;
        this.pending = pending;
        this.time = time;
        for (Minion host : minions.holders()) {
            if (runs(host) && (host.isAtWork() || host.slotUse() == SlotUse.CHECKING)) {
                pursue(host, host.isAtWork() ? firstOfRound(host) : Next.BOOT_ID);
            }
        }
        if (spec.controls().reachesHosts()) {
            minions.all().stream()
                    .filter(Minion::isHost)
                    .flatMap(SshRunner::overdueJobs)
                    .forEach(givenUp::add);
        }
        time.wakeAt(() -> pursuits.values().stream().map(pursuit -> pursuit.dueAt));
    }

    private static Stream<Jid> overdueJobs(Minion host) {
        Ending ending = host.course().ending();
        return Stream.concat(
                Stream.ofNullable(
                        host.state() == MinionState.TIMED_OUT ? host.job().jid() : null),
                Stream.ofNullable(
                        ending != null && ending.state() == MinionState.TIMED_OUT
                                ? ending.work().jid()
                                : null));
    }

    private Pursuit pursue(Minion host, Next next) {
        var pursuit = new Pursuit(host, next, time.now());
        pursuits.put(host, pursuit);
        return pursuit;
    }

    private static Next firstOfRound(Minion host) {
        return host.job().hasReturned() ? Next.BOOT_ID : Next.LOOK_UP;
    }

    @Override
    public boolean runs(Minion minion) {
        return minion.isHost() && minion.job().step().executor() == null;
    }

    /** It looks its jobs up itself. */
    @Override
    public boolean needsCacheAfterGap() {
        return false;
    }

    @Override
    public void returned(Minion host, JobReturn returned, boolean fromCache) {
        stepProgress.returned(host, returned, false, null);
    }

    @Override
    public Stream<Jid> jids() {
        return Stream.concat(
                givenUp.stream(),
                pursuits.values().stream().map(pursuit -> pursuit.jid).filter(Objects::nonNull));
    }

    /** When ssh is cut during a state run, Salt 3006 returns what it had read so far as a success. */
    @Override
    public boolean isResult(Minion host, JobReturn returned) {
        return !ReturnJudge.lacksStates(host.job().step().call(), returned);
    }

    /** A reply holds the whole return, where the bus may carry a trimmed one. */
    boolean awaitsReply(Jid jid) {
        Pursuit pursuit = calls.get(jid);
        return pursuit != null && pursuit.next == Next.JOB;
    }

    /** Questions go first. */
    @Override
    public void decide(Supplier<List<Minion>> due) {
        if (!spec.controls().reachesHosts()) {
            return;
        }
        pursuits.values().stream()
                .filter(pursuit -> !pursuit.isCurrent())
                .toList()
                .forEach(this::drop);
        pursuits.values().stream()
                .filter(pursuit -> !pursuit.out && time.hasPassed(pursuit.dueAt))
                .forEach(pursuit -> line.want(() -> ask(pursuit)));
        due.get().forEach(host -> line.want(() -> start(host)));
    }

    private void drop(Pursuit pursuit) {
        pursuits.remove(pursuit.host);
        if (pursuit.jid != null && overdueJobs(pursuit.host).anyMatch(pursuit.jid::equals)) {
            givenUp.add(pursuit.jid);
        } else if (pursuit.jid != null) {
            pending.add(new Effect.Forget(pursuit.jid));
        }
    }

    private void start(Minion host) {
        Step step = host.job().step();
        if (host.job().needsIdentity()) {
            host.job().beginCheck(IDENTIFYING);
            ask(pursue(host, Next.BOOT_ID));
        } else {
            Jid jid = link.freshJid();
            host.job().send(jid, 0, Delivery.NONE, step.restarts() ? RESTARTING : null);
            call(pursue(host, Next.JOB), HostCall.Purpose.JOB, jid, step.call(), timeOf(host));
        }
    }

    private Duration timeOf(Minion host) {
        Step step = host.job().step();
        return requireNonNullElse(
                step.restarts() ? step.restartTimeout() : step.jobTimeout(),
                link.master().ssh().timeout());
    }

    private void ask(Pursuit pursuit) {
        Minion host = pursuit.host;
        if (pursuit.next == firstOfRound(host)) {
            pursuit.isLastRound = time.hasPassed(host.job().since().plus(timeOf(host)));
        }
        Duration patience = link.master().ssh().pingTimeout();
        if (pursuit.next == Next.LOOK_UP) {
            call(
                    pursuit,
                    HostCall.Purpose.LOOK_UP,
                    requireNonNull(pursuit.jid),
                    host.job().step().call(),
                    patience);
        } else {
            call(pursuit, HostCall.Purpose.QUESTION, link.freshJid(), HostCall.BOOT_ID, patience);
        }
    }

    private void call(Pursuit pursuit, HostCall.Purpose purpose, Jid jid, Call call, Duration timeout) {
        pursuit.out = true;
        calls.put(jid, pursuit);
        pending.add(new Effect.CallHosts(
                new HostCall(purpose, jid, Target.listing(List.of(pursuit.host.id())), call, timeout)));
    }

    void replied(HostCall call, HostResult result) {
        Pursuit pursuit = calls.remove(call.jid());
        if (pursuit == null || !pursuit.isCurrent() || !pursuit.equals(pursuits.get(pursuit.host))) {
            return;
        }
        pursuit.out = false;
        if (result instanceof CallFailure failure) {
            failed(pursuit, failure);
        } else if (result instanceof HostResult.Answers answers) {
            HostResult.Answer answer = answers.byHost().get(pursuit.host.id());
            answered(
                    pursuit,
                    answer != null || pursuit.next == Next.LOOK_UP
                            ? answer
                            : new HostResult.Unreached(HostPing.NOT_IN_ROSTER));
        }
    }

    /** A question that did not get through is asked again, and counts for nothing. */
    private void failed(Pursuit pursuit, CallFailure failure) {
        Minion host = pursuit.host;
        boolean refused = failure.kind() == CallFailure.Kind.REFUSED;
        if (pursuit.next == Next.JOB && (refused || failure.kind() == CallFailure.Kind.NOT_SENT)) {
            host.job().takeBack(false);
        }
        if (refused && !host.isAtWork()) {
            steering.refused(failure.reason());
            stepProgress.abandon(host, failure.reason());
        } else if (pursuit.isCurrent()
                && (pursuit.next == Next.JOB || refused || failure.kind() == CallFailure.Kind.ERROR)) {
            answered(pursuit, new HostResult.Cut(failure.reason()));
        }
    }

    private void answered(Pursuit pursuit, HostResult.@Nullable Answer answer) {
        Minion host = pursuit.host;
        if (pursuit.next == Next.BOOT_ID) {
            bootIdRead(pursuit, answer);
            return;
        }
        if (answer instanceof HostResult.Unreached unreached && !host.job().hasReturned()) {
            host.job().takeBack(false);
            stepProgress.unreachable(host, unreached.reason());
        } else if (answer instanceof HostResult.Returned done
                && !host.job().hasReturned()
                && isResult(host, done.returned())) {
            returned(host, done.returned(), false);
        }
        if (!pursuit.isCurrent()) {
            return;
        }
        boolean restarts = host.job().step().restarts();
        host.job().explainWork(restarts ? RESTARTING : UNSURE);
        if (pursuit.next == Next.JOB) {
            pursuit.next = firstOfRound(host);
        } else if (restarts) {
            pursuit.next = Next.BOOT_ID;
        } else {
            endRound(pursuit);
        }
    }

    private void bootIdRead(Pursuit pursuit, HostResult.@Nullable Answer answer) {
        Minion host = pursuit.host;
        ProcessIdentity boot = answer instanceof HostResult.Returned read
                        && read.returned().retcode() == 0
                        && read.returned().value() instanceof String id
                        && !id.isBlank()
                ? ProcessIdentity.ofBoot(id)
                : null;
        if (pursuit.jid == null && boot != null) {
            host.job().identify(boot);
            host.job().becomeReady();
        } else if (pursuit.jid == null) {
            stepProgress.unreachable(
                    host,
                    answer instanceof HostResult.Unreached unreached
                            ? unreached.reason()
                            : Reason.Code.SSH_FAILED.because(
                                    "Its boot id could not be read, so a restart could not be recognised."));
        } else if (boot != null && boot.follows(requireNonNull(host.job().before()))) {
            stepProgress.succeeded(host, null);
        } else {
            endRound(pursuit);
        }
    }

    /** Only a round that began after the time was up can give the host up. */
    private void endRound(Pursuit pursuit) {
        Minion host = pursuit.host;
        Step step = host.job().step();
        String length = Text.seconds(timeOf(host));
        if (pursuit.isLastRound) {
            stepProgress.timedOut(
                    host,
                    step.restarts()
                            ? Reason.Code.RESTART_TIMEOUT.because(
                                    "It did not answer with a new boot id within " + length + ".")
                            : Reason.Code.SSH_TIMEOUT.because("No result came within " + length
                                    + ". The job may have run, and may still be running."));
        } else {
            pursuit.next = firstOfRound(host);
            pursuit.dueAt = time.now().plus(spec.timeouts().probeInterval());
        }
    }
}
