package dev.saltbatch.rollout;

import dev.saltbatch.batch.model.MinionState;
import dev.saltbatch.batch.spec.Controls;
import dev.saltbatch.request.BatchRequest;
import dev.saltbatch.request.Field;
import dev.saltbatch.request.Fields;
import dev.saltbatch.request.Restricts;
import dev.saltbatch.request.Value;
import dev.saltbatch.rollout.rules.MinionStanding;
import dev.saltbatch.rollout.rules.Standing;
import dev.saltbatch.steering.SaltUser;
import io.swagger.v3.oas.annotations.media.Schema;
import java.time.Instant;
import java.util.LinkedHashMap;
import java.util.List;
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
    BatchRequest of(Fields withoutTests, Controls controls, List<MinionStanding> minions, int targeted) {
        Predicate<MinionStanding> wasDown = minion -> !wasTested(minion)
                && controls.subset() == null
                && minion.latestRun().state() == MinionState.DOWN;
        List<String> down = names(minions.stream().filter(wasDown));
        var changes = new LinkedHashMap<String, @Nullable Object>();
        changes.put("dry_run", false);
        changes.put("limit_to", names(minions.stream().filter(wasDown.or(RealRunRequest::wasTested))));
        changes.put("count_as_down", down.isEmpty() ? null : down);
        changes.put("subset", null);
        changes.put("start_by", null);
        if (controls.maxDown() != null) { // a share of a subset would come to less
            changes.put("max_down", controls.maxDown().outOf(targeted));
        }
        if (notBefore != null) {
            changes.put("not_before", notBefore.toString());
        }
        if (notAfter != null) {
            changes.put("not_after", notAfter.toString());
        }
        return BatchRequest.keptBy(withoutTests, Field.KeptBy.NONE, changes);
    }

    private static List<String> names(Stream<MinionStanding> minions) {
        return minions.map(minion -> minion.id().value()).toList();
    }
}
