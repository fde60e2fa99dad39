package dev.saltbatch.batch.link;

import static org.assertj.core.api.Assertions.assertThat;

import dev.saltbatch.batch.model.Jid;
import java.time.Instant;
import org.junit.jupiter.api.Test;

class CallLedgerTest {
    private static final Jid ONE = new Jid("20260101000000000001");
    private static final Jid OTHER = new Jid("20260101000000000002");

    @Test
    void theBatchesOfAMasterShareItsCallsAndTakeTurns() {
        var ledger = new CallLedger(3);
        assertThat(ledger.grant(ONE, 0, 5, Instant.EPOCH)).isEqualTo(3);
        assertThat(ledger.grant(OTHER, 0, 5, Instant.EPOCH)).isZero();

        assertThat(ledger.grant(ONE, 1, 2, Instant.EPOCH))
                .as("with two calls answered")
                .isOne();
        assertThat(ledger.grant(ONE, 2, 1, Instant.EPOCH)).as("out of its turn").isZero();
        assertThat(ledger.grant(OTHER, 0, 5, Instant.EPOCH)).isOne();
    }
}
