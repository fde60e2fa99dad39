package dev.saltbatch.batch.minion;

import static java.util.Objects.requireNonNull;
import static java.util.Objects.requireNonNullElse;

import dev.saltbatch.batch.model.Jid;
import dev.saltbatch.batch.model.MinionId;
import dev.saltbatch.batch.model.MinionState;
import dev.saltbatch.batch.model.Reason;
import dev.saltbatch.batch.model.SlotUse;
import dev.saltbatch.batch.spec.BatchSpec;
import dev.saltbatch.batch.spec.OwedCleanup;
import dev.saltbatch.batch.spec.Place;
import dev.saltbatch.batch.spec.StepsRun;
import dev.saltbatch.batch.spec.Transport;
import dev.saltbatch.batch.state.Ending;
import dev.saltbatch.batch.state.MinionRecord;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;
import java.util.function.UnaryOperator;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** A minion's way through the jobs of its batch, and what it carries from one to the next. */
public final class Course {
    @Nullable
    Transport transport;

    private final Minion minion;
    private Map<String, String> grains = Map.of();
    private @Nullable Ending ending;
    private List<Integer> passedOver = List.of();
    private int askedAgain;

    Course(Minion minion, MinionRecord.@Nullable Course stored) {
        this.minion = minion;
        if (stored != null) {
            grains = stored.grains();
            ending = stored.ending();
            transport = stored.transport();
            passedOver = stored.passedOver();
            askedAgain = stored.askedAgain();
        }
    }

    public void learnGrain(String name, String value) {
        minion.check(minion.isAtWork());
        var all = new TreeMap<>(grains);
        all.put(name, value);
        grains = all;
        minion.changed();
    }

    public void passOver(List<Integer> jobs) {
        minion.job().skipTo(jobs.get(jobs.size() - 1));
        passedOver = Stream.concat(passedOver.stream(), jobs.stream()).toList();
        minion.changed();
    }

    /** Jobs only ever go forwards, so none is come to twice. A step's second condition is at the same attempt as its first. */
    public void beginJob(int next) {
        Job job = minion.job();
        minion.check(minion.state() == MinionState.RUNNING && next > job.number());
        Place place = minion.table.spec.placeOf(next);
        goTo(next, place.isCondition() && place.isSameStep(job.place()) ? job.attempt() : 1);
    }

    /** Goes back to a condition, which changes nothing and so may be asked again. */
    public void askAgain(int condition) {
        minion.require(SlotUse.READY, SlotUse.CHECKING);
        askedAgain++;
        goTo(condition, askedAgain + 1);
    }

    private void goTo(int job, int attempt) {
        minion.job().begin(job, attempt, minion.table.time.now());
        minion.useSlot(SlotUse.READY, null);
    }

    /** After a time-out a job may be at work on the minion, unless a person has since asked for {@code owed}. */
    public void beginCleanup(MinionState outcome, @Nullable Reason why, @Nullable OwedCleanup owed) {
        minion.check(minion.state() == MinionState.RUNNING && ending == null);
        Job job = minion.job();
        boolean onlyElsewhere = outcome == MinionState.TIMED_OUT && owed == null;
        BatchSpec spec = minion.table.spec;
        ending = new Ending(
                outcome,
                why,
                job.toRecord(SlotUse.NONE),
                job.retcode,
                onlyElsewhere,
                false,
                false,
                null,
                owed == null ? OwedCleanup.allOf(spec, outcome) : owed.jobsIn(spec));
        minion.changed();
    }

    public void noteInCleanup(UnaryOperator<Ending> change) {
        minion.require(MinionState.RUNNING);
        ending = change.apply(requireNonNull(ending));
        minion.changed();
    }

    /** Before the minion finishes: its row is to name the attempt that decided its outcome. */
    public void recallEnding() {
        minion.require(MinionState.RUNNING);
        minion.job().recall(requireNonNull(ending).work(), ending.retcode());
    }

    /** Whether the minion has failed or timed out, and still holds its slot for its clean-up. */
    public boolean isFailing() {
        return minion.state() == MinionState.RUNNING && ending != null && ending.state() != MinionState.SUCCEEDED;
    }

    /** The attempt that it gave up before its clean-up, if a return of that may still come. */
    public MinionRecord.@Nullable Work unanswered() {
        return ending != null && ending.retcode() == null && ending.work().jid() != null ? ending.work() : null;
    }

    public boolean awaitsDuringCleanup(Jid jid, MinionId worker) {
        MinionRecord.Work work = unanswered();
        return work != null
                && isFailing()
                && jid.equals(work.jid())
                && worker.equals(requireNonNullElse(
                        minion.table.spec.placeOf(work.step()).executor(), minion.id()));
    }

    /** The steps that it has been sent so far. */
    public StepsRun stepsRun() {
        Job job = minion.job();
        boolean sent = job.jid() != null || job.attempt() > 1;
        return new StepsRun(minion.table.spec, minion.id(), sent ? job.number() : job.number() - 1, passedOver);
    }

    /** For a minion that has ended. One that failed after any step counts, since it may be left drained. */
    boolean mayHaveChanged() {
        var run = new StepsRun(minion.table.spec, minion.id(), minion.job().number(), passedOver);
        return minion.state() == MinionState.SUCCEEDED
                ? run.mayHaveChanged()
                : run.any() || ending != null || minion.hasReason(Reason.Code.RESTORED);
    }

    /** Whether a slot holder has had more than checks and conditions. Until then the start rules can still hold it. */
    public boolean hasBegun() {
        if (ending != null || minion.isUntouched()) {
            return ending != null;
        }
        StepsRun run = stepsRun();
        BatchSpec spec = run.spec();
        return (spec.hasFirstRules() && run.lastJob() > 0) // a condition counts too
                ? spec.placeOf(run.lastJob()).number() >= spec.firstStepOf(minion.id())
                : run.any();
    }

    /** Whether a minion that has ended was sent more than checks and conditions, or may have been. */
    public boolean hasWorked() {
        return minion.state() != MinionState.SKIPPED
                && (ending != null || stepsRun().any());
    }

    /** Whether it waits between its checks or conditions and its first real job. */
    public boolean isOnlyChecked() {
        return !minion.isAtWork() && !minion.isUntouched() && !hasBegun();
    }

    public @Nullable Ending ending() {
        return ending;
    }

    public Map<String, String> grains() {
        return grains;
    }

    public int askedAgain() {
        return askedAgain;
    }

    MinionRecord.@Nullable Course toRecord() {
        return grains.isEmpty() && ending == null && transport == null && passedOver.isEmpty() && askedAgain == 0
                ? null
                : new MinionRecord.Course(grains, ending, transport, passedOver, askedAgain);
    }
}
