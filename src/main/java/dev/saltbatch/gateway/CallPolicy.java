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
import java.util.Map;
import java.util.Set;
import java.util.function.Function;
import org.jspecify.annotations.Nullable;

/** Makes the request of a batched call, with what the gateway's settings add to it. */
final class CallPolicy {
    /** Uyuni's own hour begins a little before its call arrives. */
    private static final Duration USUAL_ACTION_LIMIT = Duration.ofMinutes(59);

    /** The fields by which a rule could hold a call, beside a calendar. */
    private static final Set<String> WAITS = Set.of(
            "approval",
            "approve_stages",
            "on_failure",
            "gates",
            "gate_interval",
            "gate_timeout",
            "stage_wait",
            "wait_after",
            "silence",
            "batch_wait");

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
        var inEffect = new LinkedHashMap<>(fields);
        if (onlyReads && inEffect.keySet().removeIf(field -> isLiftedForRead(call, field))) {
            spec = check.apply(BatchRequest.read(inEffect));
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

    /** The stored request keeps these fields, for a dry run that is repeated for real. */
    private static boolean isLiftedForRead(BatchedCall call, String field) {
        boolean isOfCalendar = field.equals("calendar") || field.equals("reserve");
        return isOfCalendar ? call.waits() || !call.gives("calendar") : WAITS.contains(field) && !call.gives(field);
    }

    private static boolean onlyReads(BatchSpec spec) {
        return spec.dryRun()
                || spec.steps().stream()
                        .allMatch(step -> !step.restarts()
                                && step.call().functions().stream().allMatch(Functions::alwaysReads));
    }
}
