package dev.saltbatch.batch.master;

import static org.assertj.core.api.Assertions.assertThat;

import dev.saltbatch.batch.model.MinionId;
import java.util.List;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

class RoutesTest {
    private final Routes routes = new Routes(List.of("first", "second"));
    private final MinionId minion = new MinionId("m1");

    @ParameterizedTest
    @ValueSource(booleans = {true, false})
    void inAClusterAMinionHeardOnOneBusMayStillGoAwayWithTheOtherPeer(boolean isCluster) {
        if (isCluster) {
            routes.heardOnTwoBuses();
        }
        routes.setAway(1, true);
        routes.answered(minion, 0);
        routes.setAway(1, false);

        routes.setAway(1, true);
        assertThat(routes.isCutOff(minion)).isEqualTo(isCluster);

        routes.answeredSoonAfterLoss(minion, 0);
        assertThat(routes.isCutOff(minion)).isEqualTo(isCluster);

        routes.answered(minion, 0);
        assertThat(routes.isCutOff(minion)).isFalse();
    }
}
