package dev.saltbatch.steering;

import dev.saltbatch.batch.model.Credentials;
import dev.saltbatch.query.BatchView;
import dev.saltbatch.request.Fields;
import dev.saltbatch.request.RequestReader;
import dev.saltbatch.request.RequestRefused;
import dev.saltbatch.request.Value;
import io.swagger.v3.oas.annotations.media.Schema;
import java.util.Map;
import java.util.TreeMap;
import org.jspecify.annotations.Nullable;

/** A batch from the gateway goes on only with its own Salt user's rights, never with the service's. */
public final class SaltUser {
    /** Stands for a caller with a token, where the master keeps no record of whose it is. Any user may then take over. */
    public static final String UNKNOWN = "(unknown Salt user)";

    @Schema(
            name = "Credentials",
            description = "For a batch from the gateway, those of its Salt user.",
            requiredProperties = {"username", "password", "eauth"})
    public record Login(
            Value username, @Schema(format = "password") Value password, Value eauth) {}

    private SaltUser() {}

    /** Reads {@code credentials} from the body of a resume or a retry. */
    public static @Nullable Credentials credentials(BatchView batch, Value given, boolean required) {
        if (!given.isGiven() && required) {
            throw RequestRefused.wrongState("Batch " + batch.jid() + " runs as the Salt user " + batch.createdBy()
                    + ". Send that user's credentials: {\"credentials\": {\"username\", \"password\", \"eauth\"}}.");
        }
        if (!given.isGiven()) {
            return null;
        }
        if (!batch.origin().isGateway()) {
            throw given.bad("this batch runs as the service's own account. Leave them out.");
        }
        Login login = RequestReader.read(
                new Fields(given.json() instanceof Map<?, ?> parts ? parts : Map.of(), "credentials."), Login.class);
        Map<String, String> credentials = new TreeMap<>(Map.of(
                "username",
                textOf(login.username()),
                "password",
                textOf(login.password()),
                "eauth",
                textOf(login.eauth())));
        if (!batch.createdBy().equals(UNKNOWN) && !batch.createdBy().equals(credentials.get("username"))) {
            throw RequestRefused.wrongState("Batch " + batch.jid() + " runs as the Salt user " + batch.createdBy()
                    + ", and takes no other user's credentials.");
        }
        return new Credentials(null, credentials);
    }

    /** Exactly as it was sent, and never shown. */
    private static String textOf(Value part) {
        if (!(part.json() instanceof String text)) {
            throw part.bad("is missing, or is not a text. Give username, password and eauth.");
        }
        return text;
    }
}
