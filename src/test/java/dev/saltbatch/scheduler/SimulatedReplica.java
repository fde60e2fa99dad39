package dev.saltbatch.scheduler;

import dev.saltbatch.batch.Surroundings;
import dev.saltbatch.scheduler.port.Meter;
import dev.saltbatch.scheduler.port.StoreUnavailable;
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
        final Tenure tenure;
        MasterLoop loop;
        private Instant wakeAt = Instant.MAX;
        private boolean closed;

        Owner(Tenure tenure) {
            this.tenure = tenure;
        }

        void wakeIfWoken() {
            if (tenure.inbox().isWoken() && (!loop.isWaitingForDatabase() || tenure.hasEnded())) {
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
            Instant next = tenure.hasEnded() ? null : loop.turn();
            if (!tenure.hasEnded()) {
                wakeIn(Math.max(1, next.toEpochMilli() - world.time.instant().toEpochMilli()));
            } else if (!closed) {
                closed = true;
                owners.remove(this);
                loop.close();
                unlessDatabaseIsAway(() -> session.release(tenure.lease()));
            }
        }
    }

    final SimulatedDatabase.Session session;
    final List<Owner> owners = new ArrayList<>();
    private final Simulation world;
    private final LeaseKeeper keeper;
    private final JidSource jids;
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
        }
    }

    private void own(Tenure tenure) {
        var owner = new Owner(tenure);
        var link = new SimulatedLink(world, world.sites.get(tenure.lease().master()), this, tenure.lease());
        owner.loop = new MasterLoop(
                tenure,
                link,
                session,
                world.time,
                new Surroundings(link.profile(), jids, world.random),
                work -> world.time.after(world.random.nextInt(20), () -> run(work)),
                new Meter() {});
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
