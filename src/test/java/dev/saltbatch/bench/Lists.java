package dev.saltbatch.bench;

import static org.assertj.core.api.Assertions.assertThat;

import dev.saltbatch.lab.Api;
import dev.saltbatch.lab.Http;
import dev.saltbatch.lab.Json;
import java.util.List;
import java.util.Map;
import java.util.stream.IntStream;
import java.util.stream.Stream;

/** The dashboard's lists of calendars, templates and schedules. */
record Lists(Report report) {
    private static final List<String> KINDS = List.of(
            "kind: 'calendar', zone: 'Europe/Berlin', allow: [{days: 'mon-fri', from: '22:00', to: '04:00'}], deny: [{from: '2030-12-20'}]",
            "kind: 'template', parameters: {version: {type: 'string', pattern: '[0-9.]+'}},"
                    + " request: {tgt: '*', batch: 1, calendar: 'NAME', fun: 'a.b', kwarg: {version: '${params.version}'}}",
            "kind: 'schedule', template: 'NAME', parameters: {version: '1.2'}, cron: '0 22 1 jan,jul *', zone: 'Europe/Berlin'");

    void measure() {
        try (var site = new Load.Site(1)) {
            List<Map<String, Object>> documents = IntStream.range(0, 200)
                    .mapToObj("n%03d"::formatted)
                    .flatMap(name -> KINDS.stream()
                            .map(fields -> Json.fields((fields + ", name: 'NAME'").replace("NAME", name))))
                    .toList();
            site.api.post("/api/v1/apply", Map.of("documents", documents)).expect(200);
            Http browser = site.api.signedIn(Api.OPERATOR);
            Stream.of("/calendars", "/templates", "/schedules").forEach(list -> {
                report.time(
                        "The page " + list,
                        () -> assertThat(browser.get(list).body()).contains("n009", "More →"));
                report.line("  It has %d kB.", browser.get(list).body().length() / 1000);
            });
        }
    }
}
