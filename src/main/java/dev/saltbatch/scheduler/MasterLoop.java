package dev.saltbatch.scheduler;

import dev.saltbatch.batch.Input;
import dev.saltbatch.batch.MasterContext;
import dev.saltbatch.batch.decision.Decision;
import dev.saltbatch.batch.decision.Effect;
import dev.saltbatch.batch.decision.SilenceResult;
import dev.saltbatch.batch.master.StreamStatus;
import dev.saltbatch.batch.model.Reason;
import dev.saltbatch.batch.pool.PoolLedger;
import dev.saltbatch.batch.state.StoreUnavailable;
import dev.saltbatch.batch.time.Backoff;
import dev.saltbatch.logging.BatchLog;
import dev.saltbatch.monitor.Monitors;
import dev.saltbatch.salt.SaltMaster;
import dev.saltbatch.salt.peers.Peers;
import java.time.Duration;
import java.time.Instant;
import java.time.InstantSource;
import java.util.ArrayDeque;
import java.util.Arrays;
import java.util.Collections;
import java.util.Deque;
import java.util.List;
import java.util.concurrent.Executor;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/**
 * Runs one master's batches under one lease. It has no thread of its own: whoever calls {@link #turn} is the one
 * logical thread, in the service and in the simulation alike.
 */
final class MasterLoop {
    private static final int INPUTS_PER_TURN = 10_000;

    private static final Reason HANDING_OVER =
            Reason.Code.STREAM_DOWN.because("Waiting for a replica to take over this master.");
    private static final StreamStatus NOT_LISTENING =
            new StreamStatus(HANDING_OVER, null, Instant.EPOCH, Instant.EPOCH);
    private static final Logger log = LoggerFactory.getLogger(MasterLoop.class);

    private final HeldLease heldLease;
    private final Lease lease;
    private final Inbox inbox;
    private final OwnerStore store;
    private final InstantSource clock;
    private final LoopMetrics metrics;
    private final Monitors monitors;
    private final SetAsideBatches setAsideBatches;
    private final BatchLoader loader;
    private final LiveBatches batches;
    private final Peers peers;
    private final MasterCalls calls;
    private final Outbox outbox;
    private final AwaitedMinions awaited;
    private final TimeLookups timeLookups;
    private final Backoff database;
    private final Deque<Turn> uncommitted = new ArrayDeque<>();
    private final PoolLedger pools;
    private final CommitBuffer commitBuffer;
    private final Warnings warnings = new Warnings();
    private boolean databaseAway;
    private OwnerStore.Report reported = new OwnerStore.Report(HANDING_OVER, null, List.of());

    MasterLoop(
            HeldLease heldLease,
            SaltMaster master,
            OwnerStore store,
            InstantSource clock,
            MasterContext masterContext,
            Executor background,
            Monitors monitors,
            LoopMetrics metrics) {
        this.monitors = monitors;
        this.metrics = metrics;
        this.heldLease = heldLease;
        this.lease = heldLease.lease();
        this.inbox = heldLease.inbox();
        this.store = store;
        this.clock = clock;
        pools = masterContext.poolLedger();
        commitBuffer = new CommitBuffer(pools);
        setAsideBatches = new SetAsideBatches(clock);
        loader = new BatchLoader(master, store, masterContext, setAsideBatches);
        awaited = new AwaitedMinions(master.name(), store, masterContext.freshJids(), clock);
        batches = new LiveBatches(clock, masterContext, setAsideBatches, warnings, awaited, loader::stray);
        peers = new Peers(master, masterContext.routes(), inbox, clock, masterContext.random(), batches, metrics);
        calls = new MasterCalls(master, heldLease, peers, clock, metrics);
        outbox = new Outbox(master, peers, store, heldLease, clock, masterContext.random());
        timeLookups = new TimeLookups(store, background, inbox, clock);
        database = new Backoff(Duration.ofMillis(200), Duration.ofSeconds(2), masterContext.random());
    }

