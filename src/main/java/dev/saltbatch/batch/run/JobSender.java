package dev.saltbatch.batch.run;

import dev.saltbatch.batch.decision.PendingEffects;
import dev.saltbatch.batch.evidence.OpenSlices;
import dev.saltbatch.batch.evidence.Probes;
import dev.saltbatch.batch.evidence.Slice;
import dev.saltbatch.batch.link.MasterLink;
import dev.saltbatch.batch.master.Publish;
import dev.saltbatch.batch.minion.Job;
import dev.saltbatch.batch.minion.Minion;
import dev.saltbatch.batch.model.Call;
import dev.saltbatch.batch.model.Reason;
import dev.saltbatch.batch.model.SlotUse;
import dev.saltbatch.batch.model.Target;
import dev.saltbatch.batch.spec.BatchSpec;
import java.util.LinkedHashMap;
import java.util.List;

/** Publishes jobs on the bus, for the minions themselves and for executors. */
public record JobSender(BatchSpec spec, MasterLink link, Probes probes, OpenSlices slices, PendingEffects pending) {
    private static final Reason CHECKING = Reason.Code.CHECKING.because("Pinging it again before it is sent work.");
    private static final Reason IDENTIFYING =
            Reason.Code.CHECKING.because("Asking which process it is, to know it from the restarted one.");

    /** Begins the question that must come before the minion's job, and returns whether there is one. */
    boolean asksFirst(Minion minion) {
        Job job = minion.job();
        if (link.needsWitness(job.worker())) {
            job.beginCheck(CHECKING);
            probes.ping(minion);
            return true;
        }
        if (!job.needsIdentity() && link.trusts(job.worker())) {
            return false;
        }
        job.beginCheck(job.needsIdentity() ? IDENTIFYING : CHECKING);
        probes.watch(minion);
        return true;
    }

    /** For a job or a question that an earlier owner has sent. */
    void resume(Minion minion) {
        if (minion.isAtWork() || minion.slotUse() == SlotUse.CHECKING) {
            probes.watch(minion);
        }
    }

    /** Asked for a {@code start_event}, a minion does not begin until the master has taken that. So it is asked only after trouble. */
    void publish(Slice slice, List<Minion> minions, Call call) {
        var options = new LinkedHashMap<String, Object>(spec.saltOptions());
        if (!spec.metadata().isEmpty()) {
            options.put("metadata", spec.metadata());
        }
        if (link.isShaky()) {
            options.put("start_event", true);
        }
        Target target = Target.listing(
                minions.stream().map(minion -> minion.job().worker()).toList());
        pending.publish(new Publish(
                Publish.Purpose.JOB, slice.jid(), target, call, options, link.credentials(), slice.peer(), slice.id()));
    }
}
