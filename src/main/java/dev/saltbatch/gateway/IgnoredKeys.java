package dev.saltbatch.gateway;

import dev.saltbatch.request.BadRequest;
import dev.saltbatch.request.BatchRequest;
import dev.saltbatch.request.RequestReader;
import dev.saltbatch.request.Restricts;
import dev.saltbatch.request.Spelling;
import java.lang.reflect.RecordComponent;
import java.util.Map;
import java.util.Optional;
import java.util.Set;

/** salt-api ignores a key that it does not know. So does the gateway, unless the caller has meant one of ours by it. */
final class IgnoredKeys {
    /** Salt's own keys that are as near as a slip. */
    private static final Set<String> OF_SALT = Set.of("match", "batch_presence_ping_gather_job_timeout");

    private IgnoredKeys() {}

    /** Salt would ignore a safeguard of ours in a call without {@code batch}, and run it everywhere at once. Throws {@link BadRequest}. */
    static void refuseSafeguards(Map<String, Object> unbatched) {
        if (!"local".equals(unbatched.get("client")) && !"local_async".equals(unbatched.get("client"))) {
            return;
        }

        for (var entry : unbatched.entrySet()) {
            Optional<String> slip = meant(entry).filter(field -> field.equals("batch") || isSafeguard(field));
            slip.ifPresent(field -> {
                throw slip(entry.getKey(), field);
            });
            if (isSafeguard(entry.getKey())
                    && (BatchedCall.isTrue(entry.getValue()) || entry.getValue() instanceof Number)) {
                throw new BadRequest(
                        entry.getKey(),
                        "Salt would ignore it, and run the call everywhere at once. Use local_batch, or local_async with batch.");
            }
        }
    }

    private static boolean isSafeguard(String key) {
        RecordComponent field = RequestReader.fieldsOf(BatchRequest.class).get(key);
        return field != null
                && field.isAnnotationPresent(Restricts.class)
                && !BatchedCall.isSalts(key)
                && !key.equals("master");
    }

    private static BadRequest slip(String key, String field) {
        return new BadRequest(key, "is no field, and would be ignored. Did you mean \"" + field + "\"?");
    }

    /** Throws {@link BadRequest}. */
    static void refuseSlips(Map<String, Object> lowstate) {
        for (var entry : lowstate.entrySet()) {
            meant(entry).ifPresent(field -> {
                throw slip(entry.getKey(), field);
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
