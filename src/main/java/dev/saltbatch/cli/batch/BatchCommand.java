package dev.saltbatch.cli.batch;

import dev.saltbatch.cli.common.Client;
import dev.saltbatch.cli.common.Reports;
import dev.saltbatch.cli.common.Subcommand;
import java.util.Map;
import picocli.CommandLine.Parameters;
import tools.jackson.databind.JsonNode;

/** A command about one batch. */
abstract class BatchCommand extends Subcommand {
    @Parameters(index = "0", paramLabel = "JID")
    String jid = "";

    String path(String route) {
        return "/batches/" + Client.encode(jid) + route;
    }

    JsonNode get(String route) {
        return client().get(path(route));
    }

    void steer(String route, Map<String, ?> body) {
        output().print(client().send("POST", path(route), body), Reports::summary);
        if (client().onlyAccepted()) {
            String why = "it waits for a replica to run this batch's master.";
            terminal().remark("The command is stored, and not applied yet: " + why);
        }
    }
}
