package dev.saltbatch.cli;

import java.util.Map;
import java.util.function.Supplier;
import java.util.stream.Collectors;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Command;
import picocli.CommandLine.Option;

/** The commands about masters. */
final class MasterCommands {
    private MasterCommands() {}

    @Command(name = "masters", description = "List the masters, and whether each is connected or frozen.")
    record Listing(Output output, Supplier<Client> client) implements Runnable {
        @Override
        public void run() {
            output.print(
                    client.get().sendToRoot("GET", "/masters", null).path("items"),
                    items -> items.valueStream().map(Reports::master).collect(Collectors.joining("\n")));
        }
    }

    @Command(name = "unfreeze", description = "End a master's freeze.")
    static class Unfreeze implements Runnable {
        @Option(names = "--master", paramLabel = "NAME", description = "Default: default.")
        String master = "default";

        private final Output output;
        private final Supplier<Client> client;

        Unfreeze(Output output, Supplier<Client> client) {
            this.output = output;
            this.client = client;
        }

        void send(String method, @Nullable Object body) {
            output.print(
                    client.get().sendToRoot(method, "/masters/" + Client.encode(master) + "/freeze", body),
                    Reports::master);
        }

        @Override
        public void run() {
            send("DELETE", null);
        }
    }

    @Command(name = "freeze", description = "Let no batch on a master start a minion, until it is unfrozen.")
    static final class Freeze extends Unfreeze {
        @Option(names = "--comment", required = true, paramLabel = "TEXT", description = "Why, for those who wait.")
        String comment = "";

        Freeze(Output output, Supplier<Client> client) {
            super(output, client);
        }

        @Override
        public void run() {
            send("PUT", Map.of("comment", comment));
        }
    }
}
