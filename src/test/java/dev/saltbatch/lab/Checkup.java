package dev.saltbatch.lab;

import static org.assertj.core.api.Assertions.assertThat;

import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.stream.Stream;

/** Runs {@code saltbatch doctor} as a user does. */
public final class Checkup {
    private Checkup() {}

    /** Each finding as {@code subject level check: text}. */
    public static List<String> run(int exitCode, String target, Map<String, String> settings) {
        var command = new ArrayList<Object>(List.of("bin/saltbatch", "doctor", "--out=json", "--tgt=" + target));
        settings.forEach((name, value) -> command.add("--" + name + "=" + value));
        Shell.Result result = Shell.run(Map.of("JAVA_HOME", System.getProperty("java.home")), command.toArray());
        assertThat(result.exitCode()).as(result.output()).isEqualTo(exitCode);
        assertThat(result.output()).doesNotContain(Lab.PASSWORD, "wrong-password");
        return result.output()
                .lines()
                .map(Json::strict)
                .map(line -> "%s %s %s: %s"
                        .formatted(Stream.of("subject", "level", "check", "text")
                                .map(field -> line.get(field).asString())
                                .toArray()))
                .toList();
    }

    public static void assertFound(List<String> findings, String start, String... remedy) {
        assertThat(findings)
                .anySatisfy(finding -> assertThat(finding).startsWith(start).contains(remedy));
    }
}
