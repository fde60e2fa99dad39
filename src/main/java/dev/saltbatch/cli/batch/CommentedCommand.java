package dev.saltbatch.cli.batch;

import dev.saltbatch.cli.common.Client;
import java.util.Map;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Option;

/** A command about one batch that takes {@code --comment}. */
abstract class CommentedCommand extends BatchCommand {
    @Option(names = "--comment", paramLabel = "TEXT", description = "Why, for the history.")
    private @Nullable String comment;

    Map<String, Object> commented(@Nullable Object... fields) {
        Map<String, Object> body = Client.body(fields);
        body.putAll(Client.body("comment", comment));
        return body;
    }
}
