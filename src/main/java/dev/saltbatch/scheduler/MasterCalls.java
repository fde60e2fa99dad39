package dev.saltbatch.scheduler;

import dev.saltbatch.batch.master.CacheRead;
import dev.saltbatch.batch.master.CacheResult;
import dev.saltbatch.batch.master.CallFailure;
import dev.saltbatch.batch.master.HostCall;
import dev.saltbatch.batch.master.HostResult;
import dev.saltbatch.batch.master.Publish;
import dev.saltbatch.batch.master.PublishResult;
import dev.saltbatch.batch.model.Call;
import dev.saltbatch.batch.model.Jid;
import dev.saltbatch.batch.model.Reason;
import dev.saltbatch.salt.SaltMaster;
import dev.saltbatch.salt.peers.Peers;
import java.time.Duration;
import java.time.Instant;
import java.time.InstantSource;
import java.util.ArrayDeque;
import java.util.Comparator;
import java.util.Deque;
import java.util.List;
import java.util.Optional;
import java.util.function.Consumer;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * The calls to one master: a few at a time, jobs first. The waiting lines are bounded because each batch has only
 * one slice, run_on_limit jobs for each executor, one round of probes and one cache read out.
 */
final class MasterCalls {
    private static final int PUBLISHES_AT_ONCE = 8;
    private static final int READS_AT_ONCE = 2;
    private static final Duration OVERDUE = Duration.ofSeconds(5);
    private static final Duration JOB_PRECEDENCE = Duration.ofMillis(500);
    private static final Duration BEHIND_PRECEDENCE = Duration.ofSeconds(3);
    private static final Reason STALLED =
            Reason.Code.MASTER_UNREACHABLE.because("The master is not answering; it may be down or overloaded.");

    private record Outgoing(
            Jid batch, Publish publish, @Nullable Instant returnedAt, Instant since, Consumer<PublishResult> reply) {
        boolean isJob() {
            return publish.purpose() == Publish.Purpose.JOB;
        }
    }

    private record Sent(Outgoing call, Instant at) {}

    private final SaltMaster master;
    private final HeldLease heldLease;
    private final Peers peers;
    private final StreamPace pace;
    private final InstantSource clock;
    private final LoopMetrics metrics;
    private final Deque<Outgoing> jobs = new ArrayDeque<>();
    private final Deque<Outgoing> others = new ArrayDeque<>();
    private final Deque<Sent> inFlight = new ArrayDeque<>();
    private final Deque<Runnable> reads = new ArrayDeque<>();
    private int reading;
    private Instant nextPublish = Instant.EPOCH;
    private boolean lastWasJob;

    MasterCalls(SaltMaster master, HeldLease heldLease, Peers peers, InstantSource clock, LoopMetrics metrics) {
        this.clock = clock;
        this.metrics = metrics;
        this.master = master;
        this.heldLease = heldLease;
        this.peers = peers;
        this.pace = new StreamPace(peers::awaitsEchoOf);
    }

    /** {@code returnedAt} is when the return arrived that led to it, if one did. */
    void publish(Jid batch, Publish publish, @Nullable Instant returnedAt, Consumer<PublishResult> reply) {
        (publish.purpose() == Publish.Purpose.JOB ? jobs : others)
                .add(new Outgoing(batch, publish, returnedAt, clock.instant(), reply));
    }

    void read(CacheRead read, Consumer<CacheResult> reply) {
        reads.add(() -> peers.readCache(read, result -> {
            reading--;
            metrics.cacheRead(!(result instanceof CallFailure));
            reply.accept(result);
        }));
    }

