package dev.saltbatch.chart;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.saltbatch.lab.Scratch;
import dev.saltbatch.lab.ServiceProcess;
import dev.saltbatch.lab.Shell;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.StandardCopyOption;
import java.util.Base64;
import java.util.HashMap;
import java.util.Map;
import java.util.stream.Collectors;
import tools.jackson.databind.JsonNode;

/**
 * Does a kubelet's part for one pod, in a folder: the files of its volumes, and nothing but its own environment. The
 * program is what the Dockerfile puts in the image.
 */
final class Pod {
    private final JsonNode container;
    private final Path root = Scratch.folder();
    private final Kubernetes cluster;
    private final Map<JsonNode, Map<String, String>> secrets = new HashMap<>();

    Pod(Kubernetes cluster, JsonNode spec) {
        this.cluster = cluster;
        this.container = spec.at("/containers/0");
        for (JsonNode mount : container.get("volumeMounts")) {
            spec.get("volumes")
                    .valueStream()
                    .filter(volume -> volume.get("name").equals(mount.get("name")))
                    .forEach(volume -> filesOf(volume)
                            .forEach((name, text) ->
                                    Scratch.write(at(mount.get("mountPath")).resolve(name), text)));
        }
    }

    private Path at(JsonNode path) {
        return root.resolve(path.asString().substring(1));
    }

    private Map<String, String> filesOf(JsonNode volume) {
        var files = new HashMap<String, String>();
        if (volume.has("configMap")) {
            cluster.get("configmap/" + volume.at("/configMap/name").asString())
                    .get("data")
                    .forEachEntry((name, text) -> files.put(name, text.asString()));
        } else if (volume.has("secret")) {
            Map<String, String> secret = secret(volume.at("/secret/secretName"));
            volume.at("/secret/items")
                    .forEach(item -> files.put(
                            item.get("path").asString(),
                            secret.get(item.get("key").asString())));
            return files.isEmpty() ? secret : files;
        }
        return files;
    }

    private Map<String, String> secret(JsonNode name) {
        return secrets.computeIfAbsent(
                name,
                absent -> cluster.get("secret/" + name.asString())
                        .get("data")
                        .propertyStream()
                        .collect(Collectors.toMap(
                                Map.Entry::getKey,
                                entry -> new String(
                                        Base64.getDecoder()
                                                .decode(entry.getValue().asString()),
                                        UTF_8))));
    }

    ProcessBuilder command(Path app) {
        var builder = new ProcessBuilder(app.resolve("saltbatch").toString())
                .directory(at(container.get("workingDir")).toFile());
        container.path("args").forEach(argument -> builder.command().add(argument.asString()));
        builder.environment().clear();
        builder.environment().putAll(Map.of("PATH", "/usr/bin:/bin", "JAVA_HOME", System.getProperty("java.home")));
        for (JsonNode variable : container.get("env")) {
            JsonNode source = variable.at("/valueFrom/secretKeyRef");
            builder.environment()
                    .put(
                            variable.get("name").asString(),
                            source.isMissingNode()
                                    ? variable.path("value").asString("")
                                    : secret(source.get("name"))
                                            .get(source.get("key").asString()));
        }
        return builder;
    }

    /** The image's {@code /app}. */
    static Path app() throws IOException {
        Path layers = Scratch.folder();
        Shell.check(
                Shell.java(),
                "-Djarmode=tools",
                "-jar",
                ServiceProcess.JAR,
                "extract",
                "--layers",
                "--destination",
                layers);
        Path app = layers.resolve("dependencies");
        Files.move(layers.resolve("application/saltbatch.jar"), app.resolve("saltbatch.jar"));
        Files.copy(Path.of("bin/saltbatch"), app.resolve("saltbatch"), StandardCopyOption.COPY_ATTRIBUTES);
        return app;
    }
}
