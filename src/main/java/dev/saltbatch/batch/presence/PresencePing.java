package dev.saltbatch.batch.presence;

import static java.util.Objects.requireNonNull;
import static java.util.Objects.requireNonNullElse;

import dev.saltbatch.batch.decision.Effect;
import dev.saltbatch.batch.decision.PendingEffects;
import dev.saltbatch.batch.link.Deadlines;
import dev.saltbatch.batch.link.HostLine;
import dev.saltbatch.batch.link.MasterLink;
import dev.saltbatch.batch.master.CallFailure;
import dev.saltbatch.batch.master.HostCall;
import dev.saltbatch.batch.master.HostResult;
import dev.saltbatch.batch.master.Publish;
import dev.saltbatch.batch.master.PublishResult;
import dev.saltbatch.batch.minion.Minion;
import dev.saltbatch.batch.minion.MinionTable;
import dev.saltbatch.batch.model.Call;
import dev.saltbatch.batch.model.Jid;
import dev.saltbatch.batch.model.JobReturn;
import dev.saltbatch.batch.model.MinionId;
import dev.saltbatch.batch.model.MinionState;
import dev.saltbatch.batch.model.Origin;
import dev.saltbatch.batch.model.Reason;
import dev.saltbatch.batch.model.Target;
import dev.saltbatch.batch.model.Text;
import dev.saltbatch.batch.spec.BatchSpec;
import dev.saltbatch.batch.spec.Controls;
import dev.saltbatch.batch.start.Approval;
import dev.saltbatch.batch.start.SlotAllocator;
import dev.saltbatch.batch.start.StartPolicy;
import dev.saltbatch.batch.start.Steering;
import dev.saltbatch.batch.state.StoredBatch;
import dev.saltbatch.batch.time.BatchTime;
import java.util.HashSet;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** The presence ping: finds out whom the target names, and which of them are up. */
public final class PresencePing {

    public static final Reason UNKNOWN_MINION =
            Reason.Code.UNKNOWN_MINION.because("The master has no accepted key of this name.");

    private static final Reason GROUP_UNKNOWN = Reason.Code.NO_ANSWER.because(
            "It answered the question for its group with an error, as it does in minion_blackout. Without its group it cannot start.");

    private static final Reason COUNTED_DOWN = Reason.Code.NO_ANSWER.because(
            "It was down at the preview, in the dry run or in an earlier phase, so the batch was started without it.");

    private static final Reason NOT_IN_TARGET = Reason.Code.NOT_IN_TARGET.because(
            "It is named in limit_to, but the target matches no minion of this name.");

    private static final Reason NOT_FOUND = Reason.Code.NOT_IN_TARGET.because(
            "It is named in limit_to, but did not answer the ping. Either it is off, or the target does not match it.");

    public final PingRounds rounds;

    private final BatchSpec spec;
    private final Origin origin;
    private final MinionTable minions;
    private final Steering steering;
    private final Approval approval;
    private final SlotAllocator allocator;
    private final MasterLink link;
    private final PendingEffects pending;
    private final boolean syndic;
    private final Set<MinionId> countedDown;
    private final ExecutorPing executors;
    private final HostPing hosts;
    private final PingWithPeers peers;

    /** Answers that came before the reply which lists their minions. */
    private final Map<MinionId, JobReturn> early = new LinkedHashMap<>();

    private boolean resolved;

    private int errors;

    public PresencePing(
            StoredBatch stored,
            MinionTable minions,
            Steering steering,
            StartPolicy policy,
            SlotAllocator allocator,
            MasterLink link,
            Deadlines deadlines,
            PendingEffects pending,
            BatchTime time) {
        this.minions = minions;
        this.steering = steering;
        this.approval = policy.approval;
        this.allocator = allocator;
        this.link = link;

        this.pending = pending;

        this.spec = stored.spec();
        this.countedDown = requireNonNullElse(spec.countAsDown(), Set.of());
        this.origin = stored.origin();
        this.rounds = new PingRounds(spec, minions, link, deadlines, time);
        this.syndic = link.master().syndic() && spec.controls().reachesMinions();
        this.resolved = minions.startedAt() != null;
        this.hosts = new HostPing(spec, minions, steering, approval, link, this::hostAnswered);
        this.peers = new PingWithPeers(spec, link, pending);
        this.executors = new ExecutorPing(spec, link, pending);
    }

    public boolean owns(Jid jid) {
        return rounds.owns(jid) || executors.owns(jid);
    }

    public boolean isComplete() {
        return areMinionsKnown() && hosts.isComplete();
    }

    /** Whether the whole target is known, and only some of its minions are silent, whose answers have stopped coming. */
    public boolean awaitsOnlyStragglers() {
        return resolved
                && !rounds.awaitReplies()
                && !syndic
                && executors.trouble().isEmpty()
                && link.mayCall()
                && rounds.haveAnswersPaused();
    }

    /** Whether the ping can come to its end by itself. */
    public boolean canGoOn() {
        return link.mayCall();
    }

