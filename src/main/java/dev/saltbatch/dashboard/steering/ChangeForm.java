package dev.saltbatch.dashboard.steering;

import dev.saltbatch.batch.spec.Share;
import dev.saltbatch.batch.spec.Tuning;
import dev.saltbatch.batch.state.BatchStatus;
import dev.saltbatch.dashboard.Formats;
import dev.saltbatch.dashboard.Forms;
import dev.saltbatch.dashboard.ReaderZone;
import dev.saltbatch.request.BadRequest;
import dev.saltbatch.request.ChangeRequest;
import dev.saltbatch.request.RequestRefused;
import java.time.LocalDateTime;
import java.time.ZoneId;
import java.time.temporal.ChronoUnit;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import org.jspecify.annotations.Nullable;

/** The fields of "Resize". They begin with the batch's values, and the form sends those back as {@code was.NAME}, so that only what was edited is changed. */
public record ChangeForm(Map<String, String> current, Map<String, String> typed) {
    static ChangeForm of(Tuning settings, Map<String, String> typed, ZoneId zone) {
        var current = new HashMap<>(settings.asFields());
        Optional.ofNullable(settings.notAfter())
                .filter(time -> time.isBefore(Formats.LAST_SHOWN))
                .ifPresentOrElse(
                        time -> current.put(
                                "not_after",
                                LocalDateTime.ofInstant(time, zone)
                                        .truncatedTo(ChronoUnit.MINUTES)
                                        .toString()),
                        () -> current.remove("not_after"));
        return new ChangeForm(current, typed);
    }

    public @Nullable String value(String field) {
        return isEdited(field) ? typed.get(field) : current.get(field);
    }

    private boolean isEdited(String field) {
        return !Objects.equals(typed.get(field), typed.get("was." + field));
    }

    /** Throws {@link BadRequest} and {@link RequestRefused}. */
    ChangeRequest request(BatchStatus status, ZoneId zone) {
        Map<String, Object> changes = new LinkedHashMap<>();
        for (String field :
                ChangeRequest.CHANGEABLE.stream().filter(this::isEdited).toList()) {
            if (!Objects.equals(typed.get("was." + field), current.get(field))) {
                throw RequestRefused.wrongState(Forms.overtaken("batch"));
            }
            changes.put(
                    field,
                    Optional.ofNullable(typed.get(field))
                            .orElseThrow(() ->
                                    new BadRequest(field, "it cannot be taken away from a live batch. Give a value.")));
        }
        if (changes.isEmpty()) {
            throw RequestRefused.wrongState("Nothing was changed, since each field has the value that it had.");
        }
        if (changes.containsKey("max_failures")) {
            warnIfBudgetTrips(status);
        }
        changes.putAll(Forms.only(typed, "comment"));
        return ChangeRequest.read(ReaderZone.withOffsets(changes, zone));
    }

    private void warnIfBudgetTrips(BatchStatus status) {
        int failures = status.counts().failed()
                + status.counts().timedOut()
                - status.checkpoint().budget().forgiven();
        boolean trips = Share.parse(typed.getOrDefault("max_failures", ""))
                .filter(most -> most.outOf(status.checkpoint().answered()) < failures)
                .isPresent();
        if (trips && !typed.containsKey("trip")) {
            throw new BadRequest(
                    "max_failures",
                    Formats.minions(failures)
                            + " failed or timed out already, so this would stop the batch at once, or pause it if it was started with on_failure: pause. Tick the box if you want that.");
        }
    }
}
