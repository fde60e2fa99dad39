package dev.saltbatch.rollout;

import dev.saltbatch.request.PhaseRequest;
import dev.saltbatch.request.PhasedRequest;
import dev.saltbatch.request.Value;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * The request that repeats a dry run with phases or masters for real.
 *
 * @param secrets the paths of its template's secrets
 */
record PhasedRealRun(PhasedRequest request, List<List<String>> secrets) {
    /** These stay at the top level when the others move into the phases. */
    private static final List<String> OF_THE_WHOLE =
            List.of("name", "master", "masters", "masters_at_once", "approval", "limit_to", "dry_run");

    /** {@code changes} hold for every phase. A phase that tests before another one applies is meant to test in the real run too. */
    static PhasedRealRun of(PhasedRequest dryRun, List<List<String>> secrets, Map<String, @Nullable Object> changes) {
        var whole = new LinkedHashMap<Object, @Nullable Object>(dryRun.sent().json());
        if (!dryRun.sent().has("phases")) {
            var removal = new TestRemoval(new Value("request", whole).object(), secrets);
            return new PhasedRealRun(changed(removal.request().json(), changes), removal.secrets());
        }
        boolean keepsTests = dryRun.phases().stream().anyMatch(phase -> TestRemoval.hasRealStateRun(phase.fields()));
        var phases = new ArrayList<Object>();
        var moved = new ArrayList<List<String>>();
        for (PhaseRequest phase : dryRun.phases()) {
            var removal = new TestRemoval(phase.fields(), phase.secretsIn(secrets));
            var own = new LinkedHashMap<Object, @Nullable Object>(
                    keepsTests ? phase.fields() : removal.request().json());
            OF_THE_WHOLE.forEach(field ->
                    own.compute(field, (same, merged) -> phase.own().json().get(field)));
            own.keySet().removeAll(changes.keySet());
            phases.add(own);
            (keepsTests ? phase.secretsIn(secrets) : removal.secrets())
                    .forEach(path ->
                            moved.add(Stream.concat(Stream.of("phases", String.valueOf(phase.place())), path.stream())
                                    .toList()));
        }
        whole.keySet().retainAll(OF_THE_WHOLE);
        whole.put("phases", phases);
        return new PhasedRealRun(changed(whole, changes), moved);
    }

    private static PhasedRequest changed(Map<?, ?> request, Map<String, @Nullable Object> changes) {
        var json = new LinkedHashMap<Object, @Nullable Object>(request);
        changes.forEach((field, value) -> json.compute(field, (same, old) -> value));
        return PhasedRequest.readAccepted(json);
    }
}
