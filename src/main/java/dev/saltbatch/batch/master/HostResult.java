package dev.saltbatch.batch.master;

import dev.saltbatch.batch.model.JobReturn;
import dev.saltbatch.batch.model.MinionId;
import dev.saltbatch.batch.model.Reason;
import java.util.Map;

/** What came of a {@link HostCall}. */
public sealed interface HostResult permits HostResult.Answers, CallFailure {
    /** One for each host that the roster matched; for a look-up, none while the job cache has nothing. */
    record Answers(Map<MinionId, Answer> byHost) implements HostResult {}

    /** What came of it on one host. */
    sealed interface Answer {}

    /** The function ran to its end. */
    record Returned(JobReturn returned) implements Answer {}

    /** ssh did not get as far as the function. */
    record Unreached(Reason reason) implements Answer {}

    /** The connection ended, or the wait did. The function may have run, or may still be running. */
    record Cut(Reason reason) implements Answer {}
}
