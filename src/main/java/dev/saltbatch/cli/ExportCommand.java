package dev.saltbatch.cli;

import dev.saltbatch.cli.common.Subcommand;
import dev.saltbatch.salt.format.SaltYaml;
import java.util.List;
import picocli.CommandLine.Command;
import tools.jackson.databind.JsonNode;
import tools.jackson.databind.json.JsonMapper;

@Command(
        name = "export",
        description = "Print all calendars, templates and schedules, as apply takes them. Secrets are masked.")
final class ExportCommand extends Subcommand implements Runnable {
    private static final List<String> NOT_APPLIED =
            List.of("version", "updated_by", "updated_at", "next", "history", "warning");

    @Override
    public void run() {
        for (String kind : List.of("calendar", "template", "schedule")) {
            for (JsonNode stored : client().get("/" + kind + "s").path("items")) {
                terminal().line("---\n" + document(kind, stored));
            }
        }
    }

    static String document(String kind, JsonNode stored) {
        var fields = JsonMapper.shared().createObjectNode().put("kind", kind);
        return SaltYaml.write(fields.setAll(stored.asObject()).without(NOT_APPLIED))
                .stripTrailing();
    }
}
