package dev.saltbatch.cli;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.saltbatch.cli.common.Exit;
import dev.saltbatch.cli.common.RequestFile;
import dev.saltbatch.cli.common.Terminal;
import dev.saltbatch.lab.Json;
import dev.saltbatch.salt.format.SaltArguments;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.MethodSource;

class InputTest {
    private static final String YAML = "tgt: 'web*'\nbatch: 10%\nsteps:\n  - fun: cmd.run\n    arg: [\"é/x\"]\n";

    @TempDir
    Path folder;

    private RequestFile saved(String text, String charset) throws IOException {
        return RequestFile.read(
                Files.write(folder.resolve("rollout"), text.getBytes(charset)).toString());
    }

    static Stream<Object[]> sameRollout() {
        return Stream.of(
                new Object[] {"\uFEFF" + YAML.replace("\n", "\r\n"), "UTF-8"},
                new Object[] {"\uFEFF" + YAML, "UTF-16LE"},
                new Object[] {"---\n# a comment\n" + YAML.replace('\n', '\r'), "UTF-8"},
                new Object[] {
                    "{\n\t\"tgt\":\"web*\",\n\t\"batch\": \"10%\", \"steps\": [{\"fun\": \"cmd.run\", \"arg\": [\"\\u00e9\\/x\"]}]}",
                    "UTF-8"
                });
    }

    @ParameterizedTest
    @MethodSource("sameRollout")
    void aFileReadsTheSameHoweverItWasSaved(String text, String charset) throws IOException {
        assertThat(saved(text, charset).fields("request"))
                .isEqualTo(Json.fields("tgt: 'web*', batch: '10%', steps: [{fun: 'cmd.run', arg: ['é/x']}]"));
    }

    @Test
    void anErrorNamesItsLine() throws IOException {
        assertThatThrownBy(() -> saved(YAML, "ISO-8859-1")).hasMessageContaining("line 5: this is not UTF-8");
        assertThatThrownBy(() -> saved("batch: 1\ntgt: *\n", "UTF-8").fields("request"))
                .hasMessageContaining("line 2: unexpected character. Check the indentation")
                .hasMessageContaining("quotes");
        assertThatThrownBy(() -> saved(YAML + "batch: 100%\n", "UTF-8").fields("request"))
                .hasMessageContaining("line 6: found duplicate key batch");
        assertThatThrownBy(() -> saved(YAML + "---\n" + YAML, "UTF-8").fields("request"))
                .hasMessageContaining("line 7: a second document begins");
        assertThat(saved(YAML, "UTF-8").locate(new Exit.Now(2, "wrong", "steps[0].arg"), 0))
                .hasMessageEndingWith("line 5: wrong");
    }

    @Test
    void argumentsReadAsInSalt() {
        List<String> words = List.of(
                "010",
                "1234e56",
                "1.5",
                "2026-01-01",
                "a: b",
                "echo # x",
                "1_000",
                "None",
                "a==b",
                "test=True",
                "pillar={\"a\": [1]}",
                "cmd=x=1");

        assertThat(SaltArguments.of(words))
                .isEqualTo(
                        Json.fields(
                                "arg: [10, '1234e56', 1.5, '2026-01-01', 'a: b', 'echo # x', '1_000', null, 'a==b'], kwarg: {test: true, pillar: {a: [1]}, cmd: 'x=1'}"));
    }

    @Test
    void aFileReadsValuesAsSaltDoes() throws IOException {
        assertThat(saved("arg: [012345670123, \"a\\/b\", {url: http://x/a?b=1}]", "UTF-8")
                        .fields("request"))
                .isEqualTo(Json.fields("arg: [12345670123, 'a/b', {url: 'http://x/a?b=1'}]"));
        assertThatThrownBy(() -> saved("batch: 1\narg: {{ x }}", "UTF-8").fields("request"))
                .hasMessageContainingAll("line 2", "cannot be a key");
    }

    @Test
    void controlSequencesAreStripped() {
        assertThat(Terminal.clean("a\033[2J\033]0;title\007b\rc\u009b\u202e\n\té"))
                .isEqualTo("abc\n\té");
    }
}
