package dev.saltbatch.rollout;

import dev.saltbatch.batch.model.MinionState;
import dev.saltbatch.batch.spec.Controls;
import dev.saltbatch.request.Restricts;
import dev.saltbatch.request.Value;
import dev.saltbatch.rollout.standing.MinionStanding;
import dev.saltbatch.rollout.standing.Standing;
import dev.saltbatch.steering.SaltUser;
import io.swagger.v3.oas.annotations.media.Schema;
import java.time.Instant;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.function.Predicate;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** Asks for the real run of a dry run, and makes that run's request. */
public record RealRunRequest(
        @Restricts @Nullable Instant notBefore,
        @Restricts @Nullable Instant notAfter,
        @Schema(implementation = SaltUser.Login.class) Value credentials,
        @Nullable String comment) {

    static boolean wasTested(MinionStanding minion) {
        return minion.standing() != Standing.PENDING;
    }

    /**
     * The target stays as it is, and {@code limit_to} fixes its minions. Those that were down stay so, which keeps them on
     * record for a retry or a wait. With a subset they had no chance of being drawn.
     *
     * @param targeted how many minions the dry run's target named, also outside its subset
     */
    static Map<String, @Nullable Object> bounds(Controls controls, List<MinionStanding> minions, int targeted) {
        Predicate<MinionStanding> wasDown = minion -> !wasTested(minion)
                && controls.subset() == null
                && minion.latestRun().state() == MinionState.DOWN;
        List<String> down = names(minions.stream().filter(wasDown));
        var changes = new LinkedHashMap<String, @Nullable Object>();

        changes.put("limit_to", names(minions.stream().filter(wasDown.or(RealRunRequest::wasTested))));
        changes.put("count_as_down", down.isEmpty() ? null : down);
        changes.put("subset", null);

        if (controls.maxDown() != null) { // a share of a subset would come to less
            changes.put("max_down", controls.maxDown().outOf(targeted));
        }
        return changes;
    }

    /** What else makes a real run of the request. */
    Map<String, @Nullable Object> changes() {
        var changes = new LinkedHashMap<String, @Nullable Object>();
        changes.put("dry_run", false);
        changes.put("start_by", null);
        if (notBefore != null) {
            changes.put("not_before", notBefore.toString());
        }
        if (notAfter != null) {
            changes.put("not_after", notAfter.toString());
        }
        return changes;
    }

    private static List<String> names(Stream<MinionStanding> minions) {
        return minions.map(minion -> minion.id().value()).toList();
    }
}
