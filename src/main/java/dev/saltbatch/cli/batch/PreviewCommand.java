package dev.saltbatch.cli.batch;

import dev.saltbatch.cli.common.Reports;
import dev.saltbatch.cli.common.Subcommand;
import java.util.Map;
import java.util.concurrent.CompletableFuture;
import picocli.CommandLine.Command;
import picocli.CommandLine.Mixin;
import tools.jackson.databind.JsonNode;

@Command(name = "preview", description = "Ping only, and show what a request would do.")
public final class PreviewCommand extends Subcommand implements Runnable {
    @Mixin
    RequestOptions request = new RequestOptions();

    @Override
    public void run() {
        output().print(request.send(this::preview), Reports::plan);
    }

    private JsonNode preview(Map<String, ?> body) {
        CompletableFuture<Void> notice = BatchWatcher.explainSlowPing(terminal());
        try {
            return client().send("POST", RequestOptions.route(body) + "/preview?wait_timeout=300", body);
        } finally {
            notice.cancel(false);
        }
    }
}
