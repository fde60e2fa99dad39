package dev.saltbatch.scheduler;

import dev.saltbatch.batch.MasterContext;
import dev.saltbatch.batch.state.StoreUnavailable;
import dev.saltbatch.salt.JidSource;
import java.time.Instant;
import java.util.ArrayList;
import java.util.List;

/** One process: the real lease keeper and the real loops, driven by virtual time where the service has threads. */
final class SimulatedReplica {
    /** The process dies. An error, so that nothing in the service catches it. */
    private static final class Death extends Error {
        private static final long serialVersionUID = 1;

        Death() {
            super(null, null, false, false);
        }
    }

    /** A loop, and when its thread would next wake. */
    final class Owner {
        final HeldLease heldLease;
        MasterLoop loop;
        private Instant wakeAt = Instant.MAX;
        private boolean closed;

        Owner(HeldLease heldLease) {
            this.heldLease = heldLease;
        }

        void wakeIfWoken() {
            if (heldLease.inbox().isWoken() && (!loop.isWaitingForDatabase() || heldLease.hasEnded())) {
                wakeIn(world.random.nextInt(3));
            }
        }

        private void wakeIn(long millis) {
            Instant at = world.time.instant().plusMillis(millis);
            if (!closed && at.isBefore(wakeAt)) {
                wakeAt = at;
                world.time.after(millis, () -> {
                    if (at.equals(wakeAt)) {
                        run(this::turn);
                    }
                });
            }
        }

        private void turn() {
            wakeAt = Instant.MAX;
            Instant next = heldLease.hasEnded() ? null : loop.turn();
            if (!heldLease.hasEnded()) {
                wakeIn(Math.max(1, next.toEpochMilli() - world.time.instant().toEpochMilli()));
            } else if (!closed) {
                closed = true;
                owners.remove(this);
                loop.close();
                unlessDatabaseIsAway(() -> session.release(heldLease.lease()));
            }
        }
    }

    final SimulatedDatabase.Session session;
    final JidSource jids;
    final List<Owner> owners = new ArrayList<>();
    private final Simulation world;
    private final LeaseKeeper keeper;

    private final List<Runnable> whileFrozen = new ArrayList<>();
    private boolean alive = true;
    private boolean stopping;
    private boolean frozen;
    private int stepsToLive = -1;

    SimulatedReplica(Simulation world, int number) {
        this.world = world;
        this.session = world.database.new Session(this);
        this.jids = new JidSource(world.time);
        this.keeper = new LeaseKeeper(
                Integer.toString(number), List.copyOf(world.sites.keySet()), session, jids, world.time, this::own);
        world.time.after(world.random.nextInt(500), () -> run(this::keepLeases));
    }

    private void keepLeases() {
        if (!stopping) {
            world.time.after(LeaseKeeper.INTERVAL.toMillis(), () -> run(this::keepLeases));
            unlessDatabaseIsAway(keeper::tick);
            unlessDatabaseIsAway(() -> world.rollouts.decideAll(this));
            unlessDatabaseIsAway(() -> world.phases.decideIfDue(this));
        }
    }

    private void own(HeldLease heldLease) {
        var owner = new Owner(heldLease);
        var link = SimulatedLink.to(world.sites.get(heldLease.lease().master()), world, this, heldLease.lease());
        owner.loop = new MasterLoop(
                heldLease,
                link,
                session,
                world.time,
                new MasterContext(link.profile(), link.peerNames(), jids, world.random),
                work -> world.time.after(world.random.nextInt(20), () -> run(work)),
                new SimulatedMonitors(world, this),
                new LoopMetrics() {});
        owners.add(owner);
        owner.wakeIn(0);
    }

    /** Runs something in this process: now, after it thaws, or never. */
    void run(Runnable work) {
        if (alive && frozen) {
            whileFrozen.add(work);
        } else if (alive) {
            try {
                work.run();
                owners.forEach(Owner::wakeIfWoken);
            } catch (Death death) {
                crash();
            }
        }
    }

    /** Serves a caller, who gets an error if the database is away. */
    void serve(Runnable request) {
        run(() -> unlessDatabaseIsAway(request));
    }

    /** Marks a point at which the process can die. */
    void step() {
        if (stepsToLive-- == 0 && !world.faults.healed) {
            throw new Death();
        }
    }

    void crashAfter(int steps) {
        stepsToLive = steps;
    }

    void crash() {
        if (alive) {
            alive = false;
            owners.forEach(owner -> owner.loop.close());
            world.replace(this);
        }
    }

    void stop() {
        run(() -> {
            stopping = true;
            unlessDatabaseIsAway(keeper::leave);
            world.time.after(1500, this::crash);
        });
    }

    /** On thawing, the keeper's thread may be the last to notice. */
    void freeze(long millis) {
        frozen = true;
        world.time.after(millis, () -> {
            frozen = false;
            List<Runnable> waiting = List.copyOf(whileFrozen);
            whileFrozen.clear();
            waiting.forEach(this::run);
        });
    }

    private static void unlessDatabaseIsAway(Runnable work) {
        try {
            work.run();
        } catch (StoreUnavailable away) {
            // as in the service: the next tick tries again, or the lease expires
        }
    }
}
