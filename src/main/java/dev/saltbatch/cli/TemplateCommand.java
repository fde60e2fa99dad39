package dev.saltbatch.cli;

import picocli.CommandLine.Command;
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
}
