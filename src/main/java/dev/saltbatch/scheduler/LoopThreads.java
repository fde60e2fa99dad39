package dev.saltbatch.scheduler;

import dev.saltbatch.batch.MasterContext;
import dev.saltbatch.batch.state.StoreUnavailable;
import dev.saltbatch.logging.Redacted;
import dev.saltbatch.monitor.Monitors;
import dev.saltbatch.salt.JidSource;
import dev.saltbatch.salt.Masters;
import dev.saltbatch.salt.SaltMaster;
import dev.saltbatch.setup.Vital;
import dev.saltbatch.store.sql.Signals;
import dev.saltbatch.upgrade.SchemaWatch;
import java.time.Duration;
import java.time.Instant;
import java.time.InstantSource;
import java.util.Map;
import java.util.Optional;
import java.util.Random;
import java.util.UUID;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.Executor;
import java.util.concurrent.Semaphore;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.locks.LockSupport;
import org.jspecify.annotations.Nullable;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;
import org.springframework.context.SmartLifecycle;
import org.springframework.context.event.ContextClosedEvent;
import org.springframework.context.event.EventListener;
import org.springframework.stereotype.Component;
import reactor.core.scheduler.Schedulers;

/** Gives the lease keeper a thread, and each master that it wins one more. */
@Component
class LoopThreads implements SmartLifecycle, Vital {
    /** Far longer than any call to the database may take. */
    private static final Duration STUCK = Duration.ofMinutes(10);

    private static final Logger log = LoggerFactory.getLogger(LoopThreads.class);

    private final Masters masters;
    private final OwnerStore store;
    private final LeaseStore leases;
    private final JidSource jids;
    private final InstantSource clock;
    private final LoopMetrics.Source metricsByMaster;
    private final Monitors monitors;
    private final LeaseKeeper keeper;
    private final Map<MasterLoop, Thread> threads = new ConcurrentHashMap<>();
    private final Map<String, MasterLoop> loops = new ConcurrentHashMap<>();
    private final Semaphore leaseFreed = new Semaphore(0);
    private final Thread keeperThread = new Thread(this::keepLeases, "leases");
    private final Map<Thread, Long> lastTurnNanos = new ConcurrentHashMap<>();
    private volatile boolean running;

    LoopThreads(
            Masters masters,
            OwnerStore store,
            LeaseStore leases,
            Signals signals,
            JidSource jids,
            InstantSource clock,
            Monitors monitors,
            LoopMetrics.Source metricsByMaster) {
        this.monitors = monitors;
        this.metricsByMaster = metricsByMaster;
        this.masters = masters;
        this.store = store;
        this.leases = leases;
        this.jids = jids;
        this.clock = clock;
        this.keeper = new LeaseKeeper(UUID.randomUUID().toString(), masters.names(), leases, jids, clock, this::own);
        signals.subscribe(Signals.Topic.LEASE, master -> leaseFreed.release());
        signals.subscribe(
                Signals.Topic.AGENDA,
                master -> Optional.ofNullable(loops.get(master)).ifPresent(MasterLoop::workArrived));
    }

    @Override
    public void start() {
        running = true;
        keeper.tick(); // the API must not make a JID before this replica has its number
        keeperThread.start();
    }

    /** Starts before the web server takes requests. */
    @Override
    public int getPhase() {
        return 0;
    }

    private void keepLeases() {
        try {
            while (running) {
                lastTurnNanos.put(keeperThread, System.nanoTime());
                if (leaseFreed.tryAcquire(LeaseKeeper.INTERVAL.toMillis(), TimeUnit.MILLISECONDS)) {
                    leaseFreed.drainPermits();
                }
                if (running) {
                    unlessDatabaseIsAway(keeper::tick);
                }
            }
        } catch (InterruptedException e) {
            Thread.currentThread().interrupt();
        }
    }

    private void own(HeldLease heldLease) {
        SaltMaster master = masters.named(heldLease.lease().master()).orElseThrow();
        var context = new MasterContext(master.profile(), master.peerNames(), jids, new Random());
        Executor background = Schedulers.boundedElastic()::schedule;
        LoopMetrics metrics = metricsByMaster.of(master.name());
        var loop = new MasterLoop(heldLease, master, store, clock, context, background, monitors, metrics);
        var thread = new Thread(() -> run(loop, heldLease, metrics), "master-" + master.name());
        loops.put(master.name(), loop);
        threads.put(loop, thread);
        thread.start();
    }

    private void run(MasterLoop loop, HeldLease heldLease, LoopMetrics metrics) {
        Lease lease = heldLease.lease();
        metrics.owning(true);
        try {
            while (!heldLease.hasEnded()) {
                lastTurnNanos.put(Thread.currentThread(), System.nanoTime());
                Instant next = loop.turn();
                Duration idle = Duration.between(clock.instant(), next);
                if (loop.isWaitingForDatabase()) {
                    TimeUnit.MILLISECONDS.sleep(idle.toMillis() + 1);
                } else {
                    heldLease.inbox().await(idle.isNegative() ? Duration.ZERO : idle);
                }
            }
        } catch (InterruptedException e) {
            Thread.currentThread().interrupt();
        } catch (RuntimeException e) {
            log.error("The loop of master {} failed, and begins anew.", lease.master(), Redacted.of(e));
            LockSupport.parkNanos(LeaseKeeper.INTERVAL.toNanos()); // or a lasting fault would spin
        } finally {
            heldLease.end();
            loop.close();
            metrics.owning(false);
            loops.remove(lease.master(), loop);
            unlessDatabaseIsAway(() -> leases.release(lease));
            threads.remove(loop);
            lastTurnNanos.remove(Thread.currentThread());
            log.info("No longer running the batches of master {} (epoch {}).", lease.master(), lease.epoch());
        }
    }

    @Override
    public @Nullable String failure() {
        if (running && keeperThread.getState() == Thread.State.TERMINATED) {
            return "The thread that keeps its leases has ended.";
        }
        return lastTurnNanos.entrySet().stream()
                .filter(turn -> System.nanoTime() - turn.getValue() > STUCK.toNanos())
                .findFirst()
                .map(turn -> "The thread " + turn.getKey().getName() + " is stuck.")
                .orElse(null);
    }

    private static void unlessDatabaseIsAway(Runnable work) {
        try {
            work.run();
        } catch (StoreUnavailable e) {
            log.debug("The database does not answer; leases expire by themselves.");
        } catch (RuntimeException e) {
            log.error("The leases could not be kept.", Redacted.of(e));
        }
    }

    /** Runs as soon as the service begins to stop: the hand-over must not wait for the last response. */
    @Override
    @EventListener({ContextClosedEvent.class, SchemaWatch.Outdated.class})
    public void stop() {
        running = false;
        leaseFreed.release();
        try {
            keeperThread.join(LeaseKeeper.TERM.toMillis());
            unlessDatabaseIsAway(keeper::leave);
            for (Thread thread : threads.values()) {
                thread.join(LeaseKeeper.TERM.toMillis());
            }
        } catch (InterruptedException e) {
            Thread.currentThread().interrupt();
        }
    }

    @Override
    public boolean isRunning() {
        return running;
    }
}
