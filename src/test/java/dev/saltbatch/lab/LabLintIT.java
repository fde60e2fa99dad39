package dev.saltbatch.lab;

import static org.assertj.core.api.Assertions.assertThat;

import java.nio.file.Path;
import org.junit.jupiter.api.Test;

/** The Salt extension and the lab pass Python's linter and type checker, and the tests the linter. */
class LabLintIT {
    private final Path tools = Tools.orSkip(() -> Venv.with("lint", "ruff==0.14.0", "mypy==1.18.2"));

    @Test
    void ruff() {
        assertThat(Shell.check(
                        tools.resolve("ruff"),
                        "check",
                        "--no-cache",
                        "--config",
                        Lab.SOURCE.resolve("pyproject.toml"),
                        Lab.SOURCE,
                        Lab.EXTENSION,
                        Lab.ENGINE_TESTS))
                .contains("All checks passed");
    }

    @Test
    void mypy() {
        String output = Shell.check(
                "env",
                "MYPYPATH=" + Lab.EXTENSION + ":" + Lab.SOURCE,
                tools.resolve("mypy"),
                "--cache-dir=target/mypy",
                "--explicit-package-bases",
                "--config-file",
                Lab.SOURCE.resolve("pyproject.toml"),
                Lab.SOURCE,
                Lab.EXTENSION);
        assertThat(output).contains("Success");
    }
}
