package dev.saltbatch.batch.start;

import dev.saltbatch.batch.decision.Effect;
import dev.saltbatch.batch.decision.PendingEffects;
import dev.saltbatch.batch.link.MasterLink;
import dev.saltbatch.batch.master.Publish;
import dev.saltbatch.batch.master.Routes;
import dev.saltbatch.batch.minion.Minion;
import dev.saltbatch.batch.minion.MinionTable;
import dev.saltbatch.batch.model.Call;
import dev.saltbatch.batch.model.Jid;
import dev.saltbatch.batch.model.MinionId;
import dev.saltbatch.batch.model.MinionState;
import dev.saltbatch.batch.model.Reason;
import dev.saltbatch.batch.model.Target;
import dev.saltbatch.batch.model.Text;
import dev.saltbatch.batch.spec.Timeouts;
import dev.saltbatch.batch.time.BatchTime;
import java.time.Duration;
import java.time.Instant;
import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.Collections;
import java.util.Deque;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Set;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * The waiting minions that may have gone away with a peer. They take no slot, and are pinged through the other peers until they
 * answer. That is our outage, so they are waited for, and other minions go ahead of them.
 */
public final class CutOffMinions implements StartRule {
    static final Reason WAS_CUT_OFF = Reason.Code.PEER_AWAY.because(
            "No live peer of the master reached it when its turn came. It starts once it answers.");

    /** After the loss of a peer nobody starts for this long, or until all have answered, so that the order holds where it can. */
    private static final Duration FIRST_ANSWERS = Duration.ofSeconds(3);

    private static final Duration AFTER_SIGN_IN = Duration.ofSeconds(1);

    private final MinionTable minions;
    private final MasterLink link;
    private final Routes routes;
    private final PendingEffects pending;
    private final BatchTime time;
    private final Duration interval;
    private final Set<MinionId> silent = new LinkedHashSet<>();
    private final List<MinionId> reached = new ArrayList<>();
    private final Deque<Jid> pings = new ArrayDeque<>();
    private String whoWasAway = "";
    private Instant nextPing = Instant.EPOCH;
    private Instant quietUntil = Instant.EPOCH;
    private int repliesAwaited;

    CutOffMinions(Timeouts timeouts, MinionTable minions, MasterLink link, PendingEffects pending, BatchTime time) {
        this.minions = minions;
        this.link = link;
        this.routes = link.routes();
        this.pending = pending;
        this.time = time;
        this.interval = timeouts.probeInterval();
        time.wakeAt(() -> silent.isEmpty() ? Stream.empty() : Stream.of(nextPing, quietUntil));
    }

    /** Whether a waiting minion has to answer first. If so, it is pinged until it does. */
    boolean holds(Minion minion) {
        boolean isCutOff = !minion.isHost() && routes.isCutOff(minion.id());
        if (isCutOff) {
            silent.add(minion.id());
        }
        return isCutOff;
    }

    @Override
    public void check() {
        String whoIsAway = routes.anyAway() ? routes.whoIsAway() : "";
        if (!whoIsAway.equals(whoWasAway) && link.stream().isOpen()) {
            whoWasAway = whoIsAway;
            takeInAnswers();
            minions.in(MinionState.QUEUED).forEach(this::holds);
            nextPing = time.now();
            quietUntil = time.now().plus(FIRST_ANSWERS);
        } else if (time.hasPassed(nextPing)) {
            takeInAnswers();
        }
    }

    /** Any job's return shows the way to a minion. */
    private void takeInAnswers() {
        List.copyOf(silent).forEach(this::takeInAnswer);
    }

    private void takeInAnswer(MinionId name) {
        Minion minion = minions.find(name);
        boolean waits = minion != null && (minion.state() == MinionState.QUEUED || minion.isUntouched());

        if ((!waits || !routes.isCutOff(name)) && silent.remove(name)) {
            reached.add(name);
        }
    }

    List<MinionId> takeReached() {
        List<MinionId> taken = List.copyOf(reached);
        reached.clear();
        return taken;
    }

    @Nullable
    Reason whyAllWait() {
        return time.hasPassed(quietUntil) ? null : whyHeld();
    }

    /** A minion that has been sent nothing gives its slot back. */
    @Override
    public @Nullable Reason objectionTo(Minion minion) {
        return minion.isUntouched() && holds(minion) ? WAS_CUT_OFF : null;
    }

    @Nullable
    public Reason whyHeld() {
        return silent.isEmpty() || !routes.anyAway()
                ? null
                : Reason.Code.PEER_AWAY.because(routes.whoIsAway() + ", and no other has reached "
                        + Text.minions(silent.size()) + " so far. Each starts once it answers.");
    }

    public void decide() {
        if (silent.isEmpty() || repliesAwaited > 0 || !time.hasPassed(nextPing) || !link.mayCall()) {
            return;
        }
        Jid jid = link.freshJid();
        pings.add(jid);
        if (pings.size() > 2) {
            pending.add(new Effect.Forget(pings.remove()));
        }
        for (Target piece : Target.inPieces(List.copyOf(silent))) {
            pending.publish(new Publish(Publish.Purpose.PROBE, jid, piece, Call.of(Call.PING)));
            repliesAwaited++;
        }
        nextPing = time.now().plus(interval);
    }

    /** Returns whether that was one of its pings. */
    public boolean published(Publish publish) {
        boolean owns = pings.contains(publish.jid());
        repliesAwaited -= owns ? 1 : 0;
        return owns;
    }

    /** Returns whether that was the answer to one of its pings. */
    public boolean answered(Jid jid, MinionId name) {
        takeInAnswer(name);
        return pings.contains(jid);
    }

    public void signedIn(MinionId name) {
        if (silent.contains(name)) {
            nextPing = Collections.min(List.of(nextPing, time.now().plus(AFTER_SIGN_IN)));
        }
    }
}
