package dev.saltbatch.batch.engine;

import static java.util.Objects.requireNonNullElse;

import dev.saltbatch.batch.link.CallBackoff;
import dev.saltbatch.batch.master.CallFailure;
import dev.saltbatch.batch.master.Publish;
import dev.saltbatch.batch.master.PublishResult;
import dev.saltbatch.batch.model.Call;
import dev.saltbatch.batch.model.Jid;
import dev.saltbatch.batch.model.JobReturn;
import dev.saltbatch.batch.model.MinionId;
import dev.saltbatch.batch.model.MinionState;
import dev.saltbatch.batch.model.Reason;
import dev.saltbatch.batch.model.Target;
import dev.saltbatch.batch.model.Text;
import dev.saltbatch.batch.spec.Controls;
import dev.saltbatch.batch.time.WaitAcrossGaps;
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
final class PresencePing {
    /** This many answers, none further than {@link #LULL} from the last, are a master working through a backlog. */
    private static final int FLOOD = 100;

    private static final Duration LULL = Duration.ofSeconds(2);

    private static final Reason GROUP_UNKNOWN = Reason.Code.NO_ANSWER.because(
            "It answered the question for its group with an error, as it does in minion_blackout. Without its group it cannot start.");

    private static final Reason COUNTED_DOWN =
            Reason.Code.NO_ANSWER.because("It was down at the preview, so the batch was started without it.");

    private static final Reason NOT_IN_TARGET = Reason.Code.NOT_IN_TARGET.because(
            "It is named in limit_to, but the target matches no minion of this name.");

    private static final Reason NOT_FOUND = Reason.Code.NOT_IN_TARGET.because(
            "It is named in limit_to, but did not answer the ping. Either it is off, or the target does not match it.");

    private final BatchContext context;
    private final Deadlines deadlines;
    private final SlotAllocator allocator;
    private final boolean syndic;
    private final ExecutorPing executors;
    private final HostPing hosts;
    private final WaitAcrossGaps wait;
    private final Set<Jid> pings = new HashSet<>();

    /** Answers that came before the reply which lists their minions. */
    private final Map<MinionId, JobReturn> early = new LinkedHashMap<>();

    private @Nullable Jid round;
    private @Nullable Jid roundTaken;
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

    PresencePing(BatchContext context, Deadlines deadlines, SlotAllocator allocator) {
        this.context = context;
        this.deadlines = deadlines;
        this.allocator = allocator;
        this.wait = new WaitAcrossGaps(context.spec.timeouts().lostAfter());
        this.syndic = context.master.syndic() && context.spec.controls().reachesMinions();
        this.resolved = context.startedAt() != null;
        this.hosts = new HostPing(context, this::hostAnswered);
        this.executors = new ExecutorPing(context);
        Optional.ofNullable(context.pingJid()).ifPresent(pings::add);
    }

    boolean owns(Jid jid) {
        return pings.contains(jid) || executors.owns(jid);
    }

    boolean isComplete() {
        return areMinionsKnown() && hosts.isComplete();
    }

    private boolean areMinionsKnown() {
        return (resolved || !context.spec.controls().reachesMinions()) && (timeIsUp || (!syndic && !anySilent()));
    }

    /** Hosts are asked last, when it is known which names are minions. */
    boolean hostsAreDue() {
        return hosts.isDue() && areMinionsKnown();
    }

    void pingHosts() {
        hosts.send(question());
    }

    HostPing hosts() {
        return hosts;
    }

    private void hostAnswered(Minion host, JobReturn answer) {
        if (context.spec.countAsDown() != null && context.spec.countAsDown().contains(host.id())) {
            host.markDown(COUNTED_DOWN);
        } else if (answer.retcode() != 0) {
            host.markDown(Reason.Code.SSH_FAILED.because(
                    "Salt failed on the host. Try salt-ssh with test.ping on the master."));
        } else {
            allocator.enqueue(host, groupIn(answer));
        }
    }

    private boolean anySilent() {
        return context.minions.count(MinionState.PINGING) > hosts.silent()
                || (context.startedAt() == null && executors.isWaiting());
    }

    Optional<Reason> executorsDown() {
        return executors.trouble();
    }

    /** Calls everyone who has not answered down. */
    void conclude() {
        restart();
        Reason silence = Reason.Code.NO_ANSWER.because("No answer to the presence ping within "
                + Text.seconds(context.spec.timeouts().presence()) + ".");
        for (Minion minion : context.minions.in(MinionState.PINGING)) {
            minion.markDown(silence);
        }
    }

