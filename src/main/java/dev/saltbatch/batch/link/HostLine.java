package dev.saltbatch.batch.link;

import dev.saltbatch.batch.master.CallFailure;
import dev.saltbatch.batch.master.HostResult;
import dev.saltbatch.batch.model.Jid;
import dev.saltbatch.batch.model.Reason;
import dev.saltbatch.batch.time.Backoff;
import java.time.Duration;
import java.time.Instant;
import java.util.random.RandomGenerator;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** One batch's salt-ssh calls: how many are out, and whether more may follow. */
public final class HostLine {
    private static final Duration ASK_AGAIN = Duration.ofMillis(100);

    private final Jid batch;
    private final CallLedger ledger;
    private final Backoff backoff;
    private int out;
    private @Nullable Instant askAt;
    private @Nullable Reason problem;

    public HostLine(Jid batch, CallLedger ledger, RandomGenerator random) {
        this.batch = batch;
        this.ledger = ledger;
        this.backoff = new Backoff(Duration.ofMillis(500), Duration.ofSeconds(5), random);
    }

    /** Returns how many of the wanted calls are to be made now. Each must be followed by {@link #replied}. */
    public int take(int wanted, Instant now) {
        int granted = ledger.grant(batch, out, backoff.allows(now) ? wanted : 0, now);
        out += granted;
        askAt = granted == wanted ? null : backoff.allows(now) ? now.plus(ASK_AGAIN) : backoff.retryAt();
        return granted;
    }

    public void replied(HostResult result, Instant now) {
        out--;
        problem = result instanceof CallFailure failure && failure.kind() == CallFailure.Kind.NOT_SENT
                ? failure.reason()
                : null;
        if (result instanceof CallFailure) {
            backoff.failed(now);
        } else {
            backoff.reset();
        }
    }

    /** The batch has ended, and hears no more replies. */
    public void close(Instant now) {
        ledger.grant(batch, 0, 0, now);
    }

    /** Why calls do not get through. */
    public @Nullable Reason problem() {
        return problem;
    }

    public Stream<Instant> wakeTimes() {
        return Stream.ofNullable(askAt);
    }
}
