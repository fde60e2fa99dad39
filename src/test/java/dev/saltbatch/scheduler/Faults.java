package dev.saltbatch.scheduler;

import dev.saltbatch.fleet.SimulatedMaster;
import dev.saltbatch.fleet.SimulatedMinion;
import java.time.Instant;
import java.util.List;
import java.util.random.RandomGenerator;

/** Draws one run's faults, lets them strike, and heals them all. */
final class Faults {

    private static final int HOUR = 3_600_000;

    final double callRate;
    final double eventRate;
    final double statementRate;
    final double refusalRate;
    boolean healed;

    /** When all have healed. */
    Instant healedAt = Instant.EPOCH;

    private final Simulation world;
    private final RandomGenerator random;

    private int masterCrashes;

    Faults(Simulation world) {
        this.world = world;
        this.random = world.random;
        callRate = sometimes(0.3);
        eventRate = sometimes(0.2);
        statementRate = sometimes(0.1);
        refusalRate = sometimes(0.05);
    }

    private double sometimes(double most) {
        return random.nextInt(3) == 0 ? random.nextDouble(most) : 0;
    }

    boolean strikes(double rate) {
        return rate > 0 && !healed && random.nextDouble() < rate;
    }

    void plan() {
        long end = world.faultPeriod();
        for (Site site : world.sites.values()) {
            if (site.layout != null && end > 0 && random.nextBoolean()) {
                int lasting = 200 + random.nextInt(30_000);
                world.time.after(
                        random.nextInt(world.faultPeriod()), () -> crashMaster(site, world.pick(site.peers), lasting));
            }
        }
        for (int faults = random.nextInt(Math.min(9, world.faultPeriod())); faults > 0; faults--) {
            int at = random.nextInt(world.faultPeriod());
            int lasting = random.nextInt(3000) == 0 ? HOUR : 200 + random.nextInt(random.nextBoolean() ? 3000 : 15_000);
            world.time.after(at, () -> strike(lasting));
            end = Math.max(end, (long) at + lasting);
        }
        world.time.after(end, () -> healed = true);
        healedAt = world.time.instant().plusMillis(end);
        Instant start = world.time.instant();
        world.time.after(end + 600_000, () -> world.sites.values().forEach(site -> switchOnWhoIsAwaited(site, start)));
    }

    /** A minion that has died while its peer is gone for good is waited for, as it should be. So in the end a person switches it on. */
    private static void switchOnWhoIsAwaited(Site site, Instant start) {
        if (site.peers.stream().anyMatch(peer -> peer.isGoneForGood)) {
            site.master.minions.values().stream()
                    .filter(minion -> !minion.up && minion.downSince.isAfter(start))
                    .toList()
                    .forEach(site.master::revive);
        }
    }

    private void strike(int lasting) {
        SimulatedReplica replica = world.pick(world.replicas);
        Site site = world.pick(List.copyOf(world.sites.values()));
        SimulatedPeer peer = world.pick(site.peers);
        Instant until = world.time.instant().plusMillis(lasting);
        switch (random.nextInt(12)) {
            case 0, 1 -> replica.crashAfter(random.nextInt(40));
            case 2 -> replica.freeze(lasting);
            case 3 -> replica.stop();
            case 4 -> replica.session.cutUntil = until;
            case 5 -> world.database.awayUntil = until;
            case 6 -> {
                peer.apiAwayUntil = until;
                peer.breakStreams(() -> false);
            }
            case 7 -> peer.breakStreams(random::nextBoolean);
            case 8 -> {
                site.lagsUntil = until;
                site.lagMillis = random.nextInt(15_000);
            }
            case 9 -> crashMaster(site, peer, lasting);
            case 10 -> blackOut(world.pick(List.copyOf(site.master.minions.values())), lasting);
            default -> {
                SimulatedMinion minion = world.pick(List.copyOf(site.master.minions.values()));
                site.master.kill(minion);

                world.time.after(lasting, () -> site.master.revive(minion));
            }
        }
    }

    void blackOut(SimulatedMinion minion, int lasting) {
        minion.blackout = true;
        world.time.after(lasting, () -> {
            minion.blackout = false;
            minion.lastBroken = world.time.instant();
        });
    }

    /** Twice at most: more could keep a minion away for longer than {@code lost_after}, the promises' own bound. */
    private void crashMaster(Site site, SimulatedPeer peer, int lasting) {
        if (peer.master.isUp() && masterCrashes++ < 2) {
            peer.crash();
            if (site.hasEngine) {
                peer.breakStreams(() -> false);
            }
            List.copyOf(peer.streams).stream()
                    .filter(stream -> random.nextBoolean())
                    .forEach(stream -> stream.breakDown(true));
            peer.isGoneForGood = site.layout != null
                    && site.layout != SimulatedMaster.Layout.CLUSTER
                    && site.peers.stream().noneMatch(any -> any.isGoneForGood)
                    && random.nextBoolean();
            if (!peer.isGoneForGood) {
                world.time.after(lasting, () -> peer.master.restart(() -> random.nextInt(2000)));
            }
        }
    }
}
