package dev.saltbatch.bench;

import java.time.Duration;
import java.util.ArrayList;
import java.util.Collections;
import java.util.List;
import java.util.stream.Stream;

/** A batch of 100,000 on a simulated master, and what it costs the batches beside it. */
record Scale(Report report, int runs) {
    void measure() {
        try (var site = new Load.Site(100_000)) {
            alone(site);
            besideBatchesOfOne(site);
            site.service.close();
            withoutSaltbatch(site);
        }
    }

    private void alone(Load.Site site) {
        var small = new ArrayList<Double>();
        var large = new ArrayList<Double>();
        var database = new ArrayList<Double>();
        var service = new ArrayList<Double>();
        var master = new ArrayList<Double>();
        ProcessHandle saltbatch = ProcessHandle.of(site.service.pid()).orElseThrow();
        for (int run = 0; run < runs; run++) {
            double[] before = {postgresSeconds(site), seconds(saltbatch), seconds(ProcessHandle.current())};
            large.add(site.run("'*'", 100_000, 5000));
            database.add(postgresSeconds(site) - before[0]);
            service.add(seconds(saltbatch) - before[1]);
            master.add(seconds(ProcessHandle.current()) - before[2]);
            small.add(site.run("'a*'", 10_000, 5000));
        }
        double median = Report.quantile(large, 0.5);
        report.line(
                "- 100,000 minions: %.1f s %s, or %.0f results a second.",
                median, Report.each(large), 100_000 / median);
        report.line(
                "- Their seconds of processor time: PostgreSQL %s, Saltbatch %s, the master %s.",
                Report.each(database), Report.each(service), Report.each(master));
        report.line("- 10,000 minions: %.1f s %s.", Report.quantile(small, 0.5), Report.each(small));
    }

    private static double postgresSeconds(Load.Site site) {
        return site.service.postgres().children().mapToDouble(Scale::seconds).sum();
    }

    private static double seconds(ProcessHandle process) {
        return process.info().totalCpuDuration().orElse(Duration.ZERO).toMillis() / 1e3;
    }

    private void besideBatchesOfOne(Load.Site site) {
        var longest = new ArrayList<Double>();
        var others = new ArrayList<Double>();
        for (int run = 0; run < runs; run++) {
            String large = site.submit("'*'", 5000, 0);
            var times = new ArrayList<Double>();
            while (site.api.batch(large).at("/counts/succeeded").asInt() == 0) {
                times.add(site.seconds(site.submit("['a1']", 1, 0)));
            }
            site.seconds(large);
            site.salt.with(master -> master.cache.clear());
            Collections.sort(times);
            longest.add(times.remove(times.size() - 1));
            others.addAll(times);
        }
        report.line(
                "- A batch of one, again and again while that of 100,000 starts: each start's slowest took %.2f s %s.",
                Report.quantile(longest, 0.5), Report.each(longest));
        report.line(
                "  The other %d took %.2f s in the median, and at most %.2f s.",
                others.size(), Report.quantile(others, 0.5), others.stream().reduce(0.0, Math::max));
    }

    private void withoutSaltbatch(Load.Site site) {
        try (var client = new BareClient(site.salt)) {
            List<Double> times = Stream.generate(() -> {
                        site.salt.with(master -> master.cache.clear());
                        return client.oneMinionAfterAPingOfAll("a1");
                    })
                    .limit(runs)
                    .toList();
            report.line(
                    "- With Saltbatch stopped, a bare client's ping and job on one minion, after a ping of all, took %.2f s %s.",
                    Report.quantile(times, 0.5), Report.each(times));
        }
    }
}
