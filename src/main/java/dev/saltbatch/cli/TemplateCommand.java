package dev.saltbatch.cli;

import dev.saltbatch.cli.common.Terminal;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Command;
import picocli.CommandLine.Parameters;
import tools.jackson.databind.JsonNode;

@Command(name = "template", description = "List, show and delete templates. apply stores them.")
final class TemplateCommand extends DefinitionCommand {
    TemplateCommand() {
        super("template");
    }

    @Override
    String row(JsonNode template) {
        return "version " + template.path("version") + "  ("
                + String.join(", ", template.path("parameters").propertyNames()) + ")";
    }

    @Command(description = "List the versions of one, or print one version as apply takes it.")
    void versions(
            @Parameters(index = "0", paramLabel = "NAME") String name,
            @Parameters(index = "1", arity = "0..1", paramLabel = "VERSION") @Nullable Integer version) {
        if (version != null) {
            output().print(
                            client().get(path(name) + "?version=" + version),
                            one -> ExportCommand.document("template", one));
            return;
        }
        output().printList(
                        client().get(path(name) + "/versions").path("items"),
                        "",
                        one -> "%-4s %s  by %s"
                                .formatted(
                                        one.path("version"),
                                        Terminal.cell(one.path("updated_at")),
                                        Terminal.cell(one.path("updated_by"))));
    }
}