    private boolean areMinionsKnown() {
        return (resolved || !spec.controls().reachesMinions()) && (rounds.isTimeUp() || (!syndic && !anySilent()));
    }

    /** Returns whether that was the ping's call. */
    public boolean hostsAnswered(HostCall call, HostResult result) {
        boolean owned = hosts.owns(call);
        if (owned) {
            hosts.replied(call, result);
        }
        return owned;
    }

    private void hostAnswered(Minion host, JobReturn answer) {
        if (countedDown.contains(host.id())) {
            host.markDown(COUNTED_DOWN);
        } else if (answer.retcode() != 0) {
            host.markDown(Reason.Code.SSH_FAILED.because(
                    "Salt failed on the host. Try salt-ssh with test.ping on the master."));
        } else {
            allocator.enqueue(host, groupIn(answer));
        }
    }

    private boolean anySilent() {
        return minions.count(MinionState.PINGING) > hosts.silent()
                || (minions.startedAt() == null && executors.isWaiting());
    }

    public Optional<Reason> executorsDown() {
        return executors.trouble();
    }

    /** Calls everyone who has not answered down. */
    public void conclude() {
        rounds.restart();
        Reason silence = isSubsetDrawn() || (spec.controls().subset() != null && minions.areCounted())
                ? Reason.SILENT_SINCE_DRAWN
                : Reason.Code.NO_ANSWER.because("No answer to the presence ping within "
                        + Text.seconds(spec.timeouts().presence()) + ".");
        for (Minion minion : minions.in(MinionState.PINGING)) {
            if (peers.awaits(minion)) {
                allocator.enqueue(minion, null);
            } else {
                peers.markDown(minion, silence);
            }
        }
        peers.warnIfAnyMayBeMissing();
    }

    /** A name in {@code limit_to} that the target lacks is down, so that no mistyped host passes unseen. With no match at all, the verdict says so. */
    public void enrolUnmatched() {
        Set<MinionId> named = spec.limitTo();
        if (named != null
                && !spec.sharesLimit()
                && !spec.hasFirstRules()
                && !minions.all().isEmpty()) {
            named.stream()
                    .filter(name -> minions.find(name) == null)
                    .sorted()
                    .forEach(name -> minions.enrol(name).markDown(syndic ? NOT_FOUND : NOT_IN_TARGET));
        }
    }

    /** Names in a list are targeted whatever becomes of the ping. */
    public void enrolListed() {
        if (!resolved && spec.target().isList()) {
            spec.target().names().stream().filter(minions::admits).forEach(minions::enrol);
            resolved = true;
        }
        // A catch-up comes approved, so no ping may add to it. Only those that the target matches will answer.
        if (approval.fixesMinions() && spec.limitTo() != null && minions.all().isEmpty()) {
            spec.limitTo().stream().sorted().forEach(minions::enrol);
        }
    }

    /** With groups, the ping asks for the grain: any answer shows that a minion is up, and none is up without its group. */
    private Call question() {
        Controls.Groups groups = spec.controls().groups();
        return groups == null ? Call.of(Call.PING) : groups.question();
    }

    private @Nullable String groupIn(JobReturn answer) {
        String value = spec.controls().groups() == null ? "" : Controls.Groups.nameIn(answer);
        return value.isEmpty() ? null : value;
    }

    /** Hosts are asked last, when it is known which names are minions. */
    public void decide(HostLine hostLine) {
        sendRound();
        if (hosts.isDue() && areMinionsKnown()) {
            hostLine.want(() -> pending.add(new Effect.CallHosts(hosts.send(question()))));
        }
    }

    private void sendRound() {
        if (!rounds.isOneDue()) {
            return;
        }
        if (minions.startedAt() == null && executors.send()) {
            rounds.sent();
        }
        Jid jid = link.freshJid();
        rounds.begin(jid);
        Map<String, ?> options =
                spec.pingOptions(origin.isGateway() && spec.controls().groups() == null);
        List<Target> pieces = pieces();
        for (Target piece : pieces) {
            pending.publish(new Publish(Publish.Purpose.PING, jid, piece, question(), options, link.credentials()));
            rounds.sent();
        }
        if (pieces.isEmpty()) {
            rounds.taken(jid);
        }
    }

    /**
     * An expression is always sent as it is. The master lists minions that may not match a grain target, and only
     * the minions themselves know: asked by name, they would all answer. After the start, it is known who matches.
     */
    private List<Target> pieces() {
        Target target = spec.target();
        if (!spec.controls().reachesMinions()) {
            return List.of();
        }
        if (!target.isList() && !minions.areCounted()) {
            return List.of(target);
        }
        List<MinionId> silent = minions.in(MinionState.PINGING).stream()
                .filter(minion -> !minion.isHost())
                .map(Minion::id)
                .toList();
        return Target.inPieces(
                silent.isEmpty() ? target.names() : silent); // a syndic's wait needs a ping to count from
    }

    /** Takes a ping that the gateway sent, and that has been heard from its echo on, as the first round. */
    public void adopt(List<MinionId> listed) {
        Jid ping = requireNonNull(adoptable());
        enrolListed();
        rounds.begin(ping);
        takeIn(
                new Publish(Publish.Purpose.PING, ping, spec.target(), question()),
                new PublishResult.Accepted(listed, true));
    }

