package dev.saltbatch.salt.api;

import dev.saltbatch.salt.BusEvent;
import io.netty.handler.codec.http.websocketx.WebSocketClientHandshakeException;
import java.time.Duration;
import java.util.Map;
import java.util.concurrent.TimeoutException;
import java.util.concurrent.atomic.AtomicBoolean;
import java.util.function.Consumer;
import org.jspecify.annotations.Nullable;
import reactor.core.publisher.Mono;
import reactor.core.publisher.Sinks;
import reactor.core.scheduler.Schedulers;
import reactor.netty.http.client.WebsocketClientSpec;

/**
 * Opens one event stream: the websocket where it works, which is about ten times faster, and server-sent
 * events elsewhere.
 */
public final class BusListener extends HttpEventSource {
    /** Returns are cut at 1 MiB; a runner's result with many small values is not. */
    private static final int LONGEST_FRAME = 32 << 20;

    /** salt-api greets before the process that it forked has joined the bus. */
    private static final Duration JOINING = Duration.ofMillis(300);

    private static final Duration GREETS_WITHIN = Duration.ofSeconds(10);

    /** The setting {@code stream}. */
    public enum StreamKind {
        AUTO,
        WEBSOCKET,
        SSE
    }

    /** Which stream is used, and why it is not the websocket. */
    public enum Choice {
        WEBSOCKET,
        SSE_AS_SET,
        SSE_FOR_OWN_TLS,
        SSE_FOR_NO_WEBSOCKET,
        SSE_FOR_SILENCE
    }

    private final StreamKind kind;
    private volatile Choice choice = Choice.WEBSOCKET;
    private volatile boolean everGreeted;

    public BusListener(SaltClient client, StreamKind kind) {
        super(
                client,
                "The master's event stream closed; opening a new one.",
                "salt-api answered the request for its event stream with %s. It must be rest_cherrypy; the websocket needs ws4py on the master.");
        this.kind = kind;
    }

    public Choice choice() {
        return choice;
    }

    /**
     * Through salt-api's own TLS a websocket opens and stays silent, and each one leaves a process on the master. So it is not
     * tried there unless the settings say so, and one that has only ever been silent is not tried again.
     */
    @Override
    protected Mono<Void> open(String token, @Nullable String cursor, Consumer<BusEvent> events) {
        boolean auto = kind == StreamKind.AUTO;
        if (kind == StreamKind.SSE) {
            return serverSentEvents(Choice.SSE_AS_SET, token, events);
        }
        if (choice == Choice.SSE_FOR_SILENCE) {
            return serverSentEvents(choice, token, events);
        }
        if (auto && http.isOwnTls()) {
            return serverSentEvents(Choice.SSE_FOR_OWN_TLS, token, events);
        }
        var upgraded = new AtomicBoolean();
        return websocket(token, events, upgraded)
                .then(Mono.defer(() -> everGreeted ? Mono.<Void>empty() : Mono.<Void>error(new TimeoutException())))
                .onErrorResume(
                        error -> upgraded.get() && !everGreeted,
                        silent -> serverSentEvents(Choice.SSE_FOR_SILENCE, token, events))
                .onErrorResume(
                        error -> auto && !upgraded.get() && error instanceof StreamRefused && !isDeadToken(error),
                        noWebsocket -> serverSentEvents(Choice.SSE_FOR_NO_WEBSOCKET, token, events));
    }

    private Mono<Void> websocket(String token, Consumer<BusEvent> events, AtomicBoolean upgraded) {
        choice = Choice.WEBSOCKET;
        var large = WebsocketClientSpec.builder().maxFramePayloadLength(LONGEST_FRAME);
        return http.streams
                .websocket(large.build())
                .uri("/ws/" + token)
                .handle((in, out) -> {
                    upgraded.set(true);
                    var greeted = Sinks.<Boolean>one();
                    Mono<Void> frames = in.aggregateFrames(LONGEST_FRAME)
                            .receive()
                            .asByteArray()
                            .publishOn(Schedulers.boundedElastic(), READ_AHEAD)
                            .doOnNext(frame -> {
                                if (EventParser.isData(frame)) {
                                    events.accept(EventParser.parse(frame));
                                } else {
                                    everGreeted = true;
                                    greeted.emitValue(true, (signal, result) -> false);
                                }
                            })
                            .then();
                    Mono<Void> opening = out.sendString(Mono.just("websocket client ready"))
                            .then()
                            .then(greeted.asMono().timeout(GREETS_WITHIN))
                            .delayElement(JOINING)
                            .doOnNext(done -> events.accept(new BusEvent.Opened("websocket", false, null)))
                            .then(Mono.never());
                    return Mono.firstWithSignal(frames, opening);
                })
                .then()
                .onErrorMap(WebSocketClientHandshakeException.class, error -> {
                    var head = error.response();
                    return new StreamRefused(head == null ? 0 : head.status().code());
                });
    }

    private Mono<Void> serverSentEvents(Choice why, String token, Consumer<BusEvent> events) {
        choice = why;
        var lines = new SseLines(LONGEST_FRAME, events, other -> {});
        var opened = new AtomicBoolean();
        return chunks(token, Map.of("Accept", "text/event-stream"))
                .doOnNext(chunk -> {
                    if (!opened.getAndSet(true)) { // the first line is written once salt-api is on the bus
                        events.accept(new BusEvent.Opened("sse", false, null));
                    }
                    lines.accept(chunk);
                })
                .then();
    }
}
