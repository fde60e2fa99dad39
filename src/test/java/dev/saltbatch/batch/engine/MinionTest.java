package dev.saltbatch.batch.engine;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.saltbatch.batch.model.Counts;
import dev.saltbatch.batch.model.MinionId;
import dev.saltbatch.batch.model.MinionState;
import dev.saltbatch.batch.state.MinionRecord;
import java.util.List;
import org.junit.jupiter.api.Test;

class MinionTest {
    private final MinionTable table = new MinionTable(Counts.NONE, List.of());
    private final Minion minion = table.enrol(new MinionId("web1"));

    @Test
    void aJobIsSentOnlyFromASlotAndOnlyOnce() {
        minion.answerPing(null);
        assertThatThrownBy(() -> minion.send(Story.JID, 1, null, Story.START))
                .isInstanceOf(IllegalStateException.class);

        minion.takeSlot(Story.START);
        minion.send(Story.JID, 1, null, Story.START);
        assertThatThrownBy(() -> minion.send(Story.JID, 2, null, Story.START))
                .isInstanceOf(IllegalStateException.class);
        assertThatThrownBy(() -> minion.giveSlotBack(MinionState.QUEUED, null, Story.START))
                .isInstanceOf(IllegalStateException.class);
        assertThat(minion.slice()).isOne();
    }

    @Test
    void eachChangeMarksTheRowAndKeepsTheCounts() {
        table.takeChanged();
        minion.answerPing("r1");

        assertThat(table.takeChanged())
                .singleElement()
                .extracting(MinionRecord::group)
                .isEqualTo("r1");
        assertThat(table.takeChanged()).isEmpty();
        assertThat(table.counts()).isEqualTo(new Counts(0, 1, 0, 0, 0, 0, 0, 0));
    }
}
