package dev.saltbatch.cli;

import dev.saltbatch.cli.common.Client;
import dev.saltbatch.cli.common.Exit;
import dev.saltbatch.cli.common.RequestFile;
import dev.saltbatch.cli.common.TextFiles;
import dev.saltbatch.salt.format.JsonValues;
import java.nio.file.Path;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;
import tools.jackson.databind.json.JsonMapper;

/** The documents in the files and folders that {@code apply} is given. */
final class DefinitionFiles {
    private static final Pattern IN_DOCUMENT = Pattern.compile("(?s)documents\\[(\\d+)]\\.(.*)");

    private final List<RequestFile> documents;
    private final Client client;

    /** Those of each template, by its name. */
    private final Map<Object, @Nullable Object> parameters = new HashMap<>();

    private boolean hasStoredTemplates;

    /** A file that is named twice, as by itself and by its folder, counts once. */
    DefinitionFiles(List<String> names, Client client) {
        this.client = client;
        var seen = new HashSet<Path>();
        documents = names.stream()
                .flatMap(name -> TextFiles.under(name).stream())
                .filter(name -> seen.add(Path.of(name).toAbsolutePath().normalize()))
                .flatMap(name -> RequestFile.readAll(name).stream())
                .toList();
        if (documents.isEmpty()) {
            throw Exit.badInput("There is no document in " + String.join(", ", names)
                    + ". In a folder, the files that end in .yaml, .yml or .json are read.");
        }
    }

    /** The fields of each, as the service takes them. */
    List<Map<String, Object>> fields() {
        documents.stream()
                .filter(document -> kindOf(document).equals("template"))
                .map(document -> document.fields("template"))
                .forEach(template -> parameters.put(template.get("name"), template.get("parameters")));
        return documents.stream().map(this::fieldsOf).toList();
    }

    private Map<String, Object> fieldsOf(RequestFile document) {
        Map<String, Object> fields = document.definition(kindOf(document), this::parametersOf);
        fields.forEach((field, value) -> JsonValues.whyNotCarried(value).ifPresent(why -> {
            throw document.locate(new Exit.Now(Exit.BAD_INPUT, field + ": " + why, field), 0);
        }));
        return fields;
    }

    private static String kindOf(RequestFile document) {
        return String.valueOf(document.fields("").get("kind")).strip().toLowerCase(Locale.ROOT);
    }

    private @Nullable Object parametersOf(String template) {
        if (!parameters.containsKey(template) && !hasStoredTemplates) {
            hasStoredTemplates = true;
            client.allItems("/templates").forEach(stored -> {
                if (!parameters.containsKey(stored.path("name").asString())) {
                    parameters.put(
                            stored.path("name").asString(),
                            JsonMapper.shared().convertValue(stored.get("parameters"), Object.class));
                }
            });
        }
        return parameters.get(template);
    }

    /** Names the file and the line, if the service's complaint is about one of the documents. */
    Exit.Now locate(Exit.Now complaint) {
        Matcher place = IN_DOCUMENT.matcher(complaint.field);
        if (!place.matches()) {
            return complaint;
        }
        RequestFile file = documents.get(Integer.parseInt(place.group(1)));
        String text = String.valueOf(complaint.getMessage()).substring(place.start(2));
        return file.locate(
                new Exit.Now(complaint.code, text, place.group(2)),
                file.document().firstLine());
    }
}
