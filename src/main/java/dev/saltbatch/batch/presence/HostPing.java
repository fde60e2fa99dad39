package dev.saltbatch.batch.presence;

import dev.saltbatch.batch.link.MasterLink;
import dev.saltbatch.batch.master.CallFailure;
import dev.saltbatch.batch.master.HostCall;
import dev.saltbatch.batch.master.HostResult;
import dev.saltbatch.batch.minion.Minion;
import dev.saltbatch.batch.minion.MinionTable;
import dev.saltbatch.batch.model.Call;
import dev.saltbatch.batch.model.JobReturn;
import dev.saltbatch.batch.model.MinionId;
import dev.saltbatch.batch.model.MinionState;
import dev.saltbatch.batch.model.Reason;
import dev.saltbatch.batch.model.Target;
import dev.saltbatch.batch.spec.BatchSpec;
import dev.saltbatch.batch.start.Approval;
import dev.saltbatch.batch.start.Steering;
import java.util.HashSet;
import java.util.List;
import java.util.Set;
import java.util.function.BiConsumer;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** The salt-ssh part of the presence ping: one call, whose reply names the roster's hosts and says which are up. */
public final class HostPing {
    public static final Reason NOT_IN_ROSTER =
            Reason.Code.UNKNOWN_MINION.because("The master's roster has no host of this name.");

    private static final Reason NOWHERE = Reason.Code.UNKNOWN_MINION.because(
            "The master has neither an accepted key nor a roster entry of this name.");

    private final BatchSpec spec;
    private final MinionTable minions;
    private final Steering steering;
    private final Approval approval;
    private final MasterLink link;
    private final BiConsumer<Minion, JobReturn> answered;

    private boolean hostsKnown;
    private @Nullable HostCall out;
    private int errors;

    HostPing(
            BatchSpec spec,
            MinionTable minions,
            Steering steering,
            Approval approval,
            MasterLink link,
            BiConsumer<Minion, JobReturn> answered) {
        this.spec = spec;
        this.minions = minions;
        this.steering = steering;
        this.approval = approval;
        this.link = link;
        this.answered = answered;
        this.hostsKnown = minions.startedAt() != null || !spec.controls().reachesHosts();
    }

    /** How many of the pinging minions are hosts, which never answer on the bus. */
    int silent() {
        return pinging().size();
    }

    private List<Minion> pinging() {
        return !spec.controls().reachesHosts() || minions.count(MinionState.PINGING) == 0
                ? List.of()
                : minions.in(MinionState.PINGING).stream()
                        .filter(Minion::isHost)
                        .toList();
    }

    boolean isComplete() {
        return hostsKnown && silent() == 0;
    }

    boolean isDue() {
        return out == null && !isComplete();
    }

    HostCall send(Call question) {
        Target target = spec.target();
        if (hostsKnown || target.isList()) {
            Stream<Minion> asked =
                    hostsKnown ? pinging().stream() : minions.all().stream().filter(this::mayBeHost);
            target = Target.listing(asked.map(Minion::id).toList());
        }
        out = new HostCall(
                HostCall.Purpose.QUESTION,
                link.freshJid(),
                target,
                question,
                link.master().ssh().pingTimeout());
        return out;
    }

    /** A name that is both is a minion. Behind a syndic, only an answer shows that it is one. */
    private boolean mayBeHost(Minion minion) {
        return minion.state() == MinionState.PINGING
                && (minion.isHost() || (link.master().syndic() && spec.target().isList()));
    }

    boolean owns(HostCall call) {
        return out != null && out.jid().equals(call.jid());
    }

    void replied(HostCall call, HostResult result) {
        out = null;
        if (result instanceof HostResult.Answers answers) {
            answers.byHost().forEach(this::takeIn);
            Set<MinionId> asked = new HashSet<>(call.target().names());
            pinging().stream()
                    .filter(host -> !call.target().isList() || asked.contains(host.id()))
                    .forEach(host -> host.markDown(spec.controls().reachesMinions() ? NOWHERE : NOT_IN_ROSTER));
            hostsKnown = true;
        } else if (result instanceof CallFailure failure && failure.kind() == CallFailure.Kind.REFUSED) {
            steering.refused(failure.reason());
        } else if (result instanceof CallFailure failure
                && failure.kind() == CallFailure.Kind.ERROR
                && ++errors >= MasterLink.MOST_ERRORS) {
            steering.stopBecause(
                    Reason.Code.REFUSED.because(
                            "The master keeps answering the salt-ssh ping with an error. Check the target, the roster and the salt-api log."));
        }
    }

    private void takeIn(MinionId name, HostResult.Answer answer) {
        Minion minion = minions.find(name);
        boolean mayJoin = minions.startedAt() == null && !approval.fixesMinions() && minions.admits(name);
        if (minion == null ? !mayJoin : !mayBeHost(minion)) {
            return;
        }
        minion = minions.enrol(name);
        minion.becomeHost();
        if (answer instanceof HostResult.Unreached unreached) {
            minion.markDown(unreached.reason());
        } else if (answer instanceof HostResult.Cut cut) {
            minion.markDown(cut.reason());
        } else if (answer instanceof HostResult.Returned up) {
            answered.accept(minion, up.returned());
        }
    }
}
