package dev.saltbatch.batch.presence;

import dev.saltbatch.batch.decision.PendingEffects;
import dev.saltbatch.batch.link.MasterLink;
import dev.saltbatch.batch.master.Publish;
import dev.saltbatch.batch.master.PublishResult;
import dev.saltbatch.batch.model.Call;
import dev.saltbatch.batch.model.Jid;
import dev.saltbatch.batch.model.JobReturn;
import dev.saltbatch.batch.model.MinionId;
import dev.saltbatch.batch.model.Reason;
import dev.saltbatch.batch.model.Target;
import dev.saltbatch.batch.spec.BatchSpec;
import dev.saltbatch.batch.spec.Step;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.Set;
import java.util.TreeSet;
import java.util.stream.Collectors;
import java.util.stream.Stream;

/** Pings the executors beside each round of the presence ping. It has JIDs of its own: an executor's answer must not count as a target's. */
final class ExecutorPing {
    private final MasterLink link;
    private final PendingEffects pending;
    private final Set<Jid> pings = new HashSet<>();
    private final Set<MinionId> silent;
    private final Set<MinionId> unknown = new TreeSet<>();

    ExecutorPing(BatchSpec spec, MasterLink link, PendingEffects pending) {
        this.link = link;
        this.pending = pending;
        this.silent = new TreeSet<>(spec.executors());
        if (spec.controls().failures().rollsBack() && spec.rollback() != null) { // nobody will be there to mend it
            spec.rollback().stream()
                    .map(Step::executor)
                    .filter(Objects::nonNull)
                    .forEach(silent::add);
        }
    }

    boolean owns(Jid jid) {
        return pings.contains(jid);
    }

    /** Returns whether there was anybody to ping. */
    boolean send() {
        if (silent.isEmpty()) {
            return false;
        }
        Jid jid = link.freshJid();
        pings.add(jid);
        pending.publish(new Publish(
                Publish.Purpose.PING,
                jid,
                Target.listing(List.copyOf(silent)),
                Call.of(Call.PING),
                Map.of(),
                link.credentials()));
        return true;
    }

    void accepted(Publish ping, PublishResult.Accepted accepted) {
        for (MinionId name : ping.target().names()) {
            if (!link.master().syndic()
                    && !link.routes().anyAway()
                    && !accepted.minions().contains(name)
                    && silent.remove(name)) {
                unknown.add(name);
            }
        }
    }

    void answered(Jid ping, MinionId name, JobReturn answer) {
        if (answer.retcode() == 0) {
            link.answeredPing(name, ping);
            silent.remove(name);
        }
    }

    boolean isWaiting() {
        return !silent.isEmpty();
    }

    /** Why no minion may start, once the wait is over. */
    Optional<Reason> trouble() {
        String text = Stream.concat(
                        unknown.stream().map(name -> "The master has no accepted key for the executor " + name + "."),
                        silent.stream().map(name -> "The executor " + name + " did not answer the ping."))
                .collect(Collectors.joining(" "));
        return text.isEmpty()
                ? Optional.empty()
                : Optional.of(Reason.Code.EXECUTOR_DOWN.because(
                        text + (link.routes().anyAway() ? " " + link.routes().whoIsAway() + "." : "")
                                + " No minion is started."));
    }
}