    /** A name in {@code limit_to} that the target lacks is down, so that no mistyped host passes unseen. With no match at all, the verdict says so. */
    void enrolUnmatched() {
        Set<MinionId> named = context.spec.limitTo();
        if (named != null
                && !context.spec.hasFirstRules()
                && !context.minions.all().isEmpty()) {
            named.stream()
                    .filter(name -> context.minions.find(name) == null)
                    .sorted()
                    .forEach(name -> context.minions.enrol(name).markDown(syndic ? NOT_FOUND : NOT_IN_TARGET));
        }
    }

    /** After a gap in the stream, or a failed call. */
    void listenAnew(boolean callFailed) {
        if (callFailed) {
            wait.reset();
        } else {
            wait.gap(context.now());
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
        if (!resolved && context.spec.target().isList()) {
            context.spec.target().names().stream().filter(this::counts).forEach(context.minions::enrol);
            resolved = true;
        }
    }

    private boolean counts(MinionId name) {
        return context.spec.limitTo() == null || context.spec.limitTo().contains(name);
    }

    /** With groups, the ping asks for the grain: any answer shows that a minion is up, and none is up without its group. */
    private Call question() {
        Controls.Groups groups = context.spec.controls().groups();
        return groups == null ? Call.of(Call.PING) : groups.question();
    }

    private @Nullable String groupIn(JobReturn answer) {
        String value = Objects.toString(answer.value(), "");
        return context.spec.controls().groups() == null || value.isEmpty() ? null : Text.clip(value, 200);
    }

    void decide() {
        if (round != null || repliesAwaited > 0 || !context.mayCall()) {
            return;
        }
        repliesAwaited += context.startedAt() == null && executors.send() ? 1 : 0;
        Jid jid = context.freshJid();
        round = jid;
        pings.add(jid);
        Map<String, ?> options = context.spec.pingOptions(
                context.origin.isGateway() && context.spec.controls().groups() == null);
        List<Target> pieces = pieces();
        for (Target piece : pieces) {
            context.pending.publish(
                    new Publish(Publish.Purpose.PING, jid, piece, question(), options, context.credentials()));
            repliesAwaited++;
        }
        if (pieces.isEmpty()) {
            roundTaken = jid;
            beginWait();
        }
    }

    /**
     * An expression is always sent as it is. The master lists minions that may not match a grain target, and only
     * the minions themselves know: asked by name, they would all answer. After the start, it is known who matches.
     */
    private List<Target> pieces() {
        Target target = context.spec.target();
        if (!context.spec.controls().reachesMinions()) {
            return List.of();
        }
        if (!target.isList() && context.startedAt() == null) {
            return List.of(target);
        }
        List<MinionId> silent = context.minions.in(MinionState.PINGING).stream()
                .filter(minion -> !minion.isHost())
                .map(Minion::id)
                .toList();
        return Target.inPieces(
                silent.isEmpty() ? target.names() : silent); // a syndic's wait needs a ping to count from
    }

    /** Takes a ping that the gateway sent, and that has been heard from its echo on, as the first round. */
    void adopt(Jid ping, List<MinionId> listed) {
        enrolListed();
        round = ping;
        takeIn(
                new Publish(Publish.Purpose.PING, ping, context.spec.target(), question()),
                new PublishResult.Accepted(listed, true));
    }

    /** The stored ping, if it went out in one piece and no answer to it has been taken yet. */
    @Nullable
    Jid adoptable() {
        boolean whole = context.spec.target().names().size() <= Target.PIECE;
        return whole && context.startedAt() == null && context.minions.all().isEmpty() ? context.pingJid() : null;
    }

    void published(Publish ping, PublishResult result) {
        repliesAwaited--;
        if (context.startedAt() != null && context.minions.count(MinionState.PINGING) == 0) {
            return;
        }
        if (result instanceof PublishResult.Accepted accepted && executors.owns(ping.jid())) {
            executors.accepted(ping, accepted);
            beginWait();
        } else if (result instanceof PublishResult.Accepted accepted) {
            takeIn(ping, accepted);
        } else if (result instanceof CallFailure failure) {
            if (failure.kind() == CallFailure.Kind.REFUSED) {
                context.steering.refused(failure.reason());
            } else if (failure.kind() == CallFailure.Kind.ERROR && ++errors >= CallBackoff.MOST_ERRORS) {
                context.steering.stopBecause(
                        Reason.Code.REFUSED.because("The master keeps answering the ping with an error."
                                + " Check the target (an unknown nodegroup does this) and the salt-api log."));
            }
        }
    }

    private void takeIn(Publish ping, PublishResult.Accepted accepted) {
        errors = 0;
        resolved = true;
        if (accepted.onBus()) {
            context.setPingJid(ping.jid());
        }
        if (context.startedAt() == null && !context.approval.fixesMinions()) {
            accepted.minions().stream().filter(this::counts).forEach(context.minions::enrol);
        }
        if (!syndic) {
            Set<MinionId> known = new HashSet<>(accepted.minions());
            ping.target().names().stream()
                    .filter(name -> counts(name) && !known.contains(name))
                    .forEach(this::markUnknown);
        }
        for (MinionId name : requireNonNullElse(context.spec.countAsDown(), Set.<MinionId>of())) {
            Minion minion = context.minions.find(name);
            if (minion != null && minion.state() == MinionState.PINGING) {
                minion.markDown(COUNTED_DOWN);
            }
        }
        var answers = new LinkedHashMap<>(early);
        early.clear();
        answers.forEach((name, answer) -> answered(ping.jid(), name, answer));
        roundTaken = ping.jid();
        beginWait();
    }

    private void beginWait() {
        if (repliesAwaited == 0 && round != null && round.equals(roundTaken)) {
            if (patientUntil == null) {
                patientUntil = context.stream()
                        .lastOutage()
                        .plus(context.spec.timeouts().lostAfter());
            }
            wait.asked(context.now());
            roundEnd = context.now().plus(wait.of(context.spec.timeouts().presence()));
            deadlines.set(Deadlines.Kind.PRESENCE, null, roundEnd);
        }
    }

    private void markUnknown(MinionId name) {
        Minion minion = context.minions.enrol(name);
        if (minion.state() != MinionState.PINGING || minion.isHost()) {
            return;
        }
        if (context.spec.controls().reachesHosts() && context.startedAt() == null) {
            minion.becomeHost();
        } else {
            minion.markDown(JobPublisher.UNKNOWN_MINION);
        }
    }

    void answered(Jid ping, MinionId name, JobReturn answer) {
        if (executors.owns(ping)) {
            executors.answered(name, answer);
            return;
        }
        if (context.spec.countAsDown() != null && context.spec.countAsDown().contains(name)) {
            return;
        }
        boolean open =
                context.startedAt() == null || (context.spec.lateMinionsJoin() && context.steering.stop() == null);
        Minion minion = open
                        && syndic
                        && !context.approval.fixesMinions()
                        && counts(name)
                        && !context.spec.target().isList()
                ? context.minions.enrol(name)
                : context.minions.find(name);
        if (minion == null) {
            if (!resolved || (repliesAwaited > 0 && context.startedAt() == null)) {
                early.put(name, answer);
            } else if (!syndic && counts(name) && !context.approval.fixesMinions()) {
                context.pending.warn(
                        name
                                + " answered the ping although the master did not list it, so it is not in the batch. The master's copy of its grains or pillar may be stale; for minions behind a syndic, set syndic: true.");
            }
        } else if (context.spec.controls().groups() != null && answer.retcode() != 0) {
            if (minion.state() == MinionState.PINGING) {
                minion.markDown(GROUP_UNKNOWN);
            }
        } else if ((minion.state() == MinionState.PINGING && (context.startedAt() == null || ping.equals(round)))
                || (open && isSilent(minion) && !isSubsetDrawn())) {
            allocator.enqueue(minion, groupIn(answer));
            answersSinceLull = context.now().isBefore(lullAt) ? answersSinceLull + 1 : 1;
            lullAt = context.now().plus(LULL);
            if (ping.equals(round)) {
                context.trust.vouchFor(name);
            }
        }
    }

    private boolean isSubsetDrawn() {
        return context.spec.controls().subset() != null && context.approval.fixesMinions();
    }

    /** Behind a syndic, only its answer shows that the target matches a minion. */
    private boolean isSilent(Minion minion) {
        return minion.state() == MinionState.DOWN
                && (minion.hasReason(Reason.Code.NO_ANSWER)
                        || (syndic && minion.hasReason(Reason.Code.NOT_IN_TARGET) && !context.approval.fixesMinions()));
    }

    /** A targeted minion has signed in anew, as all do after a master restart. The ping may have missed others. */
    void reconnected() {
        sawReconnect = true;
    }

    /** Waits on while answers still pour in, and pings again while minions may still be finding their way back to a restarted master. */
    void deadlinePassed() {
        boolean anySilent = anySilent();
        if (anySilent && answersSinceLull >= FLOOD && context.now().isBefore(lullAt)) {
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
