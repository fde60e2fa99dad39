package dev.saltbatch.cli;

import dev.saltbatch.cli.common.Subcommand;
import dev.saltbatch.salt.format.YamlWriter;
import java.util.List;
import picocli.CommandLine.Command;
import tools.jackson.databind.JsonNode;
import tools.jackson.databind.json.JsonMapper;

@Command(
        name = "export",
        description = "Print all calendars, templates, schedules and pools, as apply takes them. Secrets are masked.")
final class ExportCommand extends Subcommand implements Runnable {
    private static final List<String> NOT_APPLIED =
            List.of("version", "updated_by", "updated_at", "next", "history", "warning");

    @Override
    public void run() {
        JsonNode documents = client().get("/export").path("documents");
        if (output().isJson()) {
            terminal().json(documents, 2);
        } else {
            documents.forEach(document -> terminal().line("---\n" + YamlWriter.write(document)));
        }
    }

    static String document(String kind, JsonNode stored) {
        var fields = JsonMapper.shared().createObjectNode().put("kind", kind);
        return YamlWriter.write(fields.setAll(stored.asObject()).without(NOT_APPLIED));
    }
}
