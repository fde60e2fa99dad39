package dev.saltbatch.cli.batch;

import dev.saltbatch.cli.common.Exit;
import dev.saltbatch.cli.common.Terminal;
import java.time.Duration;
import java.time.Instant;
import java.util.Optional;
import java.util.concurrent.TimeUnit;
import java.util.function.Supplier;
import tools.jackson.databind.JsonNode;

/** Asks the service again and again, through its restarts. */
final class Polling {
    private static final Duration PATIENCE = Duration.ofMinutes(10);

    private final Terminal terminal;
    private String lastTrouble = "";
    private Instant lastHeard = Instant.now();

    Polling(Terminal terminal) {
        this.terminal = terminal;
    }

    /** Repeats the question once a second until it gives an answer. */
    JsonNode until(Supplier<Optional<JsonNode>> question) throws InterruptedException {
        while (true) {
            try {
                Optional<JsonNode> answer = question.get();
                heard();
                if (answer.isPresent()) {
                    return answer.get();
                }
            } catch (Exit.Now e) {
                if (e.code != Exit.NO_SERVICE
                        || e.field.equals(Terminal.OUTPUT)
                        || Instant.now().isAfter(lastHeard.plus(PATIENCE))) {
                    throw e;
                }
                trouble("The service does not answer; trying again.");
            }
            TimeUnit.SECONDS.sleep(1);
        }
    }

    void heard() {
        lastHeard = Instant.now();
    }

    /** Says what holds things up, unless that was the last thing said. */
    void trouble(String text) {
        if (!text.equals(lastTrouble)) {
            terminal.remark(text);
        }
        lastTrouble = text;
    }
}
