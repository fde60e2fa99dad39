package dev.saltbatch.gateway;

import dev.saltbatch.request.BadRequest;
import dev.saltbatch.request.BatchRequest;
import dev.saltbatch.request.Spelling;
import java.util.Map;
import java.util.Optional;
import java.util.Set;

/** salt-api ignores a key that it does not know. So does the gateway, unless the key looks like a slip for one of ours. */
final class NearMisses {
    /** Salt's own keys that are as near as a slip. */
    private static final Set<String> OF_SALT = Set.of("match", "batch_presence_ping_gather_job_timeout");

    private NearMisses() {}

    /** Stock Salt would run such a call everywhere at once. */
    static boolean anyOfBatch(Map<String, Object> lowstate) {
        return lowstate.entrySet().stream()
                .anyMatch(entry -> meant(entry).filter("batch"::equals).isPresent());
    }

    /** Throws {@link BadRequest}. */
    static void refuse(Map<String, Object> lowstate) {
        for (var entry : lowstate.entrySet()) {
            meant(entry).ifPresent(field -> {
                throw new BadRequest(
                        entry.getKey(), "is no field, and would be ignored. Did you mean \"" + field + "\"?");
            });
        }
    }

    private static Optional<String> meant(Map.Entry<String, Object> entry) {
        String key = entry.getKey();
        if (entry.getValue() == null || BatchRequest.FIELDS.contains(key) || OF_SALT.contains(key)) {
            return Optional.empty();
        }
        return key.matches("(?i)batch.?size") // the name of salt's flag
                ? Optional.of("batch")
                : Spelling.slipFor(key, BatchRequest.FIELDS);
    }
}
