package dev.saltbatch.lab;

import static org.assertj.core.api.Assertions.assertThat;

import java.nio.file.Path;
import org.junit.jupiter.api.Test;

/** The engine, its tests and the lab pass Python's linter and type checker. */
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
                        Lab.ENGINE,
                        Lab.ENGINE_TESTS))
                .contains("All checks passed");
    }

    @Test
    void mypy() {
        String output = Shell.check(
                tools.resolve("mypy"),
                "--cache-dir=target/mypy",
                "--config-file",
                Lab.SOURCE.resolve("pyproject.toml"),
                Lab.SOURCE,
                Lab.ENGINE,
                Lab.ENGINE_TESTS);
        assertThat(output).contains("Success");
    }
}
