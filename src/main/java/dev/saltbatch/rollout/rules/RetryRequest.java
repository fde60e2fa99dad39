package dev.saltbatch.rollout.rules;

import dev.saltbatch.request.Fields;
import dev.saltbatch.request.Restricts;
import dev.saltbatch.request.Value;
import dev.saltbatch.steering.SaltUser;
import io.swagger.v3.oas.annotations.media.Schema;
import java.time.Instant;
import java.util.List;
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

        @Schema(implementation = SaltUser.Login.class) Value credentials,
        @Nullable String comment) {}
