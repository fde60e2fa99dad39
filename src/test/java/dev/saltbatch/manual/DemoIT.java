package dev.saltbatch.manual;

import static org.assertj.core.api.Assertions.assertThat;

import dev.saltbatch.demo.Demo;
import dev.saltbatch.lab.Manual;
import dev.saltbatch.lab.Scratch;
import dev.saltbatch.lab.Shell;
import dev.saltbatch.lab.Tools;
import dev.saltbatch.lab.Venv;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import java.util.regex.Pattern;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.junit.jupiter.api.AutoClose;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.TestInstance;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.MethodSource;

/** Types the {@code console} blocks of the tutorial and the guides into the demo, as a reader would. */
@TestInstance(TestInstance.Lifecycle.PER_CLASS)
class DemoIT {
    private static final String END = "end of command, exit code ";

    /** A command, and the output that the page shows for it. */
    private record Command(String line, String shown) {
        /** {@code ...} stands for any text, and a JID for any other. */
        Pattern expected() {
            return Pattern.compile(
                    Stream.of(withoutJids(shown).split("\\.\\.\\.\n?", -1))
                            .map(Pattern::quote)
                            .collect(Collectors.joining(".*")),
                    Pattern.DOTALL);
        }
    }

    @AutoClose
    private Demo demo;

    @BeforeAll
    void start() {
        Tools.orSkip(Venv::salt);
        // The demo's short wait for the ping would call live minions down on a machine that runs other tests too.
        demo = new Demo(Map.of("saltbatch.masters.default.gather-job-timeout", "10"));
    }

    private static String withoutJids(String text) {
        return text.replaceAll("\\d{20}", "JID");
    }

    private static List<Command> commandsOn(Path page) {
        return Manual.blocks(page, "console").stream()
                .flatMap(block -> Stream.of(block.split("(?m)^\\$ ", -1)).skip(1))
                .map(text -> text.split("\n", 2))
                .map(parts -> new Command(parts[0], parts[1]))
                .toList();
    }

    private static Path folderWithTheFilesOf(Path page) {
        Path folder = Scratch.folder();
        Pattern.compile("(?s)ave this as `(.*?)`.*?```yaml\n(.*?)```")
                .matcher(Scratch.read(page))
                .results()
                .forEach(file -> Scratch.write(folder.resolve(file.group(1)), file.group(2)));
        return folder;
    }

    static Stream<Path> pages() {
        return Manual.pages().stream().filter(page -> !commandsOn(page).isEmpty());
    }

    @ParameterizedTest
    @MethodSource("pages")
    void eachCommandPrintsWhatThePageShows(Path page) {
        List<Command> commands = commandsOn(page);
        var script = new StringBuilder("cd " + folderWithTheFilesOf(page) + "\n" + demo.exportLine() + "\n");
        commands.forEach(command -> script.append(command.line() + "\necho \"" + END + "$?\"\n"));

        String session = Shell.run(Map.of(), "bash", "-c", script).output();

        var results = Pattern.compile("(?s)(.*?)" + END + "(\\d+)\n")
                .matcher(withoutJids(session))
                .results()
                .toList();
        assertThat(results).as(session).hasSameSizeAs(commands);
        for (int i = 0; i < commands.size(); i++) {
            Command command = commands.get(i);
            String output = results.get(i).group(1);
            if (command.shown().isEmpty()) {
                assertThat(results.get(i).group(2))
                        .as("%s%n%s", command.line(), output)
                        .isEqualTo("0");
            } else {
                assertThat(output).as(command.line()).matches(command.expected());
            }
        }
    }
}
