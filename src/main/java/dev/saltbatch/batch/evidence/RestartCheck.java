package dev.saltbatch.batch.evidence;

import static java.util.Objects.requireNonNull;

import dev.saltbatch.batch.link.MasterLink;
import dev.saltbatch.batch.master.CallFailure;
import dev.saltbatch.batch.master.Publish;
import dev.saltbatch.batch.master.PublishResult;
import dev.saltbatch.batch.minion.Minion;
import dev.saltbatch.batch.model.Call;
import dev.saltbatch.batch.model.MinionId;
import dev.saltbatch.batch.model.Target;
import dev.saltbatch.batch.time.BatchTime;
import java.time.Instant;
import java.util.HashSet;
import java.util.List;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/**
 * Finds out which minions of a slice of unknown fate have not restarted since it left. Only those may be sent it again.
 *
 * <p>A minion drops a JID that it has seen, and forgets them all when it restarts. So the minions are sent a harmless probe
 * under the JID of the batch's ping, which is older than the slice. One that ignores it, and answers later probes, has not
 * restarted. A restarted minion answers it and then knows that JID again, so the check can be made only once.
 */
final class RestartCheck {
    /** How many later probes a minion must answer, so that an answer to the first would have come too. */
    static final int ANSWERS = 2;

    private enum State {
        NOT_BEGUN,
        PUBLISHING,
        LISTENING,
        SPOILED
    }

    private final MasterLink link;
    private final ProbeMonitor probeMonitor;
    private final BatchTime time;
    private final Set<MinionId> mayHaveRestarted = new HashSet<>();
    private State state;
    private @Nullable Publish probe;
    private Instant endsAt = Instant.EPOCH;

    RestartCheck(MasterLink link, ProbeMonitor probeMonitor, boolean mayBeMade, BatchTime time) {
        this.link = link;
        this.probeMonitor = probeMonitor;
        this.time = time;
        // Behind a syndic, answers are delayed and the job cache is rewritten from below.
        this.state = !mayBeMade || link.pingJid() == null || link.master().syndic() ? State.SPOILED : State.NOT_BEGUN;
    }

    boolean hasBegun() {
        return state != State.NOT_BEGUN;
    }

    Publish begin(Set<Minion> minions) {
        state = State.PUBLISHING;
        probe = new Publish(
                Publish.Purpose.PROBE,
                requireNonNull(link.pingJid()),
                Target.listing(minions.stream().map(Minion::id).toList()),
                Call.of(Call.FIND_JOB, "0"));
        return probe;
    }

    void published(Publish publish, PublishResult result, List<Minion> minions) {
        if (!publish.equals(probe)) {
            return;
        }
        if (result instanceof CallFailure failure) {
            state = failure.kind() == CallFailure.Kind.NOT_SENT ? State.NOT_BEGUN : State.SPOILED;
        } else if (state == State.PUBLISHING) {
            state = State.LISTENING;
            endsAt = time.now().plus(probeMonitor.timeouts.lostAfter());
            minions.forEach(probeMonitor::watchUnsure);
        }
    }

    /** The minion has answered under the ping's JID, or has signed in. */
    void distrust(MinionId minion) {
        if (hasBegun()) {
            mayHaveRestarted.add(minion);
        }
    }

    /** An answer may have been missed. */
    void spoil() {
        if (hasBegun()) {
            state = State.SPOILED;
        }
    }

    boolean isOver(List<Minion> minions) {
        return state == State.SPOILED
                || (state == State.LISTENING
                        && (minions.stream().allMatch(this::hasAnswered) || time.hasPassed(endsAt)));
    }

    Instant endsAt() {
        return endsAt;
    }

    boolean clears(Minion minion) {
        return state == State.LISTENING && hasAnswered(minion) && !mayHaveRestarted.contains(minion.id());
    }

    private boolean hasAnswered(Minion minion) {
        Watch watch = probeMonitor.find(minion);
        return watch != null && watch.answers >= ANSWERS;
    }
}
