package dev.saltbatch.steering;

import dev.saltbatch.batch.model.Credentials;
import dev.saltbatch.query.BatchView;
import dev.saltbatch.request.Fields;
import dev.saltbatch.request.RequestRefused;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;
import org.jspecify.annotations.Nullable;

/** A batch from the gateway goes on only with its own Salt user's rights, never with the service's. */
public final class SaltUser {
    /** Stands for a caller with a token, where the master keeps no record of whose it is. Any user may then take over. */
    public static final String UNKNOWN = "(unknown Salt user)";

    private static final List<String> PARTS = List.of("username", "password", "eauth");

    private SaltUser() {}

    /** Reads {@code credentials} from the body of a resume or a retry. */
    public static @Nullable Credentials credentials(BatchView batch, Fields body, boolean required) {
        Object given = body.get("credentials");
        if (given == null && required) {
            throw new RequestRefused(
                    RequestRefused.Kind.WRONG_STATE,
                    "Batch " + batch.jid() + " runs as the Salt user " + batch.createdBy()
                            + ". Send that user's credentials: {\"credentials\": {\"username\", \"password\", \"eauth\"}}.");
        }
        if (given == null) {
            return null;
        }
        if (!batch.origin().isGateway()) {
            throw body.bad("credentials", "this batch runs as the service's own account. Leave them out.");
        }
        var fields = new Fields(given instanceof Map<?, ?> parts ? parts : Map.of(), PARTS, "credentials.");
        var credentials = new TreeMap<String, String>();
        for (String part : PARTS) {
            if (!(fields.get(part) instanceof String text)) {
                throw fields.bad(part, "is missing, or is not a text. Give username, password and eauth.");
            }
            credentials.put(part, text);
        }
        if (!batch.createdBy().equals(UNKNOWN) && !batch.createdBy().equals(credentials.get("username"))) {
            throw new RequestRefused(
                    RequestRefused.Kind.WRONG_STATE,
                    "Batch " + batch.jid() + " runs as the Salt user " + batch.createdBy()
                            + ", and takes no other user's credentials.");
        }
        return new Credentials(null, credentials);
    }
}
