package dev.saltbatch.cli.batch;

import dev.saltbatch.cli.common.Client;
import dev.saltbatch.cli.common.Subcommand;
import picocli.CommandLine.Parameters;
import tools.jackson.databind.JsonNode;

/** A command about one batch, or about its rollout. A rollout's id is the JID of its first batch. */
abstract class BatchCommand extends Subcommand {
    @Parameters(index = "0", paramLabel = "JID")
    String jid = "";

    String path(String route) {
        return "/batches/" + Client.encode(jid) + route;
    }

    JsonNode get(String route) {
        return client().get(path(route));
    }

    String rolloutPath(String route) {
        return "/rollouts/" + Client.encode(jid) + route;
    }
}
