package dev.saltbatch.salt.api;

import dev.saltbatch.batch.model.Reason;
import dev.saltbatch.salt.BusEvent;
import io.netty.handler.codec.http.websocketx.WebSocketClientHandshakeException;
import java.time.Duration;
import java.util.concurrent.TimeoutException;
import java.util.concurrent.atomic.AtomicBoolean;
import java.util.function.Consumer;
import reactor.core.Disposable;
import reactor.core.publisher.Mono;
import reactor.core.publisher.Sinks;
import reactor.core.scheduler.Schedulers;
import reactor.netty.http.client.WebsocketClientSpec;

/**
 * Opens one event stream: the websocket where it works, which is about ten times faster, and server-sent
 * events elsewhere.
 */
final class BusListener {
    /** Returns are cut at 1 MiB; a runner's result with many small values is not. */
    private static final int LONGEST_FRAME = 32 << 20;

    /** salt-api greets before the process that it forked has joined the bus. */
    private static final Duration JOINING = Duration.ofMillis(300);

    private static final Duration GREETS_WITHIN = Duration.ofSeconds(10);

    /** How many frames or chunks are read ahead of a consumer that blocks. */
    private static final int READ_AHEAD = 32;

    /** Which stream is used, and why it is not the websocket. */
    enum Choice {
        WEBSOCKET,
        SSE_AS_SET,
        SSE_FOR_OWN_TLS,
        SSE_FOR_NO_WEBSOCKET,
        SSE_FOR_SILENCE
    }

    /** The stream was answered with this status instead. */
    private static final class StreamRefused extends RuntimeException {
        private static final long serialVersionUID = 1;
        final int status;

        StreamRefused(int status) {
            super(null, null, false, false);
            this.status = status;
        }
    }

    private final SaltHttp http;
    private final Login login;
    private final MasterSettings.StreamKind kind;
    private volatile Choice choice = Choice.WEBSOCKET;
    private volatile boolean everGreeted;

    BusListener(SaltHttp http, Login login, MasterSettings.StreamKind kind) {
        this.http = http;
        this.login = login;
        this.kind = kind;
    }

    Runnable listen(Consumer<BusEvent> events) {
        Mono<Void> stream = Mono.fromCallable(login::token)
                .subscribeOn(Schedulers.boundedElastic())
                .flatMap(token -> open(token, events).doOnError(BusListener::isDeadToken, dead -> login.forget(token)));
        Disposable subscription = stream.onErrorResume(BusListener::isDeadToken, dead -> stream)
                .then(Mono.just(
                        Reason.Code.STREAM_DOWN.because("The master's event stream closed; opening a new one.")))
                .onErrorResume(error -> Mono.just(reasonOf(error)))
                .subscribe(reason -> events.accept(new BusEvent.Closed(reason)));
        return subscription::dispose;
    }

    Choice choice() {
        return choice;
    }

    /**
     * Through salt-api's own TLS a websocket opens and stays silent, and each one leaves a process on the master. So it is not
     * tried there unless the settings say so, and one that has only ever been silent is not tried again.
     */
    private Mono<Void> open(String token, Consumer<BusEvent> events) {
        boolean auto = kind == MasterSettings.StreamKind.AUTO;
        if (kind == MasterSettings.StreamKind.SSE) {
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
        return http.streams()
                .websocket(WebsocketClientSpec.builder()
                        .maxFramePayloadLength(LONGEST_FRAME)
                        .build())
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
                            .doOnNext(done -> events.accept(new BusEvent.Opened("websocket")))
                            .then(Mono.never());
                    return Mono.firstWithSignal(frames, opening);
                })
                .then()
                .onErrorMap(
                        WebSocketClientHandshakeException.class,
                        error -> new StreamRefused(
                                error.response() == null
                                        ? 0
                                        : error.response().status().code()));
    }

    private Mono<Void> serverSentEvents(Choice why, String token, Consumer<BusEvent> events) {
        choice = why;
        return http.streams()
                .headers(headers -> headers.set(SaltHttp.TOKEN, token).set("Accept", "text/event-stream"))
                .get()
                .uri("/events")
                .response((head, content) -> {
                    if (head.status().code() != 200) {
                        return Mono.error(new StreamRefused(head.status().code()));
                    }
                    var lines = new SseLines(LONGEST_FRAME, events);
                    var opened = new AtomicBoolean();
                    return content.asByteArray()
                            .publishOn(Schedulers.boundedElastic(), READ_AHEAD)
                            .doOnNext(chunk -> {
                                if (!opened.getAndSet(true)) { // the first line is written once salt-api is on the bus
                                    events.accept(new BusEvent.Opened("sse"));
                                }
                                lines.accept(chunk);
                            });
                })
                .then();
    }

    private static boolean isDeadToken(Throwable error) {
        return error instanceof StreamRefused rejected && rejected.status == 401;
    }

    private Reason reasonOf(Throwable error) {
        if (error instanceof CallFailed failed) {
            return failed.failure().reason();
        }
        if (error instanceof StreamRefused rejected) {
            return Reason.Code.STREAM_DOWN.because("salt-api answered the request for its event stream with "
                    + rejected.status + ". It must be rest_cherrypy; the websocket needs ws4py on the master.");
        }
        return Reason.Code.MASTER_UNREACHABLE.because(http.describe(error));
    }
}
