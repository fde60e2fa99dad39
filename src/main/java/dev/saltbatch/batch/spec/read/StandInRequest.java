package dev.saltbatch.batch.spec.read;

import static java.util.Objects.requireNonNullElse;

import dev.saltbatch.batch.master.MasterProfile;
import dev.saltbatch.batch.spec.BatchSpec;
import dev.saltbatch.batch.state.BatchStatus;
import dev.saltbatch.batch.state.MinionRecord;
import java.util.ArrayList;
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

    /** {@code functions} has each step's, separated by commas. */
    public static BatchSpec of(
            List<String> functions,
            Map<String, ?> metadata,
            BatchStatus status,
            List<MinionRecord> minions,
            MasterProfile master) {
        Set<Integer> restarting = minions.stream()
                .map(MinionRecord::work)
                .filter(work -> work != null && work.before() != null)
                .map(MinionRecord.Work::step)
                .collect(Collectors.toSet());
        var steps = new ArrayList<Map<String, ?>>();
        for (String fun : functions) {
            steps.add(Map.of(
                    "fun",
                    fun.contains(",") ? List.of(fun.split(",", -1)) : fun,
                    "restarts",
                    restarting.contains(steps.size() + 1)));
        }
        return RequestReader.read(
                Map.of(
                        "tgt",
                        "*",
                        "batch",
                        requireNonNullElse(status.window(), 1),
                        "steps",
                        steps,
                        "metadata",
                        metadata),
                master);
    }
}
