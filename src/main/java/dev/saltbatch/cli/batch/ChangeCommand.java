package dev.saltbatch.cli.batch;

import java.util.LinkedHashMap;
import java.util.Map;
import picocli.CommandLine.Command;
import picocli.CommandLine.Option;

@Command(
        name = "change",
        description = "Change batch, batch_delay, batch_wait, max_failures or not_after of a live batch.")
public final class ChangeCommand extends SteeringCommand implements Runnable {
    @Option(names = "--set", required = true, paramLabel = "FIELD=VALUE")
    Map<String, String> fields = new LinkedHashMap<>();

    @Override
    public void run() {
        Map<String, Object> body = commented();
        body.putAll(fields);
        change(body);
    }
}
