package dev.saltbatch.bench;

import static org.assertj.core.api.Assertions.assertThat;

import dev.saltbatch.fleet.SimulatedSaltApi;
import dev.saltbatch.lab.Api;
import dev.saltbatch.lab.Json;
import dev.saltbatch.lab.Patience;
import dev.saltbatch.lab.Scratch;
import dev.saltbatch.lab.ServiceProcess;
import dev.saltbatch.lab.Shell;
import java.io.IOException;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.Collections;
import java.util.Map;
import java.util.stream.IntStream;
import java.util.stream.Stream;

/** The service and the commands as a release runs them, through the launcher: first without class data sharing, and then with it. */
final class Starts {
    private static final int CALLS = 15;

    private final Report report;
    private final int runs;
    private final Path home = Scratch.folder();
    private final Path work = Scratch.folder();
    private final Path launcher = home.resolve("bin/saltbatch");
    private final int port = Scratch.port();
    private final Api api = new Api("http://127.0.0.1:" + port, Api.OPERATOR);

    Starts(Report report, int runs) {
        this.report = report;
        this.runs = runs;
    }

    void measure() throws IOException {
        Shell.check("src/packaging/unpack", ServiceProcess.JAR, home);
        try (var salt = new SimulatedSaltApi(
                IntStream.range(0, 1000).mapToObj(number -> "m" + number).toList())) {
            Scratch.write(
                    work.resolve("application.yaml"),
                    Json.write(Json.merged(
                            Json.merged(Api.TOKENS, salt.settings("default")), Map.of("server.port", "" + port))));
            Process first = start();
            api.finished(api.submit("tgt: '*', fun: 'a.b', batch: 100, batch_delay: 0"));
            stop(first);

            measure("Without sharing");
            Shell.check(launcher, "share-classes");
            measure("With sharing");
        }
    }

    private void measure(String title) throws IOException {
        var ready = new ArrayList<Double>();
        while (ready.size() < runs) {
            double begun = Report.now();
            Process service = start();
            ready.add(Report.now() - begun);
            try {
                if (ready.size() == runs) {
                    command(title, "list");
                    command(title, "run", "--async", "-b", "1", "m1", "a.b");
                }
            } finally {
                stop(service);
            }
        }
        report.line(
                "- %s, ready after %.1f s %s, PostgreSQL's own start included.",
                title, Report.quantile(ready, 0.5), Report.each(ready));
    }

    private void command(String title, String... words) {
        var seconds = new ArrayList<Double>();
        while (seconds.size() < CALLS) {
            double begun = Report.now();
            Shell.Result result = Shell.run(
                    Map.of("SALTBATCH_URL", api.url(), "SALTBATCH_TOKEN", Api.OPERATOR),
                    Stream.concat(Stream.of(launcher), Stream.of(words)).toArray());
            seconds.add(Report.now() - begun);
            assertThat(result.exitCode()).as(result.output()).isZero();
        }
        report.line(
                "- %s, `saltbatch %s`: median %.2f s, at most %.2f s.",
                title, words[0], Report.quantile(seconds, 0.5), Collections.max(seconds));
    }

    private Process start() throws IOException {
        var command = new ProcessBuilder(launcher.toString())
                .directory(work.toFile())
                .redirectErrorStream(true)
                .redirectOutput(work.resolve("log").toFile());
        command.environment().put("JAVA_OPTS", "-Xmx512m");
        Process service = command.start();
        Scratch.<AutoCloseable>closeAtExit(service::destroy);
        Patience.until(() -> api.get("/actuator/health/readiness").status() == 200);
        return service;
    }

    private static void stop(Process service) {
        service.destroy();
        service.onExit().join();
    }
}
