package dev.saltbatch.scheduler;

import dev.saltbatch.lab.Json;
import dev.saltbatch.lab.Patience;
import dev.saltbatch.lab.ServiceProcess;
import dev.saltbatch.lab.TestDatabase;
import java.util.List;
import java.util.Map;

/** Two processes of the jar on one database. */
final class Replicas implements AutoCloseable {
    final TestDatabase database;
    final List<ServiceProcess> all;

    Replicas(TestDatabase database, Map<String, String> settings) {
        this.database = database;
        Map<String, String> both = Json.merged(database.settings(), settings);
        all = List.of(new ServiceProcess(both).launch(), new ServiceProcess(both).launch());
        all.forEach(ServiceProcess::awaitReady);
    }

    private static boolean owns(ServiceProcess replica, String master) {
        String log = replica.log();
        String lease = "the batches of master " + master + " (epoch ";
        int taken = log.lastIndexOf("Running " + lease);
        return replica.isAlive()
                && taken >= 0
                && !log.contains(
                        "No longer running " + log.substring(log.indexOf(lease, taken), log.indexOf(')', taken) + 1))
                && taken > log.lastIndexOf("Starting Saltbatch");
    }

    ServiceProcess ownerOf(String master) {
        return Patience.until(
                        () -> all.stream()
                                .filter(replica -> owns(replica, master))
                                .toList(),
                        owners -> owners.size() == 1)
                .get(0);
    }

    ServiceProcess otherThan(ServiceProcess replica) {
        return all.get(1 - all.indexOf(replica));
    }

    long epochOf(String master) {
        return database.jdbc()
                .sql("SELECT epoch FROM lease WHERE master = ?")
                .param(master)
                .query(Long.class)
                .single();
    }

    @Override
    public void close() {
        all.forEach(ServiceProcess::close);
    }
}
