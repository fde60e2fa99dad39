package dev.saltbatch.batch.link;

import dev.saltbatch.batch.master.CallFailure;
import dev.saltbatch.batch.master.HostResult;
import dev.saltbatch.batch.model.Jid;
import dev.saltbatch.batch.model.Reason;
import dev.saltbatch.batch.time.Backoff;
import dev.saltbatch.batch.time.BatchTime;
import java.time.Duration;
import java.time.Instant;
import java.util.ArrayList;
import java.util.List;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** One batch's salt-ssh calls: how many are out, and whether more may follow. */
public final class HostLine {
    private static final Duration ASK_AGAIN = Duration.ofMillis(100);

    private final Jid batch;
    private final CallLedger ledger;
    private final MasterLink link;
    private final BatchTime time;
    private final Backoff backoff;
    private final List<Runnable> wanted = new ArrayList<>();
    private int out;
    private @Nullable Instant askAt;
    private @Nullable Reason problem;

    public HostLine(Jid batch, CallLedger ledger, MasterLink link, BatchTime time) {
        this.batch = batch;
        this.ledger = ledger;
        this.link = link;
        this.time = time;
        this.backoff = link.backoff(Duration.ofMillis(500), Duration.ofSeconds(5));
        time.wakeAt(() -> Stream.ofNullable(askAt));
    }

    /** {@code call} is run in this decision if there is room for it, and must then be followed by {@link #replied}. */
    public void want(Runnable call) {
        wanted.add(call);
    }

    public void decide() {
        Instant now = time.now();
        int due = link.stream().isOpen() ? wanted.size() : 0;
        int granted = ledger.grant(batch, out, backoff.allows(now) ? due : 0, now);
        out += granted;
        askAt = granted == due ? null : backoff.allows(now) ? now.plus(ASK_AGAIN) : backoff.retryAt();
        wanted.subList(0, granted).forEach(Runnable::run);
        wanted.clear();
    }

    public void replied(HostResult result) {
        out--;
        problem = result instanceof CallFailure failure && failure.kind() == CallFailure.Kind.NOT_SENT
                ? failure.reason()
                : null;
        if (result instanceof CallFailure) {
            backoff.failed(time.now());
        } else {
            backoff.reset();
        }
    }

    /** The batch has ended, and hears no more replies. */
    public void close() {
        ledger.grant(batch, 0, 0, time.now());
    }

    /** Why calls do not get through. */
    public @Nullable Reason problem() {
        return problem;
    }
}
