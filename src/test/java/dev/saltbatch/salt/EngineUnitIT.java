package dev.saltbatch.salt;

import static org.assertj.core.api.Assertions.assertThat;

import dev.saltbatch.lab.Lab;
import dev.saltbatch.lab.Shell;
import dev.saltbatch.lab.Tools;
import dev.saltbatch.lab.Venv;
import java.nio.file.Path;
import java.util.Map;
import org.junit.jupiter.api.Test;

/** Runs the engine's own tests, which are in Python. They need Salt's library, and no running master. */
class EngineUnitIT {
    @Test
    void thePythonTestsPass() {
        Path python = Tools.orSkip(Venv::salt).resolve("python");
        var environment = Map.of("PYTHONPATH", Lab.ENGINE.getParent().toString(), "PYTHONDONTWRITEBYTECODE", "1");

        Shell.Result result = Shell.run(environment, python, "-m", "unittest", "discover", "-s", Lab.ENGINE_TESTS);

        assertThat(result.exitCode()).as(result.output()).isZero();
        assertThat(result.output()).containsPattern("Ran [1-9]\\d* tests");
    }
}
