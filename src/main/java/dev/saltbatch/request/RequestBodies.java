package dev.saltbatch.request;

import dev.saltbatch.salt.format.ParseLimit;
import dev.saltbatch.setup.ParserThreads;
import io.netty.handler.timeout.ReadTimeoutException;
import java.io.ByteArrayOutputStream;
import java.time.Duration;
import java.util.function.BiFunction;
import org.springframework.stereotype.Component;
import reactor.core.publisher.Flux;
import reactor.core.publisher.Mono;
import reactor.netty.http.server.HttpServer;

/**
 * Bounds the memory that requests' bodies take, over both listeners together. Small bodies have room of their own, so large
 * ones cannot keep a cancel out.
 */
@Component
public class RequestBodies {
    private static final int SMALL = 64 << 10;
    private static final long ROOM_FOR_SMALL = 8L << 20;

    /** What a parsed value counts for, in bytes of text. */
    private static final int BYTES_PER_VALUE = 16;

    private static final Duration LONGEST_SILENCE = Duration.ofSeconds(15);
    private static final Duration LONGEST_UPLOAD = Duration.ofMinutes(5);
    private static final Duration LONGEST_IDLE = Duration.ofSeconds(30);

    private final RequestLimits limits;
    private long small;
    private long large;

    RequestBodies(RequestLimits limits) {
        this.limits = limits;
    }

    /** Closes connections that stall before or in the middle of a request. */
    public static HttpServer closingStalledClients(HttpServer server) {
        return server.idleTimeout(LONGEST_IDLE).readTimeout(LONGEST_SILENCE).requestTimeout(LONGEST_UPLOAD);
    }

    /** Reads a body, and counts it until {@code work} has ended. {@code declared} is its Content-Length, or -1. */
    public <T> Mono<T> use(long declared, Flux<byte[]> chunks, BiFunction<byte[], ParseLimit, Mono<T>> work) {
        return Mono.using(
                Body::new,
                body -> {
                    body.expect(declared);
                    return chunks.doOnNext(body::append)
                            .onErrorMap(
                                    ReadTimeoutException.class,
                                    stalled -> new RequestRefused(
                                            RequestRefused.Kind.STALLED,
                                            "The rest of the request did not come in time."))
                            .then(Mono.fromSupplier(body::take))
                            .flatMap(bytes -> ParserThreads.takeOver(bytes, bytes.length <= SMALL))
                            .flatMap(bytes -> work.apply(
                                    bytes,
                                    new ParseLimit(
                                            limits.values(),
                                            limits.nesting(),
                                            limits.requestBytes(),
                                            body::addValues)));
                },
                Body::release);
    }

    private final class Body {
        private ByteArrayOutputStream received = new ByteArrayOutputStream();
        private long counted;
        private boolean released;

        void expect(long bytes) {
            if (bytes > limits.requestBytes()) {
                throw new RequestRefused(
                        RequestRefused.Kind.TOO_LARGE,
                        "The request is larger than " + limits.requestBytes()
                                + " bytes. Send less, or raise saltbatch.limits.request-bytes.");
            }
            growTo(Math.max(counted, bytes));
        }

        void append(byte[] chunk) {
            expect(received.size() + (long) chunk.length);
            received.writeBytes(chunk);
        }

        byte[] take() {
            byte[] bytes = received.toByteArray();
            received = new ByteArrayOutputStream();
            return bytes;
        }

        void addValues(long values) {
            growTo(counted + values * BYTES_PER_VALUE);
        }

        private void growTo(long bytes) {
            synchronized (RequestBodies.this) {
                long moreSmall = Math.min(bytes, SMALL) - Math.min(counted, SMALL);
                long moreLarge = bytes - counted - moreSmall;
                if (released || small + moreSmall > ROOM_FOR_SMALL || large + moreLarge > limits.bytesInFlight()) {
                    throw new RequestRefused(
                            RequestRefused.Kind.BUSY,
                            "Too much is being sent at once. Try again shortly, or raise saltbatch.limits.bytes-in-flight.");
                }
                small += moreSmall;
                large += moreLarge;
                counted = bytes;
            }
        }

        void release() {
            synchronized (RequestBodies.this) {
                small -= Math.min(counted, SMALL);
                large -= counted - Math.min(counted, SMALL);
                released = true;
            }
        }
    }
}
