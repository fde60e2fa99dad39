package dev.saltbatch.store;

import static org.assertj.core.api.Assertions.assertThat;

import dev.saltbatch.doctor.Doctor;
import dev.saltbatch.lab.Json;
import dev.saltbatch.lab.Metrics;
import dev.saltbatch.lab.ServiceInJvm;
import dev.saltbatch.lab.TestDatabase;
import dev.saltbatch.setup.Finding;
import java.util.ArrayList;
import java.util.Map;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;

class DiskRoomTest {
    private static final long GIB = 1L << 30;

    private static Finding told(DiskRoom room) {
        var findings = new ArrayList<Finding>();
        room.tell(findings::add);
        return findings.get(0);
    }

    @Test
    void itWarnsAMonthAheadAndOfALargeDatabaseWhoseDiskItCannotSee() {
        assertThat(Stream.of(
                                new DiskRoom(50 * GIB, 12 * GIB, 10 * GIB),
                                new DiskRoom(50 * GIB, 10 * GIB, 10 * GIB),
                                new DiskRoom(GIB / 2, null, 1),
                                new DiskRoom(2 * GIB, null, 1))
                        .map(room -> told(room).level()))
                .containsExactly(Finding.Level.OK, Finding.Level.WARNING, Finding.Level.OK, Finding.Level.WARNING);
    }

    @Test
    void theMetricAndDoctorGoByTheCapacity() {
        TestDatabase database = TestDatabase.create();
        try (var service = new ServiceInJvm(database, Map.of("saltbatch.database-capacity", "500Mi"))) {
            Metrics metrics = Metrics.of(service.api());

            assertThat(metrics.sum("database_disk_low")).isEqualTo(1);
            assertThat(metrics.sum("database_size_bytes"))
                    .isGreaterThan(1e6)
                    .isEqualTo((500 << 20) - metrics.sum("database_free_bytes"));
        }
        Map.of(
                        "500MB",
                        "WARNING.*Only \\d+ MiB are free.*",
                        "50GB",
                        "OK.*49 GiB are free.*",
                        "50",
                        "FAULT.*is not a size.*")
                .forEach((capacity, expected) -> {
                    var findings = new ArrayList<String>();
                    Doctor.examine(
                            Json.merged(database.settings(), Map.of("saltbatch.database-capacity", capacity))
                                    .entrySet()
                                    .stream()
                                    .map(setting -> "--" + setting.getKey() + "=" + setting.getValue())
                                    .toList(),
                            "*",
                            (subject, found) -> findings.add(found.level() + " " + found.text()));
                    assertThat(findings).anyMatch(finding -> finding.matches(expected));
                });
    }
}
