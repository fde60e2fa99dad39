package dev.saltbatch.scheduler;

import dev.saltbatch.BatchLog;
import dev.saltbatch.batch.Backoff;
import dev.saltbatch.batch.BatchState;
import dev.saltbatch.batch.Decision;
import dev.saltbatch.batch.Effect;
import dev.saltbatch.batch.Link;
import dev.saltbatch.batch.Reason;
import dev.saltbatch.batch.Surroundings;
import dev.saltbatch.scheduler.port.Meter;
import dev.saltbatch.scheduler.port.OwnerStore;
import dev.saltbatch.scheduler.port.SaltMaster;
import dev.saltbatch.scheduler.port.StoreUnavailable;
import java.time.Duration;
import java.time.Instant;
import java.time.InstantSource;
import java.util.ArrayDeque;
import java.util.Arrays;
import java.util.Collections;
import java.util.Deque;
import java.util.Objects;
import java.util.concurrent.Executor;
import org.jspecify.annotations.Nullable;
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
    private static final Logger log = LoggerFactory.getLogger(MasterLoop.class);

    private final Tenure tenure;
    private final OwnerStore store;
    private final InstantSource clock;
    private final Meter meter;
    private final Quarantine quarantine;
    private final Intake intake;
    private final LiveBatches batches;
    private final Hearing hearing;
    private final Calls calls;
    private final Outbox outbox;
    private final TimeLookups timeLookups;
    private final Backoff database;
    private final Deque<Turn> uncommitted = new ArrayDeque<>();
    private final Lingering lingering = new Lingering();
    private final Warnings warnings = new Warnings();
    private boolean databaseAway;
    private @Nullable Reason reported = HANDING_OVER;

    MasterLoop(
            Tenure tenure,
            SaltMaster master,
            OwnerStore store,
            InstantSource clock,
            Surroundings surroundings,
            Executor background,
            Meter meter) {
        this.meter = meter;
        this.tenure = tenure;
        this.store = store;
        this.clock = clock;
        quarantine = new Quarantine(clock);
        intake = new Intake(master, store, surroundings, quarantine);
        batches = new LiveBatches(clock, surroundings.fleet(), quarantine, warnings, intake::stray);
        hearing = new Hearing(master, tenure.inbox(), clock, surroundings.random(), batches, meter);
        calls = new Calls(master, tenure, hearing, clock, meter);
        outbox = new Outbox(master, store, tenure, clock, surroundings.random());
        timeLookups = new TimeLookups(store, background, tenure.inbox(), clock);
        database = new Backoff(Duration.ofMillis(200), Duration.ofSeconds(2), surroundings.random());
    }

    /** May be called from any thread. */
    void agendaChanged() {
        tenure.inbox().add(intake::pollSoon);
    }

    /** Gathers inputs, decides, commits, then acts. Returns when the next turn is due if no input comes. */
    Instant turn() {
        Instant handOverBy = tenure.handOverBy();
        Instant next = database.retryAt();
        if (database.allows(clock.instant())) {
            try {
                next = work(handOverBy != null);
                database.reset();
                databaseAway = false;
            } catch (StoreUnavailable e) {
                if (!databaseAway) {
                    log.warn(
                            "The database does not answer; the batches of master {} wait.",
                            tenure.lease().master());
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
            tenure.end();
        }
        return earliest(next, handOverBy);
    }

    /** Whether inputs must wait for the time that {@link #turn} returned. */
    boolean isWaitingForDatabase() {
        return databaseAway;
    }

    private Instant work(boolean handingOver) {
        if (databaseAway) {
            store.report(tenure.lease(), reported); // until this works, inputs stay in the inbox, which is bounded
        }
        commitAndAct();
        tenure.inbox().take(INPUTS_PER_TURN).forEach(Runnable::run);
        Instant now = clock.instant();
        Instant streamDue = hearing.tick(now);
        if (handingOver) {
            calls.abandonWaiting(HANDING_OVER);
        } else {
            intake.poll(batches, now);
        }
        var turn = new Turn(batches.decide(link(handingOver, now), now), intake.takeApplied(), outbox.takeDone());
        turn.decided().forEach(this::lookUpTimes);
        if (handingOver || quarantine.hasNews() || !lingering.keep(turn, now)) {
            uncommitted.add(lingering.join(turn));
        }
        commitAndAct();
        if (handingOver || tenure.hasEnded()) {
            return now.plus(LeaseKeeper.HAND_OVER);
        }
        Instant callsDue = calls.send(clock.instant());

        quarantine.explain(store, tenure.lease());
        report(hearing.link(calls.stall(now)));
        Instant overdue = calls.overdueAt().isAfter(now) ? calls.overdueAt() : Instant.MAX;
        Instant due = earliest(
                lingering.dueAt(),
                streamDue,
                callsDue,
                overdue,
                outbox.send(now, calls.jobsInFlight() > 0),
                intake.nextPoll(),
                timeLookups.start(now),
                batches.nextWake());
        return tenure.inbox().isEmpty() ? due : now;
    }

    private void report(Link link) {
        Reason problem = link.problem() != null ? link.problem() : link.stall();
        if (!Objects.equals(problem, reported)) {
            store.report(tenure.lease(), problem);
            reported = problem;
        }
    }

    private Link link(boolean handingOver, Instant now) {
        Reason stall = calls.stall(now);
        if (stall != null) {
            hearing.outage();
        }
        return handingOver ? new Link(HANDING_OVER, null, Instant.EPOCH, Instant.EPOCH) : hearing.link(stall);
    }

    private void commitAndAct() {
        warnings.write(store, tenure.lease()); // first, so that whoever waits for a batch's end sees them
        while (!uncommitted.isEmpty() && !tenure.hasEnded()) {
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
            if (commit.isEmpty() || store.commit(tenure.lease(), commit)) {
                return true;
            }
            tenure.end();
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

    private void lookUpTimes(LiveBatches.Decided decided) {
        for (Effect effect : decided.decision().effects()) {
            if (effect instanceof Effect.LookUpTimes lookup) {
                timeLookups.add(
                        decided.live().jid,
                        lookup.minions(),
                        times -> batches.tell(decided.live(), (batch, now) -> batch.expect(times)));
            }
        }
    }

    private void act(LiveBatches.Decided decided) {
        LiveBatches.Live live = decided.live();
        Decision decision = decided.decision();
        BatchState state = decision.changes().status().state();
        if ((state == BatchState.PAUSED || state == BatchState.STOPPING)
                && !decision.changes().history().isEmpty()) {
            calls.withdrawJob(live.jid);
        }
        for (Effect effect : decision.effects()) {
            if (effect instanceof Effect.Send send) {
                calls.publish(
                        live.jid,
                        send.publish(),
                        decided.returnedAt(),
                        result -> batches.tell(live, (batch, now) -> batch.published(send.publish(), result, now)));
            } else if (effect instanceof Effect.ReadCache cache) {
                calls.read(
                        cache.read(),
                        result -> batches.tell(live, (batch, now) -> batch.cacheRead(cache.read(), result, now)));
            }
        }
        decision.changes().history().forEach(entry -> BatchLog.write(log.atInfo(), live.jid, entry.text()));

        meter.committed(decision.changes());
        if (!decision.changes().announcements().isEmpty()) {
            outbox.filled();
        }
        if (state.isFinished()) {
            batches.drop(live);
        }
    }

    boolean holdsNoBatch() {
        return batches.isEmpty();
    }

    void close() {
        hearing.close();
    }

    private static Instant earliest(Instant... times) {
        return Collections.min(Arrays.asList(times));
    }
}
