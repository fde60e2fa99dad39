package dev.saltbatch.batch;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.saltbatch.batch.minion.Minion;
import dev.saltbatch.batch.minion.MinionTable;
import dev.saltbatch.batch.model.Counts;
import dev.saltbatch.batch.model.MinionId;
import dev.saltbatch.batch.model.MinionState;
import dev.saltbatch.batch.spec.BatchSpec;
import dev.saltbatch.batch.state.BatchStatus;
import dev.saltbatch.batch.state.Delivery;
import dev.saltbatch.batch.state.MinionRecord;
import dev.saltbatch.batch.time.BatchTime;
import java.util.List;
import org.junit.jupiter.api.Test;

class MinionTest {
    private final BatchSpec spec = Story.givenBatch("batch: 1").started().rows.spec;
    private final MinionTable table = new MinionTable(
            spec, BatchStatus.accepted(spec, null, false, Story.START), List.of(), new BatchTime(Story.START));
    private final Minion minion = table.enrol(new MinionId("web1"));

    @Test
    void aJobIsSentOnlyFromASlotAndOnlyOnce() {
        minion.answerPing(null);
        assertThatThrownBy(() -> minion.job().send(Story.JID, 1, Delivery.NONE, null))
                .isInstanceOf(IllegalStateException.class);

        minion.takeSlot();
        minion.job().send(Story.JID, 1, Delivery.NONE, null);
        assertThatThrownBy(() -> minion.job().send(Story.JID, 2, Delivery.NONE, null))
                .isInstanceOf(IllegalStateException.class);
        assertThatThrownBy(() -> minion.giveSlotBack(MinionState.QUEUED, null))
                .isInstanceOf(IllegalStateException.class);
        assertThat(minion.job().slice()).isOne();
    }

    @Test
    void eachChangeMarksTheRowAndKeepsTheCounts() {
        table.unstored.take(false);
        minion.answerPing("r1");

        assertThat(table.unstored.take(false))
                .singleElement()
                .extracting(MinionRecord::group)
                .isEqualTo("r1");
        assertThat(table.unstored.take(false)).isEmpty();
        assertThat(table.counts()).isEqualTo(new Counts(0, 1, 0, 0, 0, 0, 0, 0));
    }
}