    /** The stored ping, if it went out in one piece and no answer to it has been taken yet. */
    public @Nullable Jid adoptable() {
        boolean whole = spec.target().names().size() <= Target.PIECE;
        return whole
                        && !link.routes().hasPeers()
                        && minions.startedAt() == null
                        && minions.all().isEmpty()
                ? link.pingJid()
                : null;
    }

    public void published(Publish ping, PublishResult result) {
        rounds.replied();
        if (minions.areCounted() && minions.count(MinionState.PINGING) == 0) {
            return;
        }
        if (result instanceof PublishResult.Accepted accepted && executors.owns(ping.jid())) {
            executors.accepted(ping, accepted);
            rounds.beginWait();
        } else if (result instanceof PublishResult.Accepted accepted) {
            takeIn(ping, accepted);
        } else if (result instanceof CallFailure failure) {
            if (failure.kind() == CallFailure.Kind.REFUSED) {
                steering.refused(failure.reason());
            } else if (failure.kind() == CallFailure.Kind.ERROR && ++errors >= MasterLink.MOST_ERRORS) {
                steering.stopBecause(Reason.Code.REFUSED.because("The master keeps answering the ping with an error."
                        + " Check the target (an unknown nodegroup does this) and the salt-api log."));
            }
        }
    }

    private void takeIn(Publish ping, PublishResult.Accepted accepted) {
        errors = 0;
        resolved = true;
        peers.listed(ping.target(), accepted.minions());
        if (accepted.onBus()) {
            link.setPingJid(ping.jid());
        }
        if (minions.startedAt() == null && !approval.fixesMinions()) {
            Stream.concat(accepted.minions().stream(), peers.unlisted())
                    .filter(minions::admits)
                    .forEach(minions::enrol);
        }
        if (!syndic) {
            Set<MinionId> known = new HashSet<>(accepted.minions());
            ping.target().names().stream()
                    .filter(name -> minions.admits(name) && !known.contains(name) && !peers.mayKnow(name))
                    .forEach(this::markUnknown);
        }
        for (MinionId name : countedDown) {
            Minion minion = minions.find(name);
            if (minion != null && minion.state() == MinionState.PINGING) {
                minion.markDown(COUNTED_DOWN);
            }
        }
        var answers = new LinkedHashMap<>(early);
        early.clear();
        answers.forEach((name, answer) -> answered(ping.jid(), name, answer));
        rounds.taken(ping.jid());
    }

    private void markUnknown(MinionId name) {
        Minion minion = minions.enrol(name);
        if (minion.state() != MinionState.PINGING || minion.isHost()) {
            return;
        }
        if (spec.controls().reachesHosts() && !minions.areCounted()) {
            minion.becomeHost();
        } else {
            minion.markDown(UNKNOWN_MINION);
        }
    }

    public void answered(Jid ping, MinionId name, JobReturn answer) {
        if (executors.owns(ping)) {
            executors.answered(ping, name, answer);
            return;
        }
        if (countedDown.contains(name)) {
            return;
        }
        boolean open = !minions.areCounted() || (spec.lateMinionsJoin() && steering.stop() == null);
        Minion minion = open
                        && syndic
                        && !approval.fixesMinions()
                        && minions.admits(name)
                        && !spec.target().isList()
                ? minions.enrol(name)
                : minions.find(name);
        if (minion == null) {
            if (!resolved || (rounds.awaitReplies() && !minions.areCounted())) {
                early.put(name, answer);
            } else if (!syndic && minions.admits(name) && !approval.fixesMinions()) {
                pending.warn(
                        name
                                + " answered the ping although the master did not list it, so it is not in the batch. The master's copy of its grains or pillar may be stale; for minions behind a syndic, set syndic: true.");
            }
        } else if (spec.controls().groups() != null && answer.retcode() != 0) {
            if (minion.state() == MinionState.PINGING) {
                minion.markDown(GROUP_UNKNOWN);
            }
        } else if ((minion.state() == MinionState.PINGING && (!minions.areCounted() || rounds.isCurrent(ping)))
                || (open && isSilent(minion) && !isSubsetDrawn())) {
            allocator.enqueue(minion, groupIn(answer));
            rounds.answered();
            link.answeredPing(name, ping);
            if (rounds.isCurrent(ping)) {
                link.vouchFor(name);
            }
        }
    }

    private boolean isSubsetDrawn() {
        return spec.controls().subset() != null && approval.fixesMinions();
    }

    /** Behind a syndic, only its answer shows that the target matches a minion. */
    private boolean isSilent(Minion minion) {
        return minion.state() == MinionState.DOWN
                && (minion.hasReason(Reason.Code.NO_ANSWER)
                        || (syndic && minion.hasReason(Reason.Code.NOT_IN_TARGET) && !approval.fixesMinions()));
    }

    public void deadlinePassed() {
        rounds.deadlinePassed(anySilent());
    }
}
