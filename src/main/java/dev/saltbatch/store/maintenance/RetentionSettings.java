package dev.saltbatch.store.maintenance;

import dev.saltbatch.setup.FractionalSeconds;
import dev.saltbatch.setup.SetupException;
import java.time.Duration;
import org.jspecify.annotations.Nullable;
import org.springframework.beans.factory.annotation.Value;
import org.springframework.stereotype.Component;

/** How long finished rollouts, and their returns, are kept. Null is forever. */
@Component
final class RetentionSettings {
    final @Nullable Duration rollouts;
    final @Nullable Duration returns;

    RetentionSettings(
            @Value("${saltbatch.retention:forever}") String rollouts,
            @Value("${saltbatch.return-retention:forever}") String returns) {
        this.rollouts = read("saltbatch.retention", rollouts);
        this.returns = read("saltbatch.return-retention", returns);
    }

    private static @Nullable Duration read(String setting, String kept) {
        try {
            return kept.equals("forever")
                    ? null
                    : FractionalSeconds.positive(setting, FractionalSeconds.parse(kept), Duration.ZERO);
        } catch (IllegalArgumentException notADuration) {
            throw new SetupException(
                    setting + ": \"" + kept + "\" is not a duration. Give one such as 90d, or forever.");
        }
    }
}
