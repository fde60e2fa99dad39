package dev.saltbatch.scheduler;

import dev.saltbatch.batch.model.Jid;
import dev.saltbatch.batch.state.Command;
import dev.saltbatch.request.RequestReader;
import dev.saltbatch.rollout.rules.RetryRequest;
import dev.saltbatch.rollout.rules.RollbackRequest;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;

/** What a person asks of a rollout. A component is null if the person has left it out. */
sealed interface Ask {
    /** {@code of} is the batch that the person has named. */
    record Retry(Jid of, List<String> states, String like, String fromStep) implements Ask {
        /** All that can lack the change. */
        static final List<String> ALL_STATES = List.of("failed", "down", "skipped", "timed_out", "rolled_back");

        /** In place of a step: just the clean-up. */
        static final String CLEANUP = "cleanup";

        boolean onlyCleansUp() {
            return CLEANUP.equals(fromStep);
        }

        RetryRequest body() {
            if (onlyCleansUp()) {
                return RequestReader.read(Map.of(CLEANUP, true), RetryRequest.class);
            }
            var json = new HashMap<String, Object>();
            json.put("states", states);
            json.put("like", like);
            json.put("from_step", fromStep);
            json.values().removeIf(Objects::isNull);
            return RequestReader.read(json, RetryRequest.class);
        }
    }

    record Rollback(Jid of, List<String> states) implements Ask {
        static final List<String> ALL_STATES = List.of("succeeded", "failed", "timed_out");

        RollbackRequest body() {
            return RequestReader.read(states == null ? Map.of() : Map.of("states", states), RollbackRequest.class);
        }
    }

    record Steer(Command.Kind kind) implements Ask {}
}
