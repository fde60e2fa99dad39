package dev.saltbatch.batch.presence;

import dev.saltbatch.batch.link.Deadlines;
import dev.saltbatch.batch.link.MasterLink;
import dev.saltbatch.batch.minion.MinionTable;
import dev.saltbatch.batch.model.Jid;
import dev.saltbatch.batch.model.MinionState;
import dev.saltbatch.batch.spec.BatchSpec;
import dev.saltbatch.batch.time.BatchTime;
import dev.saltbatch.batch.time.WaitAcrossGaps;
import java.time.Instant;
import java.util.HashSet;
import java.util.Optional;
import java.util.Set;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** When the presence ping is sent, when it is sent again, and when its time is up. Each round has a JID of its own. */
public final class PingRounds {
    private final BatchSpec spec;
    private final MinionTable minions;
    private final MasterLink link;
    private final Deadlines deadlines;
    private final BatchTime time;
    private final WaitAcrossGaps wait;
    private final AnswerFlow flow;
    private final Set<Jid> pings = new HashSet<>();

    private @Nullable Jid round;
    private @Nullable Jid roundTaken;
    private int repliesAwaited;
    private boolean timeIsUp;
    private boolean sawReconnect;
    private boolean repeatedForReconnect;
    private @Nullable Instant patientUntil;
    private Instant roundEnd = Instant.EPOCH;

    PingRounds(BatchSpec spec, MinionTable minions, MasterLink link, Deadlines deadlines, BatchTime time) {
        this.spec = spec;
        this.minions = minions;
        this.link = link;
        this.deadlines = deadlines;
        this.time = time;
        this.wait = new WaitAcrossGaps(spec.timeouts().lostAfter());
        this.flow = new AnswerFlow(time);
        Optional.ofNullable(link.pingJid()).ifPresent(pings::add);
        time.wakeAt(() -> Stream.ofNullable(minions.startedAt() == null ? flow.pausesAt() : null));
    }

    boolean owns(Jid jid) {
        return pings.contains(jid);
    }

    boolean isCurrent(Jid jid) {
        return jid.equals(round);
    }

    boolean isOneDue() {
        return round == null && repliesAwaited == 0 && link.mayCall();
    }

    void begin(Jid jid) {
        round = jid;
        pings.add(jid);
    }

    /** A publish has left, which the master will reply to. */
    void sent() {
        repliesAwaited++;
    }

    void replied() {
        repliesAwaited--;
    }

    boolean awaitReplies() {
        return repliesAwaited > 0;
    }

    /** The master has published that round. */
    void taken(Jid jid) {
        roundTaken = jid;
        beginWait();
    }

    /** The time counts from the master's last reply. */
    void beginWait() {
        if (repliesAwaited == 0 && round != null && round.equals(roundTaken)) {
            if (patientUntil == null) {
                patientUntil = link.stream().lastOutage().plus(spec.timeouts().lostAfter());
            }
            if (minions.count(MinionState.QUEUED) > 0) {
                flow.answered(); // those that have answered an earlier round are not counted again
            }
            wait.asked(time.now());
            roundEnd = time.now().plus(wait.of(spec.timeouts().presence()));
            deadlines.set(Deadlines.Kind.PRESENCE, null, roundEnd);
        }
    }

    void answered() {
        flow.answered();
    }

    boolean haveAnswersPaused() {
        return time.hasPassed(flow.pausesAt());
    }

    boolean isTimeUp() {
        return timeIsUp;
    }

    /** After a gap in the stream, or a failed call. */
    public void listenAnew(boolean callFailed) {
        if (callFailed) {
            wait.reset();
        } else {
            wait.gap(time.now());
        }
        restart();
    }

    /** Answers may have been missed: the wait begins anew, with a new ping. */
    public void restart() {
        round = null;
        timeIsUp = false;
        patientUntil = null;
        deadlines.clear(Deadlines.Kind.PRESENCE, null);
    }

    /** A targeted minion has signed in anew, as all do after a master restart. The ping may have missed others. */
    public void reconnected() {
        sawReconnect = true;
    }

    /** Waits on while answers still pour in, and pings again while minions may still be finding their way back to a restarted master. */
    void deadlinePassed(boolean anySilent) {
        Instant floodEnd = flow.floodsUntil();
        if (anySilent && floodEnd != null) {
            deadlines.set(Deadlines.Kind.PRESENCE, null, floodEnd);
        } else if (anySilent && patientUntil != null && roundEnd.isBefore(patientUntil)) {
            round = null;
        } else if (anySilent && sawReconnect && !repeatedForReconnect) {
            repeatedForReconnect = true;
            round = null;
        } else {
            timeIsUp = true;
        }
    }
}