    /** Returns when to call again, if the cap on publishes or a slow stream holds one back. */
    Instant send(Instant now) {
        pace.catchUp(now);
        Outgoing next = next(now);
        for (; next != null && !now.isBefore(nextPublish); next = next(now)) {
            Outgoing call = next;
            (call.isJob() ? jobs : others).remove(call);
            nextPublish = now.plus(master.publishSpacing());
            lastWasJob = call.isJob();
            var sent = new Sent(call, now);
            inFlight.add(sent);
            peers.publish(call.publish, () -> mayLeave(call), result -> replied(sent, result));
        }
        while (reading < READS_AT_ONCE && !reads.isEmpty()) {
            reading++;
            reads.remove().run();
        }
        return next != null
                ? nextPublish
                : Stream.concat(jobs.stream(), others.stream())
                        .map(call -> pace.leavesAt(call.batch, call.since))
                        .filter(now::isBefore)
                        .min(Comparator.naturalOrder())
                        .orElse(Instant.MAX);
    }

    private Optional<Outgoing> firstDue(Deque<Outgoing> line, Instant now) {
        return line.stream()
                .filter(call -> !now.isBefore(pace.leavesAt(call.batch, call.since)))
                .findFirst();
    }

    /** Jobs go first, but never keep pings and probes out: they leave them room and, under a cap, every second turn. */
    private @Nullable Outgoing next(Instant now) {
        if (inFlight.size() >= PUBLISHES_AT_ONCE) {
            return null;
        }
        boolean yields = jobsInFlight() >= PUBLISHES_AT_ONCE - 2
                || (lastWasJob && !master.publishSpacing().isZero());
        Optional<Outgoing> other = firstDue(others, now);
        return other.isPresent() && yields
                ? other.get()
                : firstDue(jobs, now)
                        .filter(job -> peers.isReadyFor(job.publish))
                        .or(() -> other)
                        .orElse(null);
    }

    /** Asked on another thread, just before the publish is written to the socket. */
    private boolean mayLeave(Outgoing call) {
        if (call.returnedAt != null && call.isJob()) {
            metrics.refilled(Duration.between(call.returnedAt, clock.instant()));
        }
        return heldLease.isValid();
    }

    private void replied(Sent sent, PublishResult result) {
        inFlight.remove(sent);
        metrics.published(sent.call.publish.purpose(), !(result instanceof CallFailure));
        if (result instanceof CallFailure failure && failure.isOutage()) {
            abandonWaiting(failure.reason());
        }
        pace.taken(sent.call.batch, sent.call.publish, clock.instant());
        sent.call.reply.accept(result);
    }

    /** Fails the publishes that have not left. Sending them to a master that is away would leave their fate unknown. */
    void abandonWaiting(Reason reason) {
        for (Deque<Outgoing> line : List.of(jobs, others)) {
            while (!line.isEmpty()) {
                line.remove().reply.accept(new CallFailure(CallFailure.Kind.NOT_SENT, reason));
            }
        }
    }

    /** Takes back the batch's slices that have not left. */
    void withdrawJob(Jid batch) {
        jobs.stream().filter(call -> call.batch.equals(batch)).toList().forEach(call -> {
            jobs.remove(call);
            call.reply.accept(CallFailure.WITHDRAWN);
        });
    }

    /** A batch that has ended need not ask whether its jobs still run. */
    void dropProbesOf(Jid batch) {
        others.removeIf(call ->
                call.batch.equals(batch) && call.publish.call().toString().equals(Call.FIND_JOB));
    }

    /** How long a start or done event lets other calls go first. Its runner would slow them, and the stream. */
    Duration precedence(Instant now) {
        return pace.isBehind(now) ? BEHIND_PRECEDENCE : jobsInFlight() > 0 ? JOB_PRECEDENCE : Duration.ZERO;
    }

    long jobsInFlight() {
        return inFlight.stream().filter(sent -> sent.call.isJob()).count();
    }

    Instant overdueAt() {
        return inFlight.isEmpty() ? Instant.MAX : inFlight.element().at.plus(OVERDUE);
    }

    @Nullable
    Reason stall(Instant now) {
        return now.isBefore(overdueAt()) ? null : STALLED;
    }

    /** These wait in no line here: the batches share {@code max-ssh-calls} before they store a job as sent. */
    void callHosts(HostCall call, Consumer<HostResult> reply) {
        peers.callHosts(call, heldLease::isValid, reply);
    }
}
