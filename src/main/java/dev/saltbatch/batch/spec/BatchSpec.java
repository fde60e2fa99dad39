package dev.saltbatch.batch.spec;

import dev.saltbatch.batch.model.Call;
import dev.saltbatch.batch.model.Jid;
import dev.saltbatch.batch.model.MinionId;
import dev.saltbatch.batch.model.ProcessIdentity;
import dev.saltbatch.batch.model.Target;
import dev.saltbatch.batch.model.Text;
import java.time.Duration;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.Set;
import java.util.TreeSet;
import java.util.function.Function;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * What the caller asked for, with every default filled in.
 *
 * @param limitTo if set, only these of the target's minions count
 * @param countAsDown minions that are down for this batch, whatever they answer
 * @param steps every job that a minion can come to, in order: checks, steps, rescue and always
 * @param rollback the jobs of a rollback, which is a batch of its own
 * @param saltOptions keys such as {@code ret} that go to Salt with each slice
 * @param rules the version of the rules that it was stored under, and ends by
 * @param falseFails whether the request leans on each verdict, so that a bare false is a failure
 * @param leftOut for people: what a dry run leaves out of its request
 * @param role what it does for other batches, if anything
 * @param gateway read it with {@link #gatewayTerms}
 */
public record BatchSpec(
        @Nullable String name,
        Target target,
        @Nullable Set<MinionId> limitTo,
        @Nullable Set<MinionId> countAsDown,
        @Nullable String delimiter,
        List<Step> steps,
        Pacing pacing,
        Controls controls,
        Timeouts timeouts,
        boolean lateMinionsJoin,
        Map<String, ?> metadata,
        Map<String, ?> saltOptions,
        @Nullable FromStep fromStep,
        @Nullable List<Step> rollback,
        int rules,
        boolean falseFails,
        @Nullable List<String> leftOut,
        @Nullable Role role,
        @Nullable GatewayTerms gateway) {

    /** No request can ask for one. */
    public enum Role {
        /** It is no mistake that the target lacks some of {@code limitTo}, or all. */
        SHARES_LIMIT,
        /** It makes up for a watch that was cut short, and so watches even if no minion runs. */
        ALSO_WATCHES,
        /** The same, and it runs no minion. */
        ONLY_WATCHES
    }

    /** They take Salt's word for a success, and know nothing of what came with {@link #RULES}. CHANGELOG.md has the differences. */
    public static final int FIRST_RULES = 0;

    public static final int RULES = 1;

    public boolean hasFirstRules() {
        return rules == FIRST_RULES;
    }

    /** Whether no minion may go ahead of an earlier one. */
    public boolean orderBinds() {
        return controls.order() == Order.GIVEN && !hasFirstRules();
    }

    /** Whether {@code limit_to} lets that minion count. */
    public boolean admits(MinionId minion) {
        return limitTo == null || limitTo.contains(minion);
    }

    /** The number of the step at which that minion begins. */
    public int firstStepOf(MinionId minion) {
        return fromStep == null ? 1 : fromStep.of(minion);
    }

    /** A sentence on what a dry run leaves out, if it leaves out anything. */
    public Optional<String> whatIsLeftOut() {
        return leftOut == null
                ? Optional.empty()
                : Optional.of(Text.clip("This dry run leaves out " + String.join("; ", leftOut) + ".", 1000));
    }

    /** The order of the queue, for minions in whatever form the caller has them. */
    public <M> Comparator<M> order(
            Jid batch,
            Function<M, MinionId> id,
            Function<M, @Nullable Duration> expected,
            Function<M, @Nullable String> group) {
        Comparator<M> within = controls.order().comparator(batch, target, id, expected);
        Controls.Groups groups = controls.groups();
        return groups == null || groups.order() == null
                ? within
                : Comparator.<M>comparingInt(minion -> groups.rankOf(group.apply(minion)))
                        .thenComparing(within);
    }

    /** The functions of the steps, and then any others that it can run: for people, for filters and for tokens' limits. */
    public String fun() {
        List<String> ofSteps = titles().stream()
                .filter(title -> title.place().isWork())
                .map(StepTitle::fun)
                .toList();
        Stream<String> others = everyStep()
                .map(step -> step.call().toString())
                .filter(fun -> !ofSteps.contains(fun) && !fun.equals(Call.PING))
                .distinct();
        return Stream.concat(ofSteps.stream(), others).collect(Collectors.joining(","));
    }

    private Stream<Step> everyStep() {
        return Stream.concat(steps.stream(), rollback == null ? Stream.empty() : rollback.stream());
    }

    /** Jobs are counted from 1, here and in the store. */
    public Place placeOf(int job) {
        return steps.get(job - 1).place();
    }

    public StepTitle titleOf(int job) {
        return new StepTitle(
                steps.get(job - 1).name(), steps.get(job - 1).call().toString(), placeOf(job));
    }

    public List<StepTitle> titles() {
        return IntStream.rangeClosed(1, steps.size()).mapToObj(this::titleOf).toList();
    }

    public Set<MinionId> executors() {
        return steps.stream()
                .map(Step::executor)
                .filter(Objects::nonNull)
                .collect(Collectors.toCollection(TreeSet::new));
    }

    public boolean cleansUp() {
        return placeOf(steps.size()).part() != Place.Part.STEPS;
    }

    public BatchSpec withSteps(List<Step> others) {
        return with(limitTo, others, fromStep, role, gateway);
    }

    public BatchSpec as(Role part) {
        return with(part == Role.ONLY_WATCHES ? Set.of() : limitTo, steps, fromStep, part, gateway);
    }

    public BatchSpec under(GatewayTerms terms) {
        return with(limitTo, steps, fromStep, role, terms);
    }

    public GatewayTerms gatewayTerms() {
        return gateway == null ? GatewayTerms.NONE : gateway;
    }

    /** The same batch, in which each of these minions goes from its checks straight to the clean-up that it is owed. */
    public BatchSpec cleaningUp(Map<String, OwedCleanup> owed) {
        return with(limitTo, steps, new FromStep(lastWorkStep() + 1, Map.of(), owed), role, gateway);
    }

    public int lastWorkStep() {
        return steps.stream()
                .map(Step::place)
                .filter(Place::isWork)
                .mapToInt(Place::number)
                .max()
                .orElseThrow();
    }

    public boolean onlyCleansUp() {
        return fromStep != null && fromStep.cleanups() != null;
    }

    /** Set for each minion of a batch that only cleans up. */
    public @Nullable OwedCleanup cleanupOf(MinionId minion) {
        return fromStep == null || fromStep.cleanups() == null
                ? null
                : fromStep.cleanups().get(minion.value());
    }

    private BatchSpec with(
            @Nullable Set<MinionId> limit,
            List<Step> others,
            @Nullable FromStep start,
            @Nullable Role part,
            @Nullable GatewayTerms terms) {
        return new BatchSpec(
                name,
                target,
                limit,
                countAsDown,
                delimiter,
                others,
                pacing,
                controls,
                timeouts,
                lateMinionsJoin,
                metadata,
                saltOptions,
                start,
                rollback,
                rules,
                falseFails,
                leftOut,
                part,
                terms);
    }

    public boolean sharesLimit() {
        return role == Role.SHARES_LIMIT;
    }

    public boolean onlyWatches() {
        return role == Role.ONLY_WATCHES;
    }

    public boolean owesWatch() {
        return role == Role.ALSO_WATCHES || onlyWatches();
    }

    /** Everything that running it can publish, apart from pings and {@code find_job}: what its caller must be allowed. */
    public List<Call> calls() {
        var calls = new ArrayList<Call>();
        for (Step step : everyStep().toList()) {
            calls.add(step.call());
            if (step.jobTimeout() != null) {
                calls.addAll(List.of(Call.of(Call.TERM_JOB, "0"), Call.of(Call.KILL_JOB, "0")));
            }
            if (step.restarts()) {
                calls.addAll(List.of(ProcessIdentity.PID, ProcessIdentity.UPTIME));
            }
        }
        if (controls.groups() != null) {
            calls.add(controls.groups().question());
        }
        return calls;
    }

    /** Uyuni ignores a ping's returns only if they carry the metadata of its call. */
    public Map<String, ?> pingOptions(boolean withMetadata) {
        var options = new LinkedHashMap<String, Object>();
        if (delimiter != null) {
            options.put("delimiter", delimiter);
        }
        if (withMetadata && !metadata.isEmpty()) {
            options.put("metadata", metadata);
        }
        return options;
    }

    @Override
    public String toString() {
        return fun();
    }

    /** Whether it changes nothing: every step is a state run with {@code test=True}. */
    public boolean dryRun() {
        return IntStream.rangeClosed(1, steps.size())
                .allMatch(job -> placeOf(job).kind() != Place.Kind.JOB
                        || steps.get(job - 1).call().isDryRun());
    }

    public boolean putsIdIntoArguments() {
        return controls.monitoring().placeholders().contains(Placeholders.ID)
                || steps.stream()
                        .anyMatch(step -> step.executor() != null
                                && Placeholders.in(step.call()).anyMatch(Placeholders.ID::equals));
    }
}
