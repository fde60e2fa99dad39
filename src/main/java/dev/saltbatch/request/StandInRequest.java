package dev.saltbatch.request;

import static java.util.Objects.requireNonNullElse;

import dev.saltbatch.batch.master.MasterProfile;
import dev.saltbatch.batch.model.Call;
import dev.saltbatch.batch.spec.BatchSpec;
import dev.saltbatch.batch.spec.Step;
import dev.saltbatch.batch.spec.StepTitle;
import dev.saltbatch.batch.state.BatchStatus;
import dev.saltbatch.batch.state.MinionRecord;
import java.time.Duration;
import java.util.ArrayList;
import java.util.Collections;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.stream.Collectors;

/**
 * Stands in for a request that cannot be read, as after a change of the encryption key. It has what is stored in the
 * clear, which is enough to see the running minions of a cancelled batch to their end.
 */
public final class StandInRequest {
    private StandInRequest() {}

    public static BatchSpec of(
            List<StepTitle> titles,
            Map<String, ?> metadata,
            BatchStatus status,
            List<MinionRecord> minions,
            MasterProfile master) {
        Set<Integer> restarting = minions.stream()
                .map(MinionRecord::work)
                .filter(work -> work != null && work.before() != null)
                .map(MinionRecord.Work::step)
                .collect(Collectors.toSet());
        var steps = new ArrayList<Step>();
        for (StepTitle title : titles) {
            List<String> functions = List.of(title.fun().split(",", -1));
            boolean compound = functions.size() > 1;
            List<?> arg = compound ? Collections.nCopies(functions.size(), List.of()) : List.of();
            var call = new Call(functions, compound, arg, Map.of());
            Duration restart = restarting.contains(steps.size() + 1) ? JobRequest.USUAL_RESTART : null;
            steps.add(new Step(call, null, 0, Duration.ZERO, restart, title.name(), false, title.place(), null, null));
        }
        List<?> anyStep = List.of(Map.of("fun", Call.PING));
        Map<String, ?> request = Map.of(
                "tgt", "*", "batch", requireNonNullElse(status.window(), 1), "steps", anyStep, "metadata", metadata);
        return BatchRequest.read(request).resolve(master).withSteps(steps);
    }
}
