package dev.saltbatch.batch.spec;

import dev.saltbatch.batch.model.Call;
import dev.saltbatch.batch.model.MinionId;
import dev.saltbatch.batch.model.ProcessIdentity;
import dev.saltbatch.batch.model.Target;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.stream.Collectors;
import org.jspecify.annotations.Nullable;

/**
 * What the caller asked for, with every default filled in.
 *
 * @param limitTo if set, only these of the target's minions count
 * @param countAsDown minions that are down for this batch, whatever they answer
 * @param saltOptions keys such as {@code ret} that go to Salt with each slice
 */
public record BatchSpec(
        @Nullable String name,
        Target target,
        @Nullable Set<MinionId> limitTo,
        @Nullable Set<MinionId> countAsDown,
        @Nullable String delimiter,
        List<Step> steps,
        Pacing pacing,
        Rollout rollout,
        Timeouts timeouts,
        boolean lateMinionsJoin,
        Map<String, ?> metadata,
        Map<String, ?> saltOptions) {

    /** The functions of all steps, for people and for filters. */
    public String fun() {
        return steps.stream().map(step -> step.call().toString()).collect(Collectors.joining(","));
    }

    /** Everything that running it can publish, apart from pings and {@code find_job}: what its caller must be allowed. */
    public List<Call> calls() {
        var calls = new ArrayList<Call>();
        for (Step step : steps) {
            calls.add(step.call());
            if (step.jobTimeout() != null) {
                calls.addAll(List.of(Call.of(Call.TERM_JOB, "0"), Call.of(Call.KILL_JOB, "0")));
            }
            if (step.restarts()) {
                calls.addAll(List.of(ProcessIdentity.PID, ProcessIdentity.UPTIME));
            }
        }
        if (rollout.groups() != null) {
            calls.add(rollout.groups().question());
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
        return steps.stream().allMatch(step -> step.call().isDryRun());
    }
}
