package dev.saltbatch.salt.api;

import dev.saltbatch.batch.model.Reason;
import dev.saltbatch.salt.BusEvent;
import dev.saltbatch.salt.EventSource;
import java.util.Map;
import java.util.function.Consumer;
import org.jspecify.annotations.Nullable;
import reactor.core.publisher.Flux;
import reactor.core.publisher.Mono;
import reactor.core.scheduler.Schedulers;

/** Opens an event stream with the service's session, logs in anew once if that has ended, and says why the stream closed. */
public abstract class HttpEventSource implements EventSource {
    /** How many frames or chunks are read ahead of a consumer that blocks. */
    static final int READ_AHEAD = 32;

    /** The stream was answered with this status instead. */
    static final class StreamRefused extends RuntimeException {
        private static final long serialVersionUID = 1;

        final int status;

        StreamRefused(int status) {
            super(null, null, false, false);
            this.status = status;
        }
    }

    final SaltHttp http;
    private final Login login;
    private final String closed;
    private final String refused;

    /** The texts say that the stream has closed, and that it was refused, with {@code %s} for the status. */
    protected HttpEventSource(SaltClient client, String closed, String refused) {
        this.http = client.http;
        this.login = client.login;
        this.closed = closed;
        this.refused = refused;
    }

    /** Ends when the stream does. */
    protected abstract Mono<Void> open(String token, @Nullable String cursor, Consumer<BusEvent> events);

    @Override
    public Runnable listen(@Nullable String cursor, Consumer<BusEvent> events) {
        Mono<Void> stream = Mono.fromCallable(login::token)
                .subscribeOn(Schedulers.boundedElastic())
                .flatMap(token -> open(token, cursor, events)
                        .doOnError(HttpEventSource::isDeadToken, dead -> login.forget(token)));
        return stream.onErrorResume(HttpEventSource::isDeadToken, dead -> stream)
                .then(Mono.just(Reason.Code.STREAM_DOWN.because(closed)))
                .onErrorResume(error -> Mono.just(reasonOf(error)))
                .subscribe(reason -> events.accept(new BusEvent.Closed(reason)))::dispose;
    }

    /** The chunks of {@code /events}, on a thread that may block. */
    protected Flux<byte[]> chunks(String token, Map<String, ?> headers) {
        return http.streams
                .headers(all -> headers.forEach(all.set(SaltHttp.TOKEN, token)::set))
                .get()
                .uri("/events")
                .response((head, content) -> head.status().code() == 200
                        ? content.asByteArray().publishOn(Schedulers.boundedElastic(), READ_AHEAD)
                        : Mono.error(new StreamRefused(head.status().code())));
    }

    static boolean isDeadToken(Throwable error) {
        return error instanceof StreamRefused rejected && rejected.status == 401;
    }

    private Reason reasonOf(Throwable error) {
        if (error instanceof CallFailed failed) {
            return failed.failure().reason();
        }
        return error instanceof StreamRefused rejected
                ? Reason.Code.STREAM_DOWN.because(refused.formatted(rejected.status))
                : Reason.Code.MASTER_UNREACHABLE.because(http.describe(error));
    }
}
