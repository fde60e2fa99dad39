package dev.saltbatch.scheduler.sql;

import static org.assertj.core.api.Assertions.assertThat;

import dev.saltbatch.batch.master.MasterProfile;
import dev.saltbatch.batch.model.Jid;
import dev.saltbatch.batch.model.MinionId;
import dev.saltbatch.batch.state.StoredBatch;
import dev.saltbatch.fleet.SimulatedSaltApi;
import dev.saltbatch.lab.ServiceInJvm;
import dev.saltbatch.lab.TestDatabase;
import dev.saltbatch.scheduler.OwnerStore;
import java.util.List;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;

class LateReturnsTest {
    @Test
    void aFinishedBatchIsFoundByTheReturnThatItStillLacks() {
        TestDatabase database = TestDatabase.create();
        try (var salt = new SimulatedSaltApi(List.of("m1", "m2", "m3"));
                var service = new ServiceInJvm(database, salt.settings("default"))) {
            String jid = service.api().submit("tgt: '*', fun: 'a.b', batch: 3");
            service.api().finished(jid);
            database.jdbc()
                    .sql("UPDATE attempt SET retcode = NULL, sealed_return = NULL WHERE minion <> 'm1'")
                    .update();
            var strays = Stream.of("m1", "m2")
                    .map(name -> new OwnerStore.MinionJob(new Jid(jid), new MinionId(name)))
                    .toList();

            assertThat(service.bean(OwnerStore.class).awaitingLateReturns("default", MasterProfile.USUAL, strays))
                    .flatExtracting(StoredBatch::minions)
                    .extracting(minion -> minion.id().value())
                    .containsExactly("m2");
        }
    }
}
