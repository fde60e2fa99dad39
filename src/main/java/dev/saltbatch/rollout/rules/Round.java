package dev.saltbatch.rollout.rules;

import dev.saltbatch.batch.model.BatchKind;
import dev.saltbatch.batch.model.Jid;
import dev.saltbatch.batch.model.Reason;
import dev.saltbatch.request.Fields;
import dev.saltbatch.request.RequestReader;
import dev.saltbatch.request.Value;
import java.time.Instant;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import org.jspecify.annotations.Nullable;

/**
 * One way through a rollout's phases: the first, a retry or a rollback. It is stored as JSON.
 *
 * @param approved whether more than the one batch that asks for the approval may start
 * @param pause why no batch starts until a resume
 * @param stop why no further batch starts
 * @param rollsBack whether a rollback is to follow that stop
 * @param before for a rollback, the round before it, without its own
 */
public record Round(
        Asked asked,
        boolean approved,
        @Nullable Reason pause,
        @Nullable Reason stop,
        boolean rollsBack,
        @Nullable Round before) {

    /**
     * What began it.
     *
     * @param by none for a rollback that {@code on_failure} has started
     * @param body of the retry or the rollback
     * @param of the batch that the caller has named
     * @param after how many batches the rollout had before
     */
    public record Asked(
            BatchKind kind,
            @Nullable String by,
            Instant at,
            Map<String, Object> body,
            @Nullable Jid of,
            int after,
            @Nullable String comment) {

        RetryRequest retry() {
            return RequestReader.read(new Fields(body), RetryRequest.class);
        }

        RollbackRequest rollback() {
            return RequestReader.read(new Fields(body), RollbackRequest.class);
        }

        /** What tells two requests apart. */
        static Map<String, Object> bodyOf(Fields sent) {
            var body = new LinkedHashMap<String, Object>(new Value("body", sent.json()).object());
            body.keySet().removeAll(List.of("comment", "credentials"));
            body.values().removeIf(Objects::isNull);
            return body;
        }
    }

    public static Round first(String by, Instant at, @Nullable String comment, boolean needsApproval) {
        return new Round(
                new Asked(BatchKind.FIRST, by, at, Map.of(), null, 0, comment),
                !needsApproval,
                null,
                null,
                false,
                null);
    }

    Round followedBy(Asked next, boolean isApproved) {
        return new Round(
                next,
                isApproved,
                null,
                null,
                false,
                next.kind() == BatchKind.ROLLBACK ? new Round(asked, approved, null, stop, false, null) : null);
    }

    boolean onlyCleansUp() {
        return asked.kind() == BatchKind.RETRY
                && asked.body().containsKey("cleanup")
                && asked.retry().cleanup();
    }

    public boolean undoes() {
        return asked.kind() == BatchKind.ROLLBACK;
    }

    Round approve() {
        return new Round(asked, true, pause, stop, rollsBack, before);
    }

    Round pausedFor(@Nullable Reason why) {
        return new Round(asked, approved, why, stop, rollsBack, before);
    }

    Round stoppedFor(Reason why, boolean andRollsBack) {
        return new Round(asked, approved, pause, why, andRollsBack, before);
    }
}
