package dev.saltbatch.rollout;

import dev.saltbatch.batch.spec.BatchSpec;
import dev.saltbatch.batch.spec.GatewayTerms;
import dev.saltbatch.query.BatchView;
import dev.saltbatch.query.StoredBatches;
import dev.saltbatch.request.RequestRefused;
import java.time.InstantSource;
import org.springframework.stereotype.Component;

/** Carries the terms of a gateway call over to its retries, and from its dry run to the real one. */
@Component
record GatewayFollowUps(StoredBatches stored, InstantSource clock) {
    /** Blocks. Throws {@link RequestRefused} if the caller has given up, and so expects no further minion to begin. */
    BatchSpec underTermsOf(BatchView first, BatchSpec next) {
        if (!first.origin().isGateway() || next.onlyCleansUp()) {
            return next;
        }

        GatewayTerms terms = stored.spec(first.jid()).gatewayTerms().ofFollowUp();
        if (terms.givenUpAt() != null && !terms.givenUpAt().isAfter(clock.instant())) {
            throw RequestRefused.wrongState("Uyuni has given up the action of rollout " + first.jid()
                    + ", and expects no further minion to run it. Schedule the action again in Uyuni.");
        }
        return next.under(terms);
    }
}
