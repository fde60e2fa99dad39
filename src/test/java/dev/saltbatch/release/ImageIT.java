package dev.saltbatch.release;

import static org.assertj.core.api.Assertions.assertThat;

import dev.saltbatch.lab.Daemon;
import dev.saltbatch.lab.Manual;
import dev.saltbatch.lab.Scratch;
import dev.saltbatch.lab.ServiceProcess;
import dev.saltbatch.lab.Shell;
import dev.saltbatch.lab.Tools;
import dev.saltbatch.setup.Version;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;

/** The Dockerfile, built and run with buildah. No base image is pulled: a minimal Debian with its own Java stands in. */
class ImageIT {
    private static final String IMAGE = "saltbatch:" + Version.NUMBER;

    private final Path store = Scratch.folder();
    private final String buildah = "buildah --storage-driver vfs --root %1$s/root --runroot %1$s/run ".formatted(store);

    /** It takes gigabytes. At the JVM's exit there is no time to delete those and to stop the labs too. */
    @AfterEach
    void deleteTheStore() {
        Shell.check("rm", "-rf", store);
    }

    private String sh(String commands) {
        return Shell.check("env", "BUILDAH_ISOLATION=chroot", "bash", "-ec", commands.replace("buildah ", buildah))
                .strip();
    }

    private void build(String java, String options) {
        sh("""
                buildah from --name base scratch
                cp -a %s/. "$(buildah mount base)"
                buildah run base -- sh -c 'apt-get install -qq --no-install-recommends %s && apt-get clean'
                buildah commit --quiet --rm --disable-compression base base
                """.formatted(Tools.orSkip(Tools::debian), java));
        sh(Manual.filledIn(
                Manual.block(BuiltRelease.GUIDE, "sh", "docker build"),
                "docker build",
                "buildah build --pull-never --build-arg BUILD_IMAGE=base --build-arg BASE_IMAGE=base " + options));
    }

    @Test
    void theImageRunsABatchAsItsOwnUser() throws IOException {
        Path jar = Scratch.folder();
        Files.copy(ServiceProcess.JAR, jar.resolve("saltbatch.jar"));
        build("default-jre-headless", "--build-context jar=" + jar);

        runABatch();
    }

    @Test
    @Tag("matrix")
    void soDoesOneThatBuildsItsOwnJar() {
        build("default-jdk-headless", "--volume " + System.getProperty("user.home") + "/.m2:/root/.m2");

        runABatch();
    }

    private void runABatch() {
        Path data = Scratch.folder();
        int port = Scratch.port();
        BuiltRelease.configure(data, port);
        sh("chown 10001 " + data + "; buildah from --pull-never --name running " + IMAGE);
        assertThat(sh("buildah inspect --format '{{.OCIv1.Config.Entrypoint}}' running"))
                .isEqualTo("[saltbatch]");
        String run = "exec " + buildah + "run --isolation chroot --volume " + data + ":/data ";

        try (var service = new Daemon("bash", "-c", run + "--env SERVER_ADDRESS=127.0.0.1 running saltbatch")) {
            BuiltRelease.runABatch(
                    service,
                    port,
                    data,
                    "bash",
                    "-c",
                    run
                            + "--env SALTBATCH_URL=$SALTBATCH_URL --env SALTBATCH_TOKEN=$SALTBATCH_TOKEN running saltbatch \"$@\"",
                    "-");

            assertThat(sh("stat -c %u " + data + "/saltbatch-data/postgres")).isEqualTo("10001");
            assertThat(sh(run.replace("exec " + buildah, "buildah ")
                            + "--env JAVA_OPTS=-Xlog:class+load running saltbatch --version"))
                    .contains("dev.saltbatch.cli.Cli source: shared objects file");
        }
    }
}
