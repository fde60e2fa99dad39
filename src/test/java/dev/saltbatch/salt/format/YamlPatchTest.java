package dev.saltbatch.salt.format;

import static org.assertj.core.api.Assertions.assertThat;

import java.util.List;
import java.util.Map;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.MethodSource;

class YamlPatchTest {
    private static final String TYPED = """
            # 🔑 top
            a: one   # first
            script: |
              echo hunter2
              echo done

            # about the list
            list:
              - {password: hunter2, n: 1}  # item
              - x: 1
                y:
            last: [1, 2]
            """;

    private static Map<String, Object> read(String text) {
        return YamlDocument.only(text).fields(Shape.ANY);
    }

    private static String patched(String typed, String wanted) {
        String text = YamlPatch.of(typed, document -> document.fields(Shape.ANY), read(wanted));
        assertThat(read(text)).isEqualTo(read(wanted));
        return text;
    }

    static Stream<List<String>> changes() {
        return Stream.of(
                List.of("one", "one"),
                List.of("one", "\"two\""),
                List.of("echo hunter2", "echo ********"),
                List.of("password: hunter2", "password: \"********\""),
                List.of("y:\n", "y: 5\n"),
                List.of("y:\n", "y:\n    z: 3\n"),
                List.of("[1, 2]", "[1,2,3]"),
                List.of("last:", "  - 3\nlast:"),
                List.of("list:\n", "list:\n  - 3\n"),
                List.of("  - {password: hunter2, n: 1}  # item\n", ""),
                List.of("  - x: 1\n    y:\n", ""),
                List.of("[1, 2]\n", "[1, 2]\nenabled: false\n"),
                List.of("\nlast: [1, 2]", ""));
    }

    @ParameterizedTest
    @MethodSource("changes")
    void onlyWhatDiffersIsWrittenAnew(List<String> change) {
        String wanted = TYPED.replace(change.get(0), change.get(1));
        assertThat(patched(TYPED, wanted)).isEqualTo(wanted);
    }

    @Test
    void aValueBehindAnAnchorIsNeverLeftStanding() {
        assertThat(patched(
                        "a: &x {password: hunter2}\nb: {<<: *x, n: 1}\nc: *x",
                        "a: {password: m}\nb: {password: m, n: 1}\nc: {password: m}"))
                .doesNotContain("hunter2");
    }

    @Test
    void aTextThatCannotBeReadIsWrittenAnew() {
        assertThat(patched("a: [", "a: 1")).isEqualTo("a: 1\n");
    }
}
