package dev.saltbatch.monitor;

import static java.util.Objects.requireNonNull;

import dev.saltbatch.batch.decision.Effect;
import dev.saltbatch.batch.decision.SilenceResult;
import dev.saltbatch.batch.model.Jid;
import dev.saltbatch.batch.model.Text;
import dev.saltbatch.batch.spec.Gate;
import dev.saltbatch.batch.spec.LabelMatcher;
import dev.saltbatch.batch.spec.Monitoring;
import dev.saltbatch.batch.state.GateReading;
import dev.saltbatch.request.BadRequest;
import dev.saltbatch.request.Spelling;
import dev.saltbatch.setup.Findings;
import io.micrometer.core.instrument.Counter;
import io.micrometer.core.instrument.MeterRegistry;
import io.micrometer.core.instrument.simple.SimpleMeterRegistry;
import java.time.Duration;
import java.time.Instant;
import java.time.InstantSource;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;
import java.util.concurrent.ConcurrentHashMap;
import java.util.function.Consumer;
import java.util.function.Function;
import java.util.stream.Collectors;
import org.jspecify.annotations.Nullable;
import org.springframework.boot.context.properties.ConfigurationProperties;
import org.springframework.boot.context.properties.bind.Binder;
import org.springframework.boot.context.properties.bind.DefaultValue;
import org.springframework.boot.ssl.SslBundles;
import org.springframework.core.env.Environment;
import org.springframework.http.HttpMethod;
import org.springframework.stereotype.Component;
import reactor.core.publisher.Flux;
import reactor.core.publisher.Mono;
import reactor.core.scheduler.Schedulers;
import reactor.util.retry.Retry;
import tools.jackson.databind.JsonNode;
import tools.jackson.databind.json.JsonMapper;

/** The monitors in the settings. Batches that ask one the same share its answer. */
@Component
public final class HttpMonitors implements Monitors {
    /** How long an answer is kept for others. */
    private static final Duration SHARED = Duration.ofMinutes(1);

    @ConfigurationProperties("saltbatch")
    record Settings(@DefaultValue Map<String, MonitorSettings> monitors) {}

    private record Asking(Instant at, Mono<GateJudge.Answer> answer) {}

    private final Map<String, MonitorClient> clients = new TreeMap<>();
    private final Map<List<String>, Asking> askings = new ConcurrentHashMap<>();
    private final InstantSource clock;
    private final MeterRegistry registry;

    HttpMonitors(Settings settings, SslBundles bundles, InstantSource clock, MeterRegistry registry) {
        this.clock = clock;
        this.registry = registry;
        settings.monitors().forEach((name, monitor) -> {
            clients.put(name, new MonitorClient(name, monitor, bundles));
            List.of("calls", "failures").forEach(what -> counter(name, what));
        });
    }

    /** For {@code doctor}: asks each monitor a question that any answers. */
    public static void examine(
            Environment environment, SslBundles bundles, InstantSource clock, Function<String, Findings> about) {
        Settings settings = Binder.get(environment).bindOrCreate("saltbatch", Settings.class);
        var monitors = new HttpMonitors(settings, bundles, clock, new SimpleMeterRegistry());
        monitors.clients.forEach((name, client) -> {
            boolean prometheus = client.type == MonitorSettings.Type.PROMETHEUS;
            var noAlert = List.of(new LabelMatcher("alertname", "=", "SaltbatchDoctor"));
            var gate = new Gate(name, prometheus ? "vector(1)" : null, 1.0, null, false, noAlert, false, false);
            GateReading reading =
                    requireNonNull(monitors.read(gate, clock.instant()).block());
            Findings report = about.apply("monitor " + name);
            if (reading.outcome() == GateReading.Outcome.UNKNOWN) {
                report.fault("answers", reading.text() + " Its settings are under saltbatch.monitors." + name + ".");
            } else {
                report.ok("answers", prometheus ? "It answers queries." : "It lists alerts.");
                monitors.doubtAbout(name, clock.instant())
                        .blockOptional()
                        .ifPresent(doubt -> report.warning("warm-up", "Its gates are unknown. " + doubt.text()));
            }
        });
    }

    private Counter counter(String monitor, String what) {
        return registry.counter("saltbatch.monitor." + what, "monitor", monitor);
    }

    @Override
    public void check(Monitoring monitoring) {
        for (int at = 0; at < monitoring.gates().size(); at++) {
            Gate gate = monitoring.gates().get(at);
            var type = gate.query() != null ? MonitorSettings.Type.PROMETHEUS : MonitorSettings.Type.ALERTMANAGER;
            require("gates[" + at + "].monitor", gate.monitor(), type);
            String field = "gates[" + at + "].matchers";
            MatcherCheck.requireSound(field, gate.matchers());
            MatcherCheck.requireSatisfiable(field, gate.matchers());
        }
        if (monitoring.silence() != null) {
            require("silence.monitor", monitoring.silence().monitor(), MonitorSettings.Type.ALERTMANAGER);
        }
    }

    private void require(String field, String name, MonitorSettings.Type type) {
        MonitorClient client = clients.get(name);
        if (client == null) {
            String hint = clients.isEmpty()
                    ? "Set saltbatch.monitors.NAME.type and .url."
                    : Spelling.hint(name, clients.keySet());
            throw new BadRequest(field, BadRequest.show(name) + " is not set up. " + hint);
        }
        if (client.type != type) {
            String hint = "A query needs prometheus, and matchers need alertmanager.";
            throw new BadRequest(field, name + " is of the type " + Text.word(client.type) + ". " + hint);
        }
    }

