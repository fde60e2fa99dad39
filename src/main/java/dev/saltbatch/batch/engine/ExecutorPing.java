package dev.saltbatch.batch.engine;

import dev.saltbatch.batch.master.Publish;
import dev.saltbatch.batch.master.PublishResult;
import dev.saltbatch.batch.model.Call;
import dev.saltbatch.batch.model.Jid;
import dev.saltbatch.batch.model.JobReturn;
import dev.saltbatch.batch.model.MinionId;
import dev.saltbatch.batch.model.Reason;
import dev.saltbatch.batch.model.Target;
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
    private final BatchContext context;
    private final Set<Jid> pings = new HashSet<>();
    private final Set<MinionId> silent;
    private final Set<MinionId> unknown = new TreeSet<>();

    ExecutorPing(BatchContext context) {
        this.context = context;
        this.silent = new TreeSet<>(context.executors);
        if (context.spec.controls().failures().rollsBack()
                && context.spec.rollback() != null) { // nobody will be there to mend it
            context.spec.rollback().stream()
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
        Jid jid = context.freshJid();
        pings.add(jid);
        context.pending.publish(new Publish(
                Publish.Purpose.PING,
                jid,
                Target.listing(List.copyOf(silent)),
                Call.of(Call.PING),
                Map.of(),
                context.credentials()));
        return true;
    }

    void accepted(Publish ping, PublishResult.Accepted accepted) {
        for (MinionId name : ping.target().names()) {
            if (!context.master.syndic() && !accepted.minions().contains(name) && silent.remove(name)) {
                unknown.add(name);
            }
        }
    }

    void answered(MinionId name, JobReturn answer) {
        if (answer.retcode() == 0) {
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
                : Optional.of(Reason.Code.EXECUTOR_DOWN.because(text + " No minion is started."));
    }
}
