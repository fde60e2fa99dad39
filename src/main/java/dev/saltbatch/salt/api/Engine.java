package dev.saltbatch.salt.api;

import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.Objects.requireNonNullElse;

import dev.saltbatch.batch.master.CallFailure;
import dev.saltbatch.batch.master.Publish;
import dev.saltbatch.batch.master.PublishResult;
import dev.saltbatch.batch.model.Reason;
import dev.saltbatch.salt.BusEvent;
import java.io.InputStream;
import java.time.Duration;
import java.util.LinkedHashMap;
import java.util.Map;
import java.util.Optional;
import java.util.UUID;
import java.util.function.BooleanSupplier;
import java.util.function.Consumer;
import java.util.function.Function;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;
import reactor.core.publisher.Mono;
import reactor.core.scheduler.Schedulers;

/** What the engine on the master offers beyond salt-api's calls: events from a cursor, and the fate of a publish whose reply was lost. */
final class Engine {
    static final int PROTOCOL = 1;

    /** A return is in memory many times over while it is stored, so a small heap gets less than the engine's 64 MiB. */
    static final int LARGEST_RETURN =
            (int) Math.min(64 << 20, Runtime.getRuntime().maxMemory() / 24);

    private static final Pattern SERVER = Pattern.compile("saltbatch-engine/(\\d{1,9}) (\\w+)");

    /** The engine writes a line every five seconds, and a full inbox can hold the reading up for half a minute. */
    private static final Duration SILENCE = Duration.ofMinutes(1);

    private final Connection connection;

    Engine(Connection connection) {
        this.connection = connection;
    }

    static Map<String, ?> withProtocol(Map<String, String> credentials) {
        var login = new LinkedHashMap<String, Object>(credentials);
        login.put("protocol", PROTOCOL);
        return login;
    }

    static void checkProtocol(String server, int status, String prefix) {
        Matcher engine = SERVER.matcher(server);
        if (engine.matches() ? status == 426 || Integer.parseInt(engine.group(1)) != PROTOCOL : status < 500) {
            throw CallFailed.unreachable(
                    CallFailure.Kind.NOT_SENT,
                    engine.matches()
                            ? "The engine speaks protocol " + engine.group(1) + ", and this service " + PROTOCOL
                                    + ". Save the output of saltbatch engine on the master, and restart it."
                            : "What answers at " + prefix
                                    + ".engine-url is not the engine. Give the engine's own port.");
        }
    }

    /** The lines of its stream that are no events of the bus. */
    static Optional<BusEvent> eventIn(byte[] line) {
        String text = new String(line, 0, Math.min(line.length, 64), UTF_8);
        return Optional.ofNullable(
                text.startsWith("id: ")
                        ? new BusEvent.Position(text.substring("id: ".length()))
                        : text.startsWith("open: ")
                                ? new BusEvent.Opened("engine", text.endsWith("replayed"))
                                : text.equals("missed") ? new BusEvent.Missed() : null);
    }

    Runnable listen(@Nullable String cursor, Consumer<BusEvent> events) {
        Mono<Integer> stream = Mono.fromCallable(connection.login()::token)
                .subscribeOn(Schedulers.boundedElastic())
                .flatMap(token -> open(token, cursor, events).doOnNext(status -> {
                    if (status == 401) {
                        connection.login().forget(token);
                    }
                }));
        return stream.flatMap(status -> status == 401 ? stream : Mono.just(status))
                .map(status -> Reason.Code.STREAM_DOWN.because(
                        status == 200
                                ? "The engine's event stream closed; opening a new one."
                                : "The engine answered the request for its events with " + status + "."))
                .onErrorResume(error -> Mono.just(
                        error instanceof CallFailed failed
                                ? failed.failure().reason()
                                : Reason.Code.MASTER_UNREACHABLE.because(
                                        connection.http().describe(error))))
                .subscribe(reason -> events.accept(new BusEvent.Closed(reason)))::dispose;
    }

    /** Gives the status when the stream has ended. */
    private Mono<Integer> open(String token, @Nullable String cursor, Consumer<BusEvent> events) {
        var lines = new SseLines(LARGEST_RETURN + (2 << 20), events);
        return connection
                .http()
                .streams()
                .headers(headers -> headers.set(SaltHttp.TOKEN, token)
                        .set("Last-Event-ID", requireNonNullElse(cursor, ""))
                        .set("Largest-Return", LARGEST_RETURN))
                .get()
                .uri("/events")
                .response((head, content) -> content.asByteArray()
                        .publishOn(Schedulers.boundedElastic(), 32)
                        .doOnNext(lines::accept)
                        .timeout(SILENCE)
                        .then(Mono.just(head.status().code())))
                .single();
    }

    /** Blocks. If the reply is lost, the same run of the engine is asked what came of it. */
    PublishResult publish(
            Publish publish,
            Map<String, Object> lowstate,
            BooleanSupplier permit,
            Function<InputStream, Optional<PublishResult>> reader) {
        String id = UUID.randomUUID().toString();
        lowstate.put("id", id);
        connection.login().token();
        Matcher before = SERVER.matcher(connection.http().server());
        try {
            return connection
                    .client()
                    .call(
                            connection.client().request(lowstate, permit),
                            null,
                            publish.call().toString(),
                            reader);
        } catch (CallFailed e) {
            if (e.failure().kind() != CallFailure.Kind.UNKNOWN || !before.matches()) {
                throw e;
            }
            return switch (settle(id, before.group(2))) {
                case "sent_to_all" ->
                    new PublishResult.Accepted(publish.target().publishable().names(), true);
                case "not_sent" ->
                    new CallFailure(CallFailure.Kind.NOT_SENT, e.failure().reason());
                default -> e.failure();
            };
        }
    }

    private String settle(String id, String run) {
        try {
            return connection
                    .client()
                    .call(
                            connection.client().request(Map.of("client", "settle", "id", id, "run", run), () -> true),
                            null,
                            "a look-up",
                            body -> SaltJson.JSON.readTree(body).at("/return/0").stringValueOpt());
        } catch (CallFailed e) {
            return "unknown";
        }
    }
}
