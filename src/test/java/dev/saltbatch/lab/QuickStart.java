package dev.saltbatch.lab;

import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.stream.Stream;

/** The jar unpacked, with an archive of its loaded classes. The tests start the service often, and this halves each start. */
public final class QuickStart {
    static final List<String> OPTIONS = List.of("-XX:TieredStopAtLevel=1", "-XX:+UseSerialGC", "-Xmx512m");

    private QuickStart() {}

    /** The arguments of {@code java}, up to the jar's name. */
    static List<String> arguments() {
        Path folder = folder();
        return Stream.concat(
                        OPTIONS.stream(),
                        Stream.of(archiveIn(folder), "-jar", jarIn(folder).toString()))
                .toList();
    }

    /** The same as variables for the launcher. */
    public static Map<String, String> environment() {
        Path folder = folder();
        return Map.of("SALTBATCH_JAR", jarIn(folder).toString(), "JAVA_OPTS", archiveIn(folder));
    }

    private static Path folder() {
        return Tools.once(
                Path.of("target/quick-start").toAbsolutePath(),
                "the jar of " + ServiceProcess.JAR.toFile().lastModified(),
                QuickStart::prepare);
    }

    private static String archiveIn(Path folder) {
        return "-XX:SharedArchiveFile=" + folder.resolve("classes.jsa");
    }

    private static Path jarIn(Path folder) {
        return folder.resolve(ServiceProcess.JAR.getFileName());
    }

    private static void prepare(Path folder) {
        Shell.check(Shell.java(), "-Djarmode=tools", "-jar", ServiceProcess.JAR, "extract", "--destination", folder);
        var command = new ArrayList<Object>(List.of(
                Shell.java(),
                "-XX:ArchiveClassesAtExit=" + folder.resolve("classes.jsa"),
                "-Dspring.context.exit=onRefresh"));
        command.addAll(OPTIONS);
        command.addAll(List.of("-jar", jarIn(folder), "--server.port=0"));
        Json.merged(Api.TOKENS, TestDatabase.create().settings())
                .forEach((name, value) -> command.add("--" + name + "=" + value));
        Shell.check(command.toArray());
    }
}
