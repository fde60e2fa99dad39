package dev.saltbatch.request;

import dev.saltbatch.batch.model.Call;
import dev.saltbatch.batch.model.Functions;
import dev.saltbatch.batch.spec.FromStep;
import dev.saltbatch.batch.spec.Place;
import dev.saltbatch.batch.spec.Step;
import dev.saltbatch.batch.spec.StepTitle;
import java.util.List;
import java.util.Locale;
import java.util.Optional;
import java.util.stream.Stream;

/**
 * What is left of a request that is to change nothing: its state runs with {@code test=True}, and their conditions. The rest never
 * reaches the stored batch, so no rule can run it by mistake.
 *
 * @param leftOut for people
 */
record DryRun(List<Step> jobs, List<String> leftOut) {

    /** Empty if the request is a real run.  */
    static Optional<DryRun> of(BatchRequest request, List<Step> jobs) {
        if (Boolean.TRUE.equals(request.dryRun())) {
            List<Step> tests = jobs.stream()
                    .map(job -> isStep(job) ? job.asTest(job.call().testing()) : job)
                    .toList();
            if (tests.stream().noneMatch(job -> isStep(job) && isTest(job))) {
                throw new BadRequest(
                        "dry_run",
                        "only a state run can be tested, and no step is one. Use the preview to see who would run.");
            }
            return Optional.of(keepTests(request, tests));
        }
        boolean onlyTests = jobs.stream().filter(DryRun::isJob).allMatch(DryRun::isTest);
        return onlyTests || (request.dryRun() == null && isMeant(jobs))
                ? Optional.of(keepTests(request, jobs))
                : Optional.empty();
    }

    void checkStart(FromStep start) {
        if (jobs.stream().noneMatch(job -> isStep(job) && job.place().number() >= start.usual())) {
            throw new BadRequest("from_step", "this dry run has no test from there on. Give an earlier step.");
        }
    }

    /** The steps on the minion itself decide. A test before real work is a real run; with only reboots and checks beside it, nobody can tell. */
    private static boolean isMeant(List<Step> jobs) {
        List<Step> own = jobs.stream()
                .filter(job -> isStep(job) && job.executor() == null)
                .toList();
        List<Step> deciding =
                own.isEmpty() ? jobs.stream().filter(DryRun::isStep).toList() : own;
        List<Step> real = deciding.stream().filter(job -> !isTest(job)).toList();
        if (!real.isEmpty() && real.size() < deciding.size() && real.stream().allMatch(DryRun::onlyFollowsWork)) {
            throw new BadRequest(
                    "dry_run",
                    "is missing. The state runs have test=True, but " + describe(real.get(0))
                            + " would run for real. Give dry_run: true to leave such steps out, or dry_run: false to run them.");
        }
        return real.isEmpty();
    }

    private static boolean onlyFollowsWork(Step job) {
        return job.mayBeMereCheck()
                || Functions.reboots(job.call())
                || (job.restarts() && !Call.isStateRun(job.call().functions()));
    }

    private static DryRun keepTests(BatchRequest request, List<Step> jobs) {
        List<Place> tests = jobs.stream()
                .filter(job -> isJob(job) && isTest(job))
                .map(Step::place)
                .toList();
        List<Step> kept = jobs.stream()
                .filter(job -> tests.stream().anyMatch(job.place()::isSameStep))
                .map(job -> job.asTest(job.call()))
                .toList();
        Stream<String> realJobs =
                jobs.stream().filter(job -> isJob(job) && !isTest(job)).map(DryRun::describe);
        Stream<String> fields = Stream.of("rollback", "silence", "stage_wait", "wait_after", "wait_for_down")
                .filter(request.sent()::has);
        return new DryRun(kept, Stream.concat(realJobs, fields).toList());
    }

    private static String describe(Step job) {
        var title = new StepTitle(job.name(), job.call().toString(), job.place());
        return title.label().toLowerCase(Locale.ROOT) + ", " + title;
    }

    private static boolean isJob(Step job) {
        return job.place().kind() == Place.Kind.JOB;
    }

    private static boolean isStep(Step job) {
        return job.place().isWork();
    }

    private static boolean isTest(Step job) {
        return job.call().isDryRun();
    }
}