    /** May be called from any thread. */
    void workArrived() {
        inbox.add(loader::pollSoon);
    }

    /** Gathers inputs, decides, commits, then acts. Returns when the next turn is due if no input comes. */
    Instant turn() {
        Instant handOverBy = heldLease.handOverBy();
        Instant next = database.retryAt();
        if (database.allows(clock.instant())) {
            try {
                next = work(handOverBy != null);
                database.reset();
                databaseAway = false;
            } catch (StoreUnavailable e) {
                if (!databaseAway) {
                    log.warn("{} The batches of master {} wait.", e.getMessage(), lease.master());
                }
                databaseAway = true;
                database.failed(clock.instant());
                next = database.retryAt();
            }
        }
        if (handOverBy == null) {
            return next;
        }
        if (!clock.instant().isBefore(handOverBy)
                || (!databaseAway && calls.jobsInFlight() == 0 && !outbox.isSending())) {
            heldLease.end();
        }
        return earliest(next, handOverBy);
    }

    /** Whether inputs must wait for the time that {@link #turn} returned. */
    boolean isWaitingForDatabase() {
        return databaseAway;
    }

    private Instant work(boolean handingOver) {
        if (databaseAway) {
            // Until this works, inputs stay in the inbox, which is bounded.
            store.report(lease, reported);
        }
        commitAndAct();
        pools.setTime(clock.instant());
        inbox.take(INPUTS_PER_TURN).forEach(Runnable::run);
        Instant now = clock.instant();
        pools.setTime(now);
        if (handingOver) {
            calls.abandonWaiting(HANDING_OVER);
        } else {
            loader.poll(batches, now);
        }
        // Only now are the batches there to hear a replay.
        Instant streamDue = peers.tick(now, batches.isEmpty(), () -> store.cursor(lease.master()));
        StreamStatus stream = peers.status(calls.stall(now));
        pools.advance(handingOver ? NOT_LISTENING : stream);
        var turn = new Turn(
                batches.decide(handingOver ? NOT_LISTENING : stream, now),
                List.of(),
                loader.takeApplied(),
                outbox.takeDone(),
                batches.anyChecksForRestore() ? null : peers.cursor());
        turn.decided().forEach(this::askAtOnce);
        if (handingOver || setAsideBatches.hasNews() || !commitBuffer.keep(turn, now)) {
            uncommitted.add(commitBuffer.join(turn));
        }
        commitAndAct();
        if (handingOver || heldLease.hasEnded()) {
            return now.plus(LeaseKeeper.HAND_OVER);
        }
        Instant awaitedDue = awaited.tick(now, stream, calls);
        pools.decide().forEach(call -> calls.publish(call.publish().jid(), call.publish(), null, call.reply()));
        Instant callsDue = calls.send(clock.instant());

        setAsideBatches.explain(store, lease);
        report(stream);
        Instant overdue = calls.overdueAt().isAfter(now) ? calls.overdueAt() : Instant.MAX;
        Instant due = earliest(
                commitBuffer.dueAt(),
                streamDue,
                awaitedDue,
                pools.nextWake(),
                callsDue,
                overdue,
                outbox.send(now, calls.precedence(now)),
                loader.nextPoll(),
                timeLookups.start(now),
                batches.nextWake());
        return inbox.isEmpty() ? due : now;
    }

    private void report(StreamStatus streamStatus) {
        Reason problem = streamStatus.problem() != null ? streamStatus.problem() : streamStatus.stall();
        var report = new OwnerStore.Report(problem, problem == null ? peers.streamKind() : null, peers.eachStatus());
        if (!report.equals(reported)) {
            store.report(lease, report);
            reported = report;
        }
    }

    private void commitAndAct() {
        warnings.write(store, lease); // first, so that whoever waits for a batch's end sees them
        while (!uncommitted.isEmpty() && !heldLease.hasEnded()) {
            Turn turn = uncommitted.element();
            boolean committed = commit(turn);
            uncommitted.remove();
            if (committed) {
                turn.decided().forEach(decided -> batches.guarded(decided.live(), () -> act(decided)));
            }
        }
    }

