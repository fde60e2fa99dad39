package dev.saltbatch.bench;

import static org.assertj.core.api.Assertions.assertThat;

import dev.saltbatch.lab.Api;
import dev.saltbatch.lab.Scratch;
import dev.saltbatch.lab.Shell;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.stream.Collectors;
import java.util.stream.IntStream;

/** {@code apply} and {@code export} on a new service, each from the command's start to its end. */
record DefinitionFiles(Report report, int runs) {
    private static final String CALENDAR = """
            ---
            kind: calendar
            name: nights-%d
            zone: Europe/Berlin
            allow:
              - {days: mon-fri, from: 22:00, to: 04:00}
            """;

    private static final String TEMPLATE_AND_SCHEDULE = """
            ---
            kind: template
            name: release-%1$d
            parameters:
              version: {type: string, pattern: '[0-9.]+'}
              key: {type: string, secret: true}
            request:
              tgt: web%1$d*
              batch: [1, 25%%]
              calendar: nights-%2$d
              fun: state.apply
              arg: [webapp]
              kwarg: {pillar: {version: '${params.version}', key: '${params.key}'}}
            ---
            kind: schedule
            name: nightly-%1$d
            template: release-%1$d
            parameters: {version: 1.%1$d, key: secret-%1$d}
            cron: 30 2 29 2 *
            zone: Europe/Berlin
            """;

    void measure() {
        Path all = Scratch.write(
                Scratch.folder().resolve("all.yaml"),
                IntStream.range(0, 1500)
                        .mapToObj(n -> (n < 4 ? CALENDAR.formatted(n) : "") + TEMPLATE_AND_SCHEDULE.formatted(n, n % 4))
                        .collect(Collectors.joining()));
        Path exported = all.resolveSibling("exported.yaml");
        var seconds = new LinkedHashMap<String, List<Double>>();
        for (int run = 0; run < runs; run++) {
            try (var site = new Load.Site(1)) {
                assertThat(timed(site, seconds, "The first apply", "apply", "-f", all)
                                .lines())
                        .hasSize(3004)
                        .allMatch(line -> line.endsWith(": created"));
                Scratch.write(exported, timed(site, seconds, "The export", "export"));
                assertThat(timed(site, seconds, "Applying that export", "apply", "-f", exported)
                                .lines())
                        .hasSize(3004)
                        .allMatch(line -> line.endsWith(": unchanged"));
            }
        }
        seconds.forEach(
                (title, each) -> report.line("- %s: %.1f s %s", title, Report.quantile(each, 0.5), Report.each(each)));
    }

    private static String timed(Load.Site site, Map<String, List<Double>> seconds, String title, Object... arguments) {
        var command = new ArrayList<Object>(List.of("bin/saltbatch"));
        command.addAll(List.of(arguments));
        double start = Report.now();
        Shell.Result result =
                Shell.run(Map.of("SALTBATCH_URL", site.api.url(), "SALTBATCH_TOKEN", Api.OPERATOR), command.toArray());
        seconds.computeIfAbsent(title, unused -> new ArrayList<>()).add(Report.now() - start);
        assertThat(result.exitCode()).as(result.output()).isZero();
        return result.output();
    }
}
