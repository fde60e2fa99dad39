package dev.saltbatch.cli.batch;

import dev.saltbatch.cli.common.Client;
import dev.saltbatch.cli.common.Exit;
import dev.saltbatch.cli.common.Terminal;
import java.util.Map;
import java.util.UUID;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.locks.LockSupport;
import picocli.CommandLine.Option;
import tools.jackson.databind.JsonNode;

/** Posts a request that starts a batch. With an idempotency key, it can be sent again when the reply is lost. */
final class Submitter {
    private static final int TRIES = 6;

    @Option(
            names = "--idempotency-key",
            paramLabel = "KEY",
            description =
                    "With the same key, repeating the command shows the first batch and starts no second. Default: a new one.")
    String key = UUID.randomUUID().toString();

    JsonNode submit(Client client, Terminal terminal, String path, Object body) {
        if (!key.matches("[!-~]{1,255}")) {
            throw Exit.badInput("--idempotency-key takes 1 to 255 ASCII characters, with no spaces.");
        }
        for (int tries = 1; ; tries++) {
            try {
                return client.exchange("POST", path, body, Map.of("Idempotency-Key", key));
            } catch (Exit.Now e) {
                if (e.code != Exit.NO_SERVICE || !client.hasConnected()) {
                    throw e;
                }
                String advice =
                        "The batch may be stored. To repeat this command without starting a second, add --idempotency-key "
                                + key;
                if (tries == TRIES) {
                    throw new Exit.Now(e.code, e.getMessage() + "\n" + advice);
                }
                if (tries == 1) {
                    terminal.remark("The service did not confirm the request; trying again. " + advice);
                }
                LockSupport.parkNanos(TimeUnit.MILLISECONDS.toNanos(500L << tries));
            }
        }
    }
}
