package dev.saltbatch.scheduler;

import static org.assertj.core.api.Assertions.assertThat;

import dev.saltbatch.batch.StoredRows;
import dev.saltbatch.batch.model.Jid;
import dev.saltbatch.batch.model.MinionId;
import dev.saltbatch.batch.state.Command;
import dev.saltbatch.batch.state.PoolMember;
import dev.saltbatch.fleet.SimulatedMaster;
import dev.saltbatch.fleet.SimulatedMinion;
import dev.saltbatch.request.BatchRequest;
import dev.saltbatch.salt.JidSource;
import java.time.Instant;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.function.BooleanSupplier;
import java.util.stream.Stream;
import org.yaml.snakeyaml.Yaml;

/** The simulation without faults, for a test that says itself what happens to a cluster. The referees watch as ever. */
final class PoolStory implements Scenario {

    final Simulation world = new Simulation(1, null, simulation -> this);
    final Site site = new Site("default", new SimulatedMaster(world.time));
    final Clusters clusters;

    /** Each job that has begun, as the batch's name, a colon and the minion. */
    final List<String> starts = new ArrayList<>();

    final Set<String> failing = new HashSet<>();
    final List<String> published = new ArrayList<>();
    long jobMillis = 2000;
    private final JidSource jids = new JidSource(world.time);

    /** A name may have its value of the grain {@code cluster} behind a slash. */
    PoolStory(String... minions) {
        Stream.of(minions).forEach(this::add);
        site.master.work = (job, minion) -> {
            if (!Scenario.isJob(job)) {
                return SimulatedMaster.Work.taking(jobMillis, true, 0);
            }
            world.referee.jobStarts(job, minion);
            if (job.arg().get(1).equals(0)) {
                return SimulatedMaster.Work.taking(jobMillis, true, 0); // a condition
            }
            starts.add(world.referee.senderOf(job).spec.name() + ":" + minion);
            return SimulatedMaster.Work.taking(jobMillis, true, failing.contains(minion) ? 1 : 0);
        };
        clusters = new Clusters(world, site);
        site.master.bus.add(event -> {
            if (event instanceof SimulatedMaster.Published publish) {
                published.add(publish.job().fun().toString());
            }
        });
        site.hasEarlierRuns = false;
        world.faults.healed = true;
        world.start();
    }

    SimulatedMinion add(String name) {
        String[] parts = name.split("/", 2);
        SimulatedMinion minion = site.master.add(parts[0]);
        Stream.of(parts).skip(1).forEach(cluster -> minion.grains.put("cluster", cluster));
        return minion;
    }

    /** Its fields are YAML, and {@code CHECK} stands for the cluster's health check. */
    void pool(String name, String fields) {
        site.pools.put(name, yaml(fields.replace("CHECK", "{fun: " + Clusters.HEALTHY + "}")));
        passSeconds(4);
    }

    private static Map<String, Object> yaml(String fields) {
        return new Yaml().load("{" + fields + "}");
    }

    /** Unless it has its own, its job is some work. {@code JID} stands for its JID, by which the referees know a job. */
    StoredRows batch(String name, String fields) {
        Jid jid = jids.get();
        Map<String, Object> request = new HashMap<>(Map.of("name", name, "batch", 10, "batch_delay", 0));
        if (!fields.contains("fun:")) {
            request.putAll(Map.of("fun", "simulated.work", "arg", List.of(jid.value(), 1, false)));
        }
        request.putAll(yaml(fields.replace("JID", "'" + jid + "'")));
        var rows = new StoredRows(
                jid, BatchRequest.read(request).resolve(SimulatedLink.profileOf(site)), world.time.instant());
        world.database.batches.put(jid, new SimulatedDatabase.Row(site.name, rows, world.time.instant()));
        return rows;
    }

    void steer(StoredRows batch, Command.Kind kind) {
        world.database.send(batch.jid, new Command(kind, "operator"));
    }

    void passSeconds(int seconds) {
        world.time.runUntil(world.time.instant().plusSeconds(seconds));
    }

    void passUntil(BooleanSupplier condition) {
        for (int steps = 0; !condition.getAsBoolean(); steps++) {
            assertThat(steps).as("%s", world).isLessThan(6000);
            world.time.runUntil(world.time.instant().plusMillis(50));
        }
    }

    void passUntilEnded(StoredRows... batches) {
        passUntil(
                () -> Stream.of(batches).allMatch(batch -> batch.status.state().isFinished()));
    }

    void kill(String minion) {
        site.master.kill(site.master.minions.get(minion));
    }

    void revive(String minion) {
        site.master.revive(site.master.minions.get(minion));
    }

    void fallsIll(String... minions) {
        Stream.of(minions).forEach(minion -> clusters.node(minion).illSince = world.time.instant());
    }

    void recovers(String minion) {
        clusters.node(minion).illSince = Instant.MAX;
    }

    void crashTheService() {
        List.copyOf(world.replicas).forEach(SimulatedReplica::crash);
    }

    PoolMember member(String pool, String minion) {
        return site.pools.byName.get(pool).members.get(new MinionId(minion));
    }

    void clear(String pool, String minion) {
        clusters.order(site.pools.byName.get(pool), minion, false);
    }

    void forget(String pool, String minion) {
        clusters.order(site.pools.byName.get(pool), minion, true);
    }

    @Override
    public List<Site> sites() {
        return List.of(site);
    }
}
