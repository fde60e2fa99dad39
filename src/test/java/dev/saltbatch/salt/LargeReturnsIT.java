package dev.saltbatch.salt;

import static org.assertj.core.api.Assertions.assertThat;

import dev.saltbatch.lab.Api;
import dev.saltbatch.lab.Json;
import dev.saltbatch.lab.LabOptions;
import dev.saltbatch.lab.Ledger;
import dev.saltbatch.lab.ServiceProcess;
import dev.saltbatch.lab.TestDatabase;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;

/** Returns that come faster than the database takes them are read more slowly, and none is dropped. */
@Tag("matrix")
class LargeReturnsIT {
    @Test
    void threeHundredOf900KilobytesAtOnceAreAllStoredWhole() {
        TestDatabase database = TestDatabase.create();
        try (var lab = LabOptions.minions(0)
                        .ghosts(300)
                        .front(LabOptions.Front.TLS_PROXY)
                        .start();
                var service = new ServiceProcess(Json.merged(lab.settings(), database.settings())).start()) {
            String jid =
                    service.api().submit("tgt: 'ghost*', batch: 300, " + new Ledger().work("median: 2, size: 900000"));

            assertThat(Api.outcome(service.api().finished(jid))).isEqualTo("succeeded");
            assertThat(database.count("attempt WHERE return_bytes > 900000")).isEqualTo(300);
        }
    }
}
