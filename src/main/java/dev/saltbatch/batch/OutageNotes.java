package dev.saltbatch.batch;

import static java.util.Objects.requireNonNull;

import dev.saltbatch.batch.decision.PendingEffects;
import dev.saltbatch.batch.master.Routes;
import dev.saltbatch.batch.model.Reason;
import dev.saltbatch.batch.model.Text;
import dev.saltbatch.batch.state.HistoryEntry;
import dev.saltbatch.batch.time.BatchTime;
import java.time.Duration;
import java.time.Instant;
import java.time.temporal.ChronoUnit;
import java.util.EnumSet;
import java.util.Set;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** Puts an outage of the master into the batch's history, once it has lasted too long to be a hiccup, and the loss of a peer at once. */
final class OutageNotes {
    private static final Duration WORTH_NOTING = Duration.ofSeconds(10);
    private static final Set<Reason.Code> OUTAGES =
            EnumSet.of(Reason.Code.MASTER_UNREACHABLE, Reason.Code.STREAM_DOWN, Reason.Code.LOGIN_REFUSED);

    private static final String ALL_PEERS = "Every peer is back.";

    private final Routes routes;
    private final PendingEffects pending;
    private final BatchTime time;
    private @Nullable Instant since;
    private boolean noted;
    private String peers = ALL_PEERS;

    OutageNotes(Routes routes, PendingEffects pending, BatchTime time) {
        this.routes = routes;
        this.pending = pending;
        this.time = time;
        time.wakeAt(() -> Stream.ofNullable(since).map(start -> start.plus(WORTH_NOTING)));
    }

    void observePeers() {
        String now = routes.anyAway() ? routes.whoIsAway() + "." : ALL_PEERS;
        if (!now.equals(peers)) {
            peers = now;
            pending.note(HistoryEntry.Kind.OUTAGE, now);
        }
    }

    void observe(@Nullable Reason trouble) {
        if (trouble == null || !OUTAGES.contains(trouble.code())) {
            if (noted) {
                Duration length =
                        Duration.between(requireNonNull(since), time.now()).truncatedTo(ChronoUnit.SECONDS);
                pending.note(HistoryEntry.Kind.OUTAGE, "The master is back after " + Text.seconds(length) + ".");
            }
            since = null;
            noted = false;
        } else if (since == null) {
            since = time.now();
        } else if (!noted && time.hasPassed(since.plus(WORTH_NOTING))) {
            noted = true;
            pending.note(HistoryEntry.Kind.OUTAGE, "The master is out of reach. " + trouble.text());
        }
    }
}
