package dev.saltbatch.scheduler;

import static org.assertj.core.api.Assertions.assertThat;

import dev.saltbatch.fleet.SimulatedSaltApi;
import dev.saltbatch.lab.Api;
import dev.saltbatch.lab.Json;
import dev.saltbatch.lab.Lab;
import dev.saltbatch.lab.Ledger;
import dev.saltbatch.lab.Patience;
import dev.saltbatch.lab.ServiceProcess;
import dev.saltbatch.lab.TestDatabase;
import java.util.List;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.atomic.AtomicBoolean;
import org.junit.jupiter.api.AutoClose;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;

/** Two replicas and two masters, one of them real. The times of the hand-overs are printed, not asserted. */
class ReplicasIT {
    @AutoClose
    private final Ledger ledger = new Ledger();

    @Test
    void theWindowHoldsWhenAFrozenOwnerThawsAndWhenItsSuccessorStops() {
        var settings = Lab.shared().settings();
        settings.put("saltbatch.masters.default.delivery-grace", "5");
        try (var replicas = new Replicas(TestDatabase.create(), settings)) {
            ServiceProcess first = replicas.ownerOf("default");
            ServiceProcess other = replicas.otherThan(first);
            String jid = other.api()
                    .submit("tgt: " + Json.write(Lab.SIX) + ", batch: 2, batch_delay: 0, "
                            + ledger.work("median: 1, gated: " + Json.write(Lab.SIX)));
            ledger.awaitStarts(2);

            takeOver(replicas, "SIGSTOP", () -> first.signal("STOP"));
            ledger.openGate();
            ledger.awaitStarts(3);
            first.signal("CONT");
            Patience.until(() -> first.log().contains("No longer running the batches of master default"));
            takeOver(replicas, "SIGTERM", replicas.ownerOf("default")::stop);

            Api api = replicas.ownerOf("default").api();
            assertThat(Api.outcome(api.finished(jid))).isEqualTo("succeeded");
            assertThat(ledger.started()).containsExactlyInAnyOrderElementsOf(Lab.SIX);
            assertThat(ledger.peak()).isEqualTo(2);
        }
    }

    @Test
    @Tag("matrix")
    void replicasRestartedInTurnRunEachMinionOnceAndFailNoCall() throws Exception {
        var settings = Lab.shared().settings();
        settings.put("saltbatch.shutdown-delay", "3");
        try (var replicas = new Replicas(TestDatabase.create(), settings)) {
            ServiceProcess first = replicas.ownerOf("default");
            String jid = first.api().submit("tgt: 'ghost-*', batch: 2, batch_delay: 0, " + ledger.work("median: 5"));
            var restarting = new AtomicBoolean(true);
            var calls = CompletableFuture.supplyAsync(() -> callWhoeverIsReady(replicas, jid, restarting));
            ledger.awaitStarts(3);

            for (ServiceProcess replica : List.of(first, replicas.otherThan(first))) {
                assertThat(replicas.ownerOf("default")).isSameAs(replica);
                assertThat(replica.api().batch(jid).get("state").asString()).isEqualTo("running");
                replica.stop();
                replica.start();
            }
            restarting.set(false);

            assertThat(calls.get()).isGreaterThan(20);
            assertThat(ledger.peak()).isEqualTo(2);
            first.api().send("PATCH", Api.BATCHES + "/" + jid, Json.fields("batch: 40")); // to be done sooner

            assertThat(Api.outcome(first.api().finished(jid))).isEqualTo("succeeded");
            assertThat(ledger.started()).hasSize(40).doesNotHaveDuplicates();
        }
    }

    /** As a load balancer would. Any call that fails is thrown. */
    private static int callWhoeverIsReady(Replicas replicas, String jid, AtomicBoolean goOn) {
        int calls = 0;
        while (goOn.get()) {
            for (ServiceProcess replica : replicas.all) {
                if (replica.isReady()) {
                    replica.api()
                            .get(Api.BATCHES + "/" + jid + "?wait=finished&wait_timeout=0.3")
                            .expect(200);
                    replica.api().submit("tgt: '*', fun: 'a.b', batch: 1, not_before: '2999-01-01T00:00:00Z'");
                    calls += 2;
                }
            }
        }
        return calls;
    }

    @Test
    @Tag("matrix")
    void aBatchOutlivesAFrozenAStoppedAndAKilledOwner() {
        var settings = Lab.shared().settings();
        settings.put("saltbatch.masters.default.delivery-grace", "5");
        try (var second = new SimulatedSaltApi(List.of("m1"));
                var replicas = new Replicas(TestDatabase.create(), Json.merged(settings, second.settings("second")))) {
            Patience.until(() -> !replicas.ownerOf("default").equals(replicas.ownerOf("second")));
            ServiceProcess first = replicas.ownerOf("default");
            ServiceProcess other = replicas.otherThan(first);
            String jid = other.api().submit("tgt: 'ghost-*', batch: 2, batch_delay: 0, " + ledger.work("median: 1"));

            ledger.awaitStarts(4);
            takeOver(replicas, "SIGSTOP", () -> first.signal("STOP"));
            first.signal("CONT");
            Patience.until(() -> first.log().contains("No longer running the batches of master default"));

            ledger.awaitStarts(14);
            ServiceProcess stopped = replicas.ownerOf("default");
            takeOver(replicas, "SIGTERM", () -> stopped.signal("TERM"));
            Patience.until(() -> !stopped.isAlive());
            stopped.start();

            ServiceProcess killed = replicas.ownerOf("default");
            takeOver(replicas, "SIGKILL", killed::kill);

            Api api = replicas.otherThan(killed).api();
            assertThat(Api.outcome(api.finished(jid))).isEqualTo("succeeded");
            assertThat(ledger.started()).hasSize(40).doesNotHaveDuplicates();
            assertThat(ledger.peak()).isEqualTo(2);
            assertThat(Api.outcome(api.finished(api.submit("master: 'second', tgt: '*', fun: 'a.b', batch: 1"))))
                    .isEqualTo("succeeded");
        }
    }

    private static void takeOver(Replicas replicas, String signal, Runnable blow) {
        long epoch = replicas.epochOf("default");
        long start = System.nanoTime();
        blow.run();
        Patience.until(() -> replicas.epochOf("default") > epoch);
        System.out.printf("Takeover after %s: %.2f s%n", signal, (System.nanoTime() - start) / 1e9);
    }
}
