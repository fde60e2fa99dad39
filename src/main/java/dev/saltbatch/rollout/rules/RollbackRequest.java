package dev.saltbatch.rollout.rules;

import dev.saltbatch.request.Fields;
import dev.saltbatch.request.Restricts;
import dev.saltbatch.request.Value;
import dev.saltbatch.rollout.standing.End;
import dev.saltbatch.steering.SaltUser;
import io.swagger.v3.oas.annotations.media.Schema;
import java.util.List;
import java.util.Set;
import java.util.stream.Collectors;
import org.jspecify.annotations.Nullable;

/** Asks to undo a rollout. */
public record RollbackRequest(
        Fields sent,
        @Restricts @Nullable List<Changed> states,
        @Nullable String comment,

        @Schema(
                description =
                        "With phases or masters: the minions that a rollback has failed on hold no earlier phase back.")
        boolean forgive,

        @Schema(implementation = SaltUser.Login.class) Value credentials) {

    /** How a minion that has the change can have ended. */
    enum Changed {
        SUCCEEDED,
        FAILED,
        TIMED_OUT
    }

    Set<End> ends() {
        return states == null
                ? Rollback.USUAL
                : states.stream().map(state -> End.valueOf(state.name())).collect(Collectors.toSet());
    }
}
