package dev.saltbatch.salt;

import static org.assertj.core.api.Assertions.assertThat;

import dev.saltbatch.lab.Lab;
import dev.saltbatch.lab.Shell;
import dev.saltbatch.lab.Tools;
import dev.saltbatch.lab.Venv;
import java.nio.file.Path;
import java.util.Map;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/** Runs the engine's own tests, which are in Python. They need Salt's library, and no running master. */
class EngineUnitIT {
    @ParameterizedTest(name = "on Python 3.6: {0}")
    @ValueSource(booleans = {false, true})
    void thePythonTestsPass(boolean onSusesPython) {
        Path python = Tools.orSkip(() -> onSusesPython ? Tools.suseSalt() : Venv.salt())
                .resolve("python");
        var environment = Map.of("PYTHONPATH", Lab.ENGINE.getParent().toString(), "PYTHONDONTWRITEBYTECODE", "1");

        Shell.Result result = Shell.run(environment, python, "-m", "unittest", "discover", "-s", Lab.ENGINE_TESTS);

        assertThat(result.exitCode()).as(result.output()).isZero();
        assertThat(result.output()).containsPattern("Ran [1-9]\\d* tests");
    }
}
