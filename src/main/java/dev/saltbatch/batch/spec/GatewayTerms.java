package dev.saltbatch.batch.spec;

import java.time.Duration;
import java.time.Instant;
import org.jspecify.annotations.Nullable;

/**
 * What the gateway adds to a caller's request. No request can ask for it, and no operator can change it.
 *
 * @param onlyReads no freeze and no pool holds it
 * @param holdLimit its caller waits, so it stops once it has been held for this long with no minion at work
 * @param givenUpAt its caller then counts the minions that have not begun as failed, so none may begin
 * @param windowLimitsStages its stages are a rule's, and must keep to the window that the caller has given
 */
public record GatewayTerms(
        boolean onlyReads,
        @Nullable Duration holdLimit,
        @Nullable Instant givenUpAt,
        boolean windowLimitsStages) {
    public static final GatewayTerms NONE = new GatewayTerms(false, null, null, false);

    /** Nobody waits for the answer to a retry, or to the real run of a dry one. */
    public GatewayTerms ofFollowUp() {
        return new GatewayTerms(false, null, givenUpAt, windowLimitsStages);
    }
}
