package dev.saltbatch.cli.common;

import dev.saltbatch.salt.format.FileSchemas;
import dev.saltbatch.salt.format.YamlDocument;
import java.util.List;
import java.util.Map;
import java.util.function.Function;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;

/** One document of a YAML or JSON file: a request, a calendar, a template or a schedule. Each error names the file and the line. */
public record RequestFile(String name, YamlDocument document) {
    public static RequestFile read(String name) {
        String text = TextFiles.read(name);
        return new RequestFile(name, inFile(name, () -> YamlDocument.only(text)));
    }

    public static List<RequestFile> readAll(String name) {
        String text = TextFiles.read(name);
        return inFile(name, () -> YamlDocument.all(text)).stream()
                .map(document -> new RequestFile(name, document))
                .toList();
    }

    /** As the schema of that name wants them. */
    public Map<String, Object> fields(String schema) {
        return inFile(name, () -> document.fields(FileSchemas.shape(schema)));
    }

    /** See {@link FileSchemas#definition}. */
    public Map<String, Object> definition(String kind, Function<String, @Nullable Object> parametersOf) {
        return inFile(name, () -> FileSchemas.definition(document, kind, parametersOf));
    }

    private static <T> T inFile(String name, Supplier<T> work) {
        try {
            return work.get();
        } catch (IllegalArgumentException e) {
            throw Exit.badInput(name + ", " + e.getMessage());
        }
    }

    /** Adds to the service's complaint the line of the field that it is about, or {@code otherwise} unless that is 0. */
    public Exit.Now locate(Exit.Now complaint, int otherwise) {
        long line = document.lineOf(complaint.field).orElse(otherwise);
        return new Exit.Now(complaint.code, (line == 0 ? "" : name + ", line " + line + ": ") + complaint.getMessage());
    }
}