    /** A stored batch may name a monitor that has left the settings. */
    private Mono<JsonNode> call(String monitor, HttpMethod method, String path, @Nullable Object body) {
        MonitorClient client = clients.get(monitor);
        return client == null
                ? Mono.error(new MonitorClient.NoAnswer("The monitor is no longer set up."))
                : client.call(method, path, body)
                        .doOnSubscribe(begun -> counter(monitor, "calls").increment())
                        .doOnError(error -> counter(monitor, "failures").increment());
    }

    @Override
    public void ask(List<Gate> gates, Instant since, Consumer<List<GateReading>> reply) {
        askings.values().removeIf(asking -> asking.at().plus(SHARED).isBefore(clock.instant()));
        Flux.fromIterable(gates)
                .flatMapSequential(gate -> read(gate, since))
                .collectList()
                .subscribeOn(Schedulers.parallel())
                .subscribe(reply);
    }

    private Mono<GateReading> read(Gate gate, Instant since) {
        String path = GateJudge.pathOf(gate);
        Asking asking = requireNonNull(askings.compute(
                List.of(gate.monitor(), path),
                (key, earlier) -> earlier != null && !earlier.at().isBefore(since)
                        ? earlier
                        : new Asking(
                                clock.instant(),
                                answerOf(gate.monitor(), path, clock.instant()).cache())));
        var judge = new GateJudge(gate, asking.at());
        return asking.answer().map(judge::of).onErrorResume(error -> Mono.just(judge.unknown(explained(error))));
    }

    /** The status is read second, so a restart between the two calls shows in it. */
    private Mono<GateJudge.Answer> answerOf(String monitor, String path, Instant askedAt) {
        return call(monitor, HttpMethod.GET, path, null)
                .flatMap(body -> doubtAbout(monitor, askedAt)
                        .map(doubt -> new GateJudge.Answer(body, doubt))
                        .defaultIfEmpty(new GateJudge.Answer(body, null)));
    }

    private Mono<GateJudge.Doubt> doubtAbout(String monitor, Instant askedAt) {
        MonitorClient client = requireNonNull(clients.get(monitor));
        return client.type != MonitorSettings.Type.ALERTMANAGER || client.warmUp.isZero()
                ? Mono.empty()
                : call(monitor, HttpMethod.GET, "/api/v2/status", null)
                        .flatMap(status -> Mono.justOrEmpty(GateJudge.doubtAfterStart(status, client.warmUp, askedAt)))
                        .onErrorResume(error ->
                                Mono.just(new GateJudge.Doubt(explained(error) + " " + GateJudge.NO_START, false)));
    }

    private static String explained(Throwable error) {
        return error instanceof MonitorClient.NoAnswer
                ? String.valueOf(error.getMessage())
                : "The monitor's answer cannot be read.";
    }

    @Override
    public void silence(Jid batch, Effect.Silence silence, Consumer<SilenceResult> reply) {
        String comment = "Batch " + batch + " is at work on " + silence.minion() + ".";
        var body = JsonMapper.shared()
                .createObjectNode()
                .put("startsAt", silence.from().toString())
                .put("endsAt", silence.until().toString())
                .put("createdBy", "saltbatch")
                .put("comment", comment);
        var matchers = body.putArray("matchers");
        silence.matchers()
                .forEach(matcher -> matchers.addObject()
                        .put("name", matcher.name())
                        .put("value", matcher.value())
                        .put("isRegex", matcher.isRegex())
                        .put("isEqual", matcher.isEqual()));
        Mono.justOrEmpty(silence.id())
                .switchIfEmpty(Mono.defer(() -> earlierId(silence, comment)))
                .doOnNext(id -> body.put("id", id))
                .then(call(silence.monitor(), HttpMethod.POST, "/api/v2/silences", body))
                .map(answer -> new SilenceResult(answer.required("silenceID").asString(), null))
                .onErrorResume(error -> Mono.just(new SilenceResult(null, explained(error))))
                .subscribeOn(Schedulers.parallel())
                .subscribe(reply);
    }

    @Override
    public void endSilence(String monitor, String id, Runnable over) {
        call(monitor, HttpMethod.DELETE, "/api/v2/silence/" + MonitorClient.encode(id), null)
                .retryWhen(Retry.backoff(7, Duration.ofSeconds(2)))
                .onErrorComplete()
                .doOnTerminate(over)
                .subscribeOn(Schedulers.parallel())
                .subscribe();
    }

    /** The silence that an earlier owner of the batch has left. It is replaced, so that it does not outlast the slot. */
    private Mono<String> earlierId(Effect.Silence silence, String comment) {
        String filter = silence.matchers().stream()
                .filter(matcher -> matcher.operator().equals("="))
                .map(matcher -> "filter=" + MonitorClient.encode(matcher.toString()))
                .collect(Collectors.joining("&", "?", ""));
        return call(silence.monitor(), HttpMethod.GET, "/api/v2/silences" + filter, null)
                .flatMapIterable(JsonNode::values)
                .filter(found -> found.path("comment").asString("").equals(comment)
                        && found.at("/status/state").asString("").equals("active"))
                .next()
                .map(found -> found.path("id").asString())
                .onErrorComplete();
    }
}
