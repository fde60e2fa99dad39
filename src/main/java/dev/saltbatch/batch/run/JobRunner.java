package dev.saltbatch.batch.run;

import dev.saltbatch.batch.minion.Minion;
import dev.saltbatch.batch.model.Jid;
import dev.saltbatch.batch.model.JobReturn;
import java.util.List;
import java.util.function.Supplier;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** One way to get a minion's job run. A runner takes up the jobs that it had out when it is made. */
interface JobRunner {
    /** Whether the minion's current job is this runner's. That is true of exactly one runner. */
    boolean runs(Minion minion);

    /** Sends what it can. {@code due} gives its minions whose jobs may go out, in the order in which they became ready. */
    void decide(Supplier<List<Minion>> due);

    /** Those under which a result of its jobs may come. */
    Stream<Jid> jids();

    /** The minion that a job under that JID is for, if that is not the one that runs it. */
    default @Nullable Minion subjectOf(Jid jid) {
        return null;
    }

    /** Whether a return that is missed on the bus is to be sought by the {@code JobCacheReader}. */
    boolean needsCacheAfterGap();

    /** Whether that is the end of the minion's job. */
    default boolean isResult(Minion minion, JobReturn returned) {
        return true;
    }

    /** The result of a job that is at work. */
    void returned(Minion minion, JobReturn returned, boolean fromCache);
}
