package dev.saltbatch.batch;

import java.time.Duration;
import java.time.Instant;
import java.util.HashSet;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/** The presence ping: finds out whom the target names, and which of them are up. */
final class Presence {
    /** This many answers, none further than {@link #LULL} from the last, are a master working through a backlog. */
    private static final int FLOOD = 100;

    private static final Duration LULL = Duration.ofSeconds(2);

    private static final Reason GROUP_UNKNOWN = Reason.Code.NO_ANSWER.because(
            "It answered the question for its group with an error, as it does in minion_blackout. Without its group it cannot start.");

    private final Scene scene;
    private final Deadlines deadlines;
    private final Admission admission;
    private final boolean syndic;
    private final WaitAcrossGaps wait;
    private final Set<Jid> pings = new HashSet<>();

    /** Answers that came before the reply which lists their minions. */
    private final Map<MinionId, JobReturn> early = new LinkedHashMap<>();

    private @Nullable Jid round;
    private int repliesAwaited;
    private boolean resolved;
    private boolean timeIsUp;
    private boolean sawReconnect;
    private boolean repeatedForReconnect;
    private @Nullable Instant patientUntil;
    private Instant roundEnd = Instant.EPOCH;
    private int errors;
    private Instant lullAt = Instant.EPOCH;
    private int answersSinceLull;

    Presence(Scene scene, Deadlines deadlines, Admission admission) {
        this.scene = scene;
        this.deadlines = deadlines;
        this.admission = admission;
        this.wait = new WaitAcrossGaps(scene.spec.timeouts().lostAfter());
        this.syndic = scene.master.syndic();
        Optional.ofNullable(scene.pingJid()).ifPresent(pings::add);
    }

    boolean owns(Jid jid) {
        return pings.contains(jid);
    }

    boolean isComplete() {
        return resolved && (timeIsUp || (!syndic && scene.roster.count(MinionState.PINGING) == 0));
    }

    /** Calls everyone who has not answered down. */
    void conclude() {
        restart();
        Reason silence = Reason.Code.NO_ANSWER.because("No answer to the presence ping within "
                + Text.seconds(scene.spec.timeouts().presence()) + ".");
        for (Minion minion : scene.roster.in(MinionState.PINGING)) {
            minion.markDown(silence);
        }
    }

    /** After a gap in the stream, or a failed call. */
    void listenAnew(boolean callFailed) {
        if (callFailed) {
            wait.reset();
        } else {
            wait.gap(scene.now());
        }
        restart();
    }

    /** Answers may have been missed: the wait begins anew, with a new ping. */
    void restart() {
        round = null;
        timeIsUp = false;
        patientUntil = null;
        deadlines.clear(Deadlines.Kind.PRESENCE, null);
    }

    /** Names in a list are targeted whatever becomes of the ping. */
    void enrolListed() {
        if (!resolved && scene.spec.target().isList()) {
            scene.spec.target().names().stream().filter(this::counts).forEach(scene.roster::enrol);
            resolved = true;
        }
    }

    private boolean counts(MinionId name) {
        return scene.spec.limitTo() == null || scene.spec.limitTo().contains(name);
    }

    /** With groups, the ping asks for the grain: any answer shows that a minion is up, and none is up without its group. */
    private Call question() {
        Rollout.Groups groups = scene.spec.rollout().groups();
        return groups == null ? Call.of(Call.PING) : groups.question();
    }

    private @Nullable String groupIn(JobReturn answer) {
        String value = Objects.toString(answer.value(), "");
        return scene.spec.rollout().groups() == null || value.isEmpty() ? null : Text.clip(value, 200);
    }

    void decide() {
        if (round != null || repliesAwaited > 0 || !scene.mayCall()) {
            return;
        }
        Jid jid = scene.freshJid();
        round = jid;
        pings.add(jid);
        Map<String, ?> options = scene.spec.pingOptions(
                scene.origin.isGateway() && scene.spec.rollout().groups() == null);
        for (Target piece : pieces()) {
            scene.pending.publish(
                    new Publish(Publish.Purpose.PING, jid, piece, question(), options, scene.credentials()));
            repliesAwaited++;
        }
    }

    /**
     * An expression is always sent as it is. The master lists minions that may not match a grain target, and only
     * the minions themselves know: asked by name, they would all answer.
     */
    private List<Target> pieces() {
        Target target = scene.spec.target();
        if (!target.isList()) {
            return List.of(target);
        }
        List<MinionId> silent =
                scene.roster.in(MinionState.PINGING).stream().map(Minion::id).toList();
        return Target.inPieces(
                silent.isEmpty() ? target.names() : silent); // a syndic's wait needs a ping to count from
    }

