package dev.saltbatch.batch.spec;

import dev.saltbatch.batch.model.Call;
import dev.saltbatch.batch.model.Functions;
import dev.saltbatch.batch.model.MinionId;
import java.time.Duration;
import org.jspecify.annotations.Nullable;

/**
 * One job that is run for each minion while it holds its slot.
 *
 * @param retries how often it runs again after a failed return
 * @param restartTimeout set if the job restarts the minion: how long that may take
 * @param name for people; unique among the request's steps
 * @param byRetcode whether Salt's retcode alone says if it failed; for a condition, whether it is a shell command
 * @param expect what the return must equal or hold
 * @param restart what must be new before a restart counts; none under {@link BatchSpec#FIRST_RULES}, where either will do
 */
public record Step(
        Call call,
        @Nullable Duration jobTimeout,
        int retries,
        Duration retryDelay,
        @Nullable Duration restartTimeout,
        @Nullable String name,
        boolean byRetcode,
        Place place,
        @Nullable Object expect,
        @Nullable Restart restart) {

    /** What a job restarts. */
    public enum Restart {
        PROCESS,
        MACHINE
    }

    /** A job that runs once, and is no step of the request. */
    public static Step of(Call call, @Nullable Duration jobTimeout, @Nullable String name, boolean byRetcode) {
        return new Step(call, jobTimeout, 0, Duration.ZERO, null, name, byRetcode, Place.plain(1), null, null);
    }

    /** It only reads, or is a command with {@code retries} or {@code expect}, as health checks are written. */
    public boolean mayBeMereCheck() {
        return Functions.onlyReads(call) || (Functions.isCommand(call) && (retries > 0 || expect != null));
    }

    public boolean reboots() {
        return restart == Restart.MACHINE;
    }

    /** The same job as another call, which restarts nothing. */
    public Step asTest(Call test) {
        return new Step(test, jobTimeout, retries, retryDelay, null, name, byRetcode, place, expect, null);
    }

    public boolean restarts() {
        return restartTimeout != null;
    }

    public @Nullable MinionId executor() {
        return place.executor();
    }

    public Step at(Place other) {
        return new Step(call, jobTimeout, retries, retryDelay, restartTimeout, name, byRetcode, other, expect, restart);
    }

    /** Only to be shown. */
    public Step showing(Call masked, @Nullable Object maskedExpect) {
        return new Step(
                masked, jobTimeout, retries, retryDelay, restartTimeout, name, byRetcode, place, maskedExpect, restart);
    }
}
