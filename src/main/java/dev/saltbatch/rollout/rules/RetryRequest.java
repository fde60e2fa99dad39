package dev.saltbatch.rollout.rules;

import dev.saltbatch.request.Fields;
import dev.saltbatch.request.Restricts;
import dev.saltbatch.request.Value;
import dev.saltbatch.rollout.standing.End;
import dev.saltbatch.steering.SaltUser;
import io.swagger.v3.oas.annotations.media.Schema;
import java.time.Instant;
import java.util.List;
import java.util.Map;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** Asks for another try on some minions of a rollout. */
public record RetryRequest(
        Fields sent,
        @Restricts @Nullable List<End> states,

        @Schema(description = "Only the minions that ended as this one did.") @Restricts @Nullable
        String like,

        @Schema(
                description = "A step's name or number, or failed.",
                anyOf = {String.class, Integer.class})
        @Restricts
        @Nullable
        Object fromStep,

        @Restricts @Nullable Instant notBefore,
        @Restricts @Nullable Instant notAfter,

        @Schema(description = "Another calendar. An empty text means none.") @Nullable
        String calendar,

        @Schema(
                description =
                        "Run just the clean-up that is not known to have run, on the minions that may be drained.")
        @Restricts
        boolean cleanup,

        @Schema(description = "With phases or masters: the minions that have failed so far hold no further phase back.")
        boolean forgive,

        @Schema(implementation = SaltUser.Login.class) Value credentials,
        @Nullable String comment) {

    /** Throws {@link BadRequest}. */
    void checkCleanup() {
        if (cleanup) {
            sent.refuse(
                    "does not go with cleanup, which chooses its own minions and steps. Leave it out.",
                    "states",
                    "like",
                    "from_step",
                    "forgive");
        }
    }

    /** None for the usual ones. A failure that is forgiven is not tried again, unless it is named. */
    @Nullable
    List<End> ends() {
        return states == null && forgive
                ? Retry.USUAL.stream().filter(end -> end != End.FAILED).toList()
                : states;
    }

    /** Puts the times and the calendar that it gives among the changes to a request. */
    void setTimes(Map<String, @Nullable Object> changes) {
        Stream.of("not_before", "not_after", "calendar")
                .filter(sent::has)
                .forEach(field -> changes.put(field, sent.get(field).json()));
        if (sent.has("calendar") && calendar == null) {
            changes.put("calendar", null);
            changes.put("reserve", null);
        }
    }
}