    /** Takes a ping that the gateway sent, and that has been heard from its echo on, as the first round. */
    void adopt(Jid ping, List<MinionId> listed) {
        enrolListed();
        round = ping;
        takeIn(
                new Publish(Publish.Purpose.PING, ping, scene.spec.target(), question()),
                new PublishResult.Accepted(listed, true));
    }

    /** The stored ping, if it went out in one piece and no answer to it has been taken yet. */
    @Nullable
    Jid adoptable() {
        boolean whole = scene.spec.target().names().size() <= Target.PIECE;
        return whole && scene.startedAt() == null && scene.roster.all().isEmpty() ? scene.pingJid() : null;
    }

    void published(Publish ping, PublishResult result) {
        repliesAwaited--;
        if (scene.startedAt() != null) {
            return;
        }
        if (result instanceof PublishResult.Accepted accepted) {
            takeIn(ping, accepted);
        } else if (result instanceof Failure failure) {
            if (failure.kind() == Failure.Kind.REFUSED) {
                scene.controls.refused(failure.reason());
            } else if (failure.kind() == Failure.Kind.ERROR && ++errors >= CallBackoff.MOST_ERRORS) {
                scene.controls.stopBecause(
                        Reason.Code.REFUSED.because("The master keeps answering the ping with an error."
                                + " Check the target (an unknown nodegroup does this) and the salt-api log."));
            }
        }
    }

    private void takeIn(Publish ping, PublishResult.Accepted accepted) {
        errors = 0;
        resolved = true;
        if (accepted.onBus()) {
            scene.setPingJid(ping.jid());
        }
        accepted.minions().stream().filter(this::counts).forEach(scene.roster::enrol);
        if (!syndic) {
            Set<MinionId> known = new HashSet<>(accepted.minions());
            ping.target().names().stream()
                    .filter(name -> counts(name) && !known.contains(name))
                    .forEach(this::markUnknown);
        }
        var answers = new LinkedHashMap<>(early);
        early.clear();
        answers.forEach((name, answer) -> answered(ping.jid(), name, answer));
        if (repliesAwaited == 0 && ping.jid().equals(round)) {
            if (patientUntil == null) {
                patientUntil =
                        scene.link().lastOutage().plus(scene.spec.timeouts().lostAfter());
            }
            wait.asked(scene.now());
            roundEnd = scene.now().plus(wait.of(scene.spec.timeouts().presence()));
            deadlines.set(Deadlines.Kind.PRESENCE, null, roundEnd);
        }
    }

    private void markUnknown(MinionId name) {
        Minion minion = scene.roster.enrol(name);
        if (minion.state() == MinionState.PINGING) {
            minion.markDown(Dispatcher.UNKNOWN_MINION);
        }
    }

    void answered(Jid ping, MinionId name, JobReturn answer) {
        boolean open = scene.startedAt() == null || (scene.spec.lateMinionsJoin() && scene.controls.stop() == null);
        Minion minion = open && syndic && counts(name) && !scene.spec.target().isList()
                ? scene.roster.enrol(name)
                : scene.roster.find(name);
        if (minion == null) {
            if (!resolved || (repliesAwaited > 0 && scene.startedAt() == null)) {
                early.put(name, answer);
            } else if (!syndic && counts(name)) {
                scene.pending.warn(
                        name
                                + " answered the ping although the master did not list it, so it is not in the batch. The master's copy of its grains or pillar may be stale; for minions behind a syndic, set syndic: true.");
            }
        } else if (scene.spec.rollout().groups() != null && answer.retcode() != 0) {
            if (minion.state() == MinionState.PINGING) {
                minion.markDown(GROUP_UNKNOWN);
            }
        } else if (open && (minion.state() == MinionState.PINGING || isSilent(minion))) {
            admission.enqueue(minion, groupIn(answer));
            answersSinceLull = scene.now().isBefore(lullAt) ? answersSinceLull + 1 : 1;
            lullAt = scene.now().plus(LULL);
            if (ping.equals(round)) {
                scene.trust.vouchFor(minion);
            }
        }
    }

    private static boolean isSilent(Minion minion) {
        return minion.state() == MinionState.DOWN && minion.hasReason(Reason.Code.NO_ANSWER);
    }

    /** A targeted minion has signed in anew, as all do after a master restart. The ping may have missed others. */
    void reconnected() {
        sawReconnect = true;
    }

    /** Waits on while answers still pour in, and pings again while minions may still be finding their way back to a restarted master. */
    void deadlinePassed() {
        boolean anySilent = scene.roster.count(MinionState.PINGING) > 0;
        if (anySilent && answersSinceLull >= FLOOD && scene.now().isBefore(lullAt)) {
            deadlines.set(Deadlines.Kind.PRESENCE, null, lullAt);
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
