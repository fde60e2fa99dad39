package dev.saltbatch.request;

import dev.saltbatch.batch.spec.Share;
import dev.saltbatch.batch.spec.Tuning;
import dev.saltbatch.batch.spec.WindowSize;
import io.swagger.v3.oas.annotations.media.Schema;
import java.time.Duration;
import java.time.Instant;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/** A change to a live batch. Its fields mean what they do in a request. */
@Schema(minProperties = 1)
public record ChangeRequest(
        @Nullable WindowSize batch,
        @Nullable Duration batchDelay,
        @Restricts @Nullable Duration batchWait,
        @Restricts @Nullable Share maxFailures,
        @Restricts @Nullable Instant notAfter,
        @Nullable String comment) {
    public static final List<String> CHANGEABLE = RequestReader.fieldsOf(ChangeRequest.class).keySet().stream()
            .filter(BatchRequest.FIELDS::contains)
            .toList();

    /** Throws {@link BadRequest}, which tells a field that cannot be changed from one that does not exist. */
    public static ChangeRequest read(Map<String, ?> json) {
        String remedy = "Give any of: " + String.join(", ", CHANGEABLE) + ".";
        var others = new LinkedHashMap<>(json);
        others.keySet().removeAll(RequestReader.fieldsOf(ChangeRequest.class).keySet());
        new Fields(others).only(BatchRequest.FIELDS);
        if (!others.isEmpty()) {
            throw new BadRequest(others.keySet().iterator().next(), "cannot be changed on a live batch. " + remedy);
        }
        if (json.get("batch") instanceof List) {
            throw new BadRequest("batch", "stages cannot be changed. Give one size, for the sliding window.");
        }
        ChangeRequest change = RequestReader.read(json, ChangeRequest.class);
        if (change.tuning().equals(Tuning.NONE)) {
            throw new BadRequest("body", "it changes nothing. " + remedy);
        }
        return change;
    }

    public Tuning tuning() {
        return new Tuning(batch, batchDelay, batchWait, maxFailures, notAfter);
    }
}
