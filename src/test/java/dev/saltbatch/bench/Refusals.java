package dev.saltbatch.bench;

import dev.saltbatch.request.SmallInputs;

/** How soon a new process refuses each input that is past a bound. Each is sent once. */
record Refusals(Report report) {
    void measure() {
        try (var site = new Load.Site(1)) {
            SmallInputs.prepare(site.api);
            SmallInputs.all().forEach(input -> {
                double start = Report.now();
                SmallInputs.expectRefusal(site.api, (String) input[0], (String) input[1], input[2], (String) input[3]);
                report.line("- %s, %s: %.0f ms.", input[1], input[3], (Report.now() - start) * 1000);
            });
        }
    }
}
