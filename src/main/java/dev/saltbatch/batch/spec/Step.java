package dev.saltbatch.batch.spec;

import dev.saltbatch.batch.model.Call;
import java.time.Duration;
import org.jspecify.annotations.Nullable;

/**
 * One job that each minion runs while it holds its slot.
 *
 * @param retries how often it runs again after a failed return
 * @param restartTimeout set if the job restarts the minion: how long that may take
 */
public record Step(
        Call call,
        @Nullable Duration jobTimeout,
        int retries,
        Duration retryDelay,
        @Nullable Duration restartTimeout) {
    public boolean restarts() {
        return restartTimeout != null;
    }
}
