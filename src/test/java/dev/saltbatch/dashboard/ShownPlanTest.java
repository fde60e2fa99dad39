package dev.saltbatch.dashboard;

import static org.assertj.core.api.Assertions.assertThat;

import dev.saltbatch.batch.master.MasterProfile;
import dev.saltbatch.batch.model.MinionId;
import dev.saltbatch.batch.plan.Plan;
import dev.saltbatch.batch.plan.PoolOutlook;
import dev.saltbatch.batch.spec.BatchSpec;
import dev.saltbatch.request.BatchRequest;
import java.time.Instant;
import java.util.List;
import java.util.Map;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;

class ShownPlanTest {
    private static List<MinionId> ids(String... names) {
        return Stream.of(names).map(MinionId::new).toList();
    }

    @Test
    void aShareInMaxDownStaysOneOfTheWholeTarget() {
        Map<String, ?> request = Map.of("tgt", "*", "fun", "a.b", "batch", 1, "subset", 1, "max_down", "25%");
        BatchSpec spec = BatchRequest.read(request).resolve(MasterProfile.USUAL);
        var plan = new Plan(
                ids("a"),
                ids("gone"),
                ids(),
                ids("b", "c"),
                List.of(),
                List.of(),
                null,
                null,
                0,
                null,
                spec,
                List.of(),
                null,
                null,
                List.of(),
                new PoolOutlook(List.of(), List.of()),
                false,
                Instant.EPOCH);

        assertThat(new ShownPlan(plan)
                        .boundRequest(BatchRequest.read(request))
                        .sent()
                        .get("max_down")
                        .json())
                .isEqualTo(1);
    }
}