    private boolean commit(Turn turn) {
        try {
            OwnerStore.Commit commit = turn.toCommit();
            if (commit.isEmpty() || store.commit(lease, commit)) {
                return true;
            }
            heldLease.end();
        } catch (StoreUnavailable e) {
            throw e;
        } catch (RuntimeException e) {
            isolate(turn, e);
        }
        return false;
    }

    /** The database refused something. Finds the batch that it belongs to, so that the others can go on. */
    private void isolate(Turn turn, RuntimeException cause) {
        if (turn.isMixed()) {
            uncommitted.addAll(turn.split());
        } else if (turn.decided().isEmpty()) {
            throw cause;
        } else {
            batches.setAside(turn.decided().get(0).live(), cause);
        }
    }

    /** Starts the questions that need no commit. */
    private void askAtOnce(LiveBatches.Decided decided) {
        LiveBatches.Live live = decided.live();
        for (Effect effect : decided.decision().effects()) {
            if (effect instanceof Effect.LookUpTimes lookup) {
                timeLookups.add(live.jid, lookup.minions(), times -> batches.tell(live, new Input.TimesFound(times)));
            } else if (effect instanceof Effect.AskGates ask) {
                monitors.ask(
                        ask.gates(),
                        ask.since(),
                        inbox.carrying(read -> batches.tell(live, new Input.GatesRead(read))));
            }
        }
    }

    private void act(LiveBatches.Decided decided) {
        LiveBatches.Live live = decided.live();
        Decision decision = decided.decision();

        for (Effect effect : decision.effects()) {
            if (effect instanceof Effect.Withdraw) {
                calls.withdrawJob(live.jid);
            } else if (effect instanceof Effect.Send send) {
                calls.publish(
                        live.jid,
                        send.publish(),
                        decided.returnedAt(),
                        result -> batches.tell(live, new Input.Published(send.publish(), result)));
            } else if (effect instanceof Effect.CallHosts hosts) {
                calls.callHosts(
                        hosts.call(), result -> batches.tell(live, new Input.HostsAnswered(hosts.call(), result)));
            } else if (effect instanceof Effect.ReadCache cache) {
                calls.read(cache.read(), result -> batches.tell(live, new Input.CacheAnswered(cache.read(), result)));
            } else if (effect instanceof Effect.LookUpPublish lookUp) {
                peers.lookUp(
                        lookUp.query(),
                        answer -> batches.tell(live, new Input.PublishLookedUp(lookUp.query(), answer)));
            } else if (effect instanceof Effect.Silence silence) {
                monitors.silence(live.jid, silence, inbox.carrying(result -> silenced(live, silence, result)));
            } else if (effect instanceof Effect.EndSilence end) {
                monitors.endSilence(
                        end.monitor(), end.id(), () -> inbox.add(() -> batches.tell(live, new Input.SilenceEnded())));
            }
        }
        decision.changes().history().forEach(entry -> BatchLog.write(log.atInfo(), live.jid, entry.text()));

        metrics.committed(decision.changes());
        if (!decision.changes().announcements().isEmpty()) {
            outbox.filled();
        }
        if (decision.changes().status().state().isFinished()) {
            batches.drop(live);
            calls.dropProbesOf(live.jid);
        }
    }

    boolean holdsNoBatch() {
        return batches.isEmpty() && pools.holdsNoBatch();
    }

    void close() {
        peers.close();
    }

    private static Instant earliest(Instant... times) {
        return Collections.min(Arrays.asList(times));
    }

    private void silenced(LiveBatches.Live live, Effect.Silence silence, SilenceResult result) {
        if (batches.find(live.jid) == null && result.id() != null) {
            monitors.endSilence(silence.monitor(), result.id(), () -> {});
        }
        batches.tell(live, new Input.Silenced(silence.minion(), result));
    }
}
