package dev.saltbatch.gateway;

import dev.saltbatch.batch.model.Functions;
import dev.saltbatch.batch.spec.BatchSpec;
import dev.saltbatch.batch.spec.GatewayTerms;
import dev.saltbatch.request.BadRequest;
import dev.saltbatch.request.BatchRequest;
import dev.saltbatch.setup.FractionalSeconds;
import dev.saltbatch.submission.RequestRights;
import java.time.Duration;
import java.time.InstantSource;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.function.Function;
import org.jspecify.annotations.Nullable;

/** Makes the request of a batched call, with what the gateway's settings add to it. */
final class CallPolicy {
    /** Uyuni's own hour begins a little before its call arrives. */
    private static final Duration USUAL_ACTION_LIMIT = Duration.ofMinutes(59);

    private static final String UYUNI_ACTION = "suma-action-id";

    /** @param isRuled whether a rule has added to it */
    record Checked(BatchRequest request, BatchSpec spec, boolean isRuled) {}

    final Duration holdLimit;
    private final Duration actionLimit;
    private final GatewayRules rules;
    private final Function<BatchRequest, BatchSpec> check;
    private final InstantSource clock;

    CallPolicy(GatewaySettings settings, Function<BatchRequest, BatchSpec> check, InstantSource clock) {
        this.check = check;
        this.clock = clock;
        this.holdLimit =
                FractionalSeconds.positive("saltbatch.gateway.hold-limit", settings.holdLimit(), Duration.ofMinutes(1));
        this.actionLimit = FractionalSeconds.positive(
                "saltbatch.gateway.action-limit", settings.actionLimit(), USUAL_ACTION_LIMIT);
        this.rules = new GatewayRules(
                settings.rules(),
                example -> RequestRights.requireOfSaltUser(check.apply(example.with("master", settings.master()))));
    }

    boolean dependsOnUser(BatchedCall call) {
        return rules.dependOnUser(call.functions());
    }

    /** {@code user} is none while the master has not said whose the token is. Throws {@link BadRequest}. */
    Checked check(BatchedCall call, @Nullable String user) {
        Map<String, Object> rule = rules.requestFor(call.functions(), user);
        Map<String, Object> fields = call.fieldsUnder(rule);
        BatchRequest request = BatchRequest.read(fields);
        BatchSpec spec = check.apply(request);

        boolean onlyReads = onlyReads(spec);
        if (onlyReads && fields.containsKey("calendar") && (call.waits() || !call.gives("calendar"))) {
            var always = new LinkedHashMap<>(fields);
            always.keySet().removeAll(List.of("calendar", "reserve"));
            request = BatchRequest.read(always);
            spec = check.apply(request);
        }

        var terms = new GatewayTerms(
                onlyReads,
                call.waits() ? holdLimit : null,
                spec.metadata().get(UYUNI_ACTION) == null
                        ? null
                        : clock.instant().plus(actionLimit),
                !spec.controls().stages().isEmpty() && call.givesOnlyWindow());
        return new Checked(request, spec.under(terms), !rule.isEmpty());
    }

    private static boolean onlyReads(BatchSpec spec) {
        return spec.dryRun()
                || spec.steps().stream()
                        .allMatch(step -> !step.restarts()
                                && step.call().functions().stream().allMatch(Functions::alwaysReads));
    }
}
