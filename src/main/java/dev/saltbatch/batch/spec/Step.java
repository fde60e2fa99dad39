package dev.saltbatch.batch.spec;

import dev.saltbatch.batch.model.Call;
import java.time.Duration;
import org.jspecify.annotations.Nullable;

/**
 * One job that each minion runs while it holds its slot.
 *
 * @param name for people; unique in the request
 * @param byRetcode whether Salt's retcode alone says if it failed
 * @param retries how often it runs again after a failed return
 * @param restartTimeout set if the job restarts the minion: how long that may take
 */
public record Step(
        Call call,
        @Nullable Duration jobTimeout,
        int retries,
        Duration retryDelay,
        @Nullable Duration restartTimeout,
        @Nullable String name,
        boolean byRetcode) {
    public boolean restarts() {
        return restartTimeout != null;
    }

    public StepTitle title() {
        return new StepTitle(name, call.toString());
    }
}
