package dev.saltbatch.dashboard;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.saltbatch.batch.model.Jid;
import dev.saltbatch.batch.spec.Step;
import dev.saltbatch.rollout.RolloutPlan;
import dev.saltbatch.rollout.RolloutSubmissions;
import java.util.List;
import java.util.UUID;
import java.util.function.UnaryOperator;
import java.util.stream.Collectors;
import java.util.stream.Stream;

/** What a page shows of the preview of a rollout with phases or masters, and what a start from it is bound to. */
public record ShownPhases(RolloutPlan plan, List<One> phases) {
    /** One phase on one master. */
    public record One(RolloutPlan.Entry entry, ShownPlan shown) {}

    public static ShownPhases of(RolloutPlan plan, UnaryOperator<Step> mask) {
        return new ShownPhases(
                plan,
                plan.phases().stream()
                        .map(entry -> new One(entry, ShownPlan.ofPhase(entry.plan(), mask)))
                        .toList());
    }

    public boolean mayStart() {
        return plan.phases().stream().noneMatch(RolloutPlan.Entry::wouldStop)
                && phases.stream().anyMatch(one -> one.shown().most() > 0);
    }

    /** Names its pings, and all of its request that the pings do not hold. */
    String token() {
        Object rest = List.of(
                plan.mastersAtOnce(),
                plan.phases().stream().map(RolloutPlan.Entry::phase).toList());
        return plan.phases().stream()
                .map(entry -> String.valueOf(entry.preview()))
                .collect(Collectors.joining(
                        ",", UUID.nameUUIDFromBytes(rest.toString().getBytes(UTF_8)) + ",", ""));
    }

    static List<Jid> pingsIn(String token) {
        return Stream.of(token.split(",", -1))
                .filter(Jid::isValid)
                .map(Jid::new)
                .toList();
    }

    RolloutSubmissions.Bounds bounds() {
        return phase -> phases.get(phase.number() - 1).shown().bounds();
    }
}
