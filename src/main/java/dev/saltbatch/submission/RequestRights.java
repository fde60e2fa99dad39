package dev.saltbatch.submission;

import dev.saltbatch.batch.spec.BatchSpec;
import dev.saltbatch.batch.spec.LabelMatcher;
import dev.saltbatch.batch.spec.Monitoring;
import dev.saltbatch.request.BadRequest;
import dev.saltbatch.request.PhasedSpec;
import dev.saltbatch.request.RequestRefused;
import dev.saltbatch.security.Account;
import java.util.List;
import java.util.Map;

/** Says whether a caller may ask for all that a request does. */
public final class RequestRights {
    private RequestRights() {}

    /** Throws {@link RequestRefused}. */
    public static void require(Account by, PhasedSpec spec) {
        spec.phases().forEach(phase -> require(by, phase.master(), spec.specOf(phase)));
        requireForLeftOut(by, spec);
    }

    /** They do not run, but whoever reads the request reads theirs too. Throws {@link RequestRefused}. */
    public static void requireForLeftOut(Account by, PhasedSpec spec) {
        spec.leftOut()
                .forEach(one -> one.masters()
                        .forEach(master -> by.requireOperator(master, one.spec().fun())));
    }

    /** Throws {@link RequestRefused}. */
    public static void require(Account by, String master, BatchSpec spec) {
        String functions =
                spec.controls().groups() == null ? spec.fun() : spec.fun() + ",grains.get"; // the groups show the grain
        by.requireOperator(master, functions);
        if (!by.functions().isEmpty()) {
            spec.saltOptions().forEach((option, value) -> {
                if (!List.of("", List.of(), Map.of()).contains(value)) {
                    throw new RequestRefused(
                            RequestRefused.Kind.FORBIDDEN,
                            option + ": returners and executors run code that the functions of the token " + by.name()
                                    + " do not name. Leave it out, or use a template or a token without such a limit.");
                }
            });
        }
        if (!by.isUnlimited()) {
            requirePoolsHeeded(spec);
            requireOwnSilence(spec);
        }
    }

    /** A batch from the gateway runs only with its Salt user's rights, and those say nothing of alerts. */
    public static void requireOfSaltUser(BatchSpec spec) {
        String notKept = " needs your credentials after the batch's end, and they are not kept. ";
        if (spec.controls().failures().rollsBack()) {
            throw new BadRequest("on_failure", "\"rollback\"" + notKept + "Roll back through the API.");
        }
        if (spec.controls().waitForDown() != null) {
            throw new BadRequest("wait_for_down", "it" + notKept + "Submit the request through the API.");
        }
        requirePoolsHeeded(spec);
        requireOwnSilence(spec);
    }

    private static void requirePoolsHeeded(BatchSpec spec) {
        if (spec.controls().ignorePools() != null) {
            throw new RequestRefused(
                    RequestRefused.Kind.FORBIDDEN,
                    "ignore_pools: this needs an operator without limits. Leave it out.");
        }
    }

    /** An alert must match all of a silence's matchers, so one that names the minion is enough. */
    private static void requireOwnSilence(BatchSpec spec) {
        Monitoring.Silence silence = spec.controls().monitoring().silence();
        if (silence != null && silence.matchers().stream().noneMatch(LabelMatcher::namesOneMinion)) {
            throw new RequestRefused(
                    RequestRefused.Kind.FORBIDDEN,
                    "silence: it could mute the alerts of other machines, which needs an operator without limits. Add a matcher that names just the minion, such as instance=~\"${minion.id}(:.*)?\".");
        }
    }
}
