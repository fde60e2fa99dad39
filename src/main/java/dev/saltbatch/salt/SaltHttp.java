package dev.saltbatch.salt;

import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.Objects.requireNonNull;

import dev.saltbatch.Tls;
import dev.saltbatch.batch.Failure;
import io.netty.channel.ChannelOption;
import io.netty.handler.ssl.NotSslRecordException;
import java.io.IOException;
import java.io.InputStream;
import java.io.OutputStream;
import java.net.ConnectException;
import java.time.Duration;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.concurrent.TimeoutException;
import java.util.concurrent.atomic.AtomicBoolean;
import java.util.function.BooleanSupplier;
import java.util.function.Function;
import javax.net.ssl.SSLHandshakeException;
import org.jspecify.annotations.Nullable;
import org.springframework.boot.ssl.SslBundle;
import org.springframework.core.NestedExceptionUtils;
import org.springframework.core.io.buffer.DataBufferUtils;
import org.springframework.core.io.buffer.DefaultDataBufferFactory;
import org.springframework.util.StreamUtils;
import reactor.core.publisher.Mono;
import reactor.core.scheduler.Schedulers;
import reactor.netty.ByteBufFlux;
import reactor.netty.http.client.HttpClient;
import reactor.netty.resources.ConnectionProvider;
import tools.jackson.core.exc.StreamReadException;
import tools.jackson.databind.DatabindException;

/** HTTP to one salt-api. Its one concern beyond that: to know whether a request that failed had left. */
final class SaltHttp {
    static final String TOKEN = "X-Auth-Token";
    static final String JSON = "application/json";
    static final String YAML = "application/x-yaml";
    static final String UNTRUSTED =
            "salt-api's TLS certificate is not accepted. It must name the host in the master's url; for a private CA, set the master's ssl-bundle.";

    /** CherryPy drops a connection after 10 idle seconds. A request that meets that close has an unknown fate. */
    private static final Duration IDLE = Duration.ofSeconds(3);

    private static final int LONGEST_ERROR = 8192;

    /** What to send, and how long to wait for the whole reply. */
    record Request(String path, Map<String, ?> call, String accept, Duration timeout, BooleanSupplier permit) {
        /** The same call with credentials in it, for the path that needs no session. */
        Request withCredentials(Map<String, String> credentials) {
            var both = new LinkedHashMap<String, Object>(call);
            both.putAll(credentials);
            return new Request("/run", both, accept, timeout, permit);
        }

        @Override
        public String toString() {
            return "a request for " + path;
        }
    }

    /** A 200's body as its reader made it, or the start of an error page. */
    record Reply<T>(int status, @Nullable T body, String errorPage) {}

    private final HttpClient client;
    private final HttpClient streams;
    private final boolean tls;
    private volatile String server = "";

    SaltHttp(String address, @Nullable SslBundle bundle) {
        var pool = ConnectionProvider.builder("salt")
                .maxConnections(1000)
                .maxIdleTime(IDLE)
                .lifo()
                .build();
        this.tls = address.startsWith("https:");
        this.client = configure(HttpClient.create(pool), address, bundle);
        this.streams = configure(HttpClient.newConnection(), address, bundle);
    }

    private static HttpClient configure(HttpClient client, String address, @Nullable SslBundle bundle) {
        HttpClient plain =
                client.baseUrl(address).disableRetry(true).option(ChannelOption.CONNECT_TIMEOUT_MILLIS, 5000);
        return Tls.trusting(plain, address.startsWith("https:") ? bundle : null);
    }

    /** Whether salt-api speaks TLS itself, by its last reply: most proxies put their own name in {@code Server}. */
    boolean isOwnTls() {
        return tls && server.startsWith("CherryPy");
    }

    /** For the gateway, whose calls may last hours. */
    HttpClient direct() {
        return client;
    }

    /** For long-lived responses, each on a connection of its own. */
    HttpClient streams() {
        return streams;
    }

    /** Blocks. The reader runs while the body streams in. */
    <T> Reply<T> post(Request request, @Nullable String token, Function<InputStream, T> reader) {
        byte[] body = Wire.JSON.writeValueAsBytes(List.of(request.call()));
        var decided = new AtomicBoolean(); // by the sender, that it leaves, or by a failure, that it never will
        try {
            return requireNonNull(client.doOnResponse((head, connection) ->
                            server = head.responseHeaders().get("Server", ""))
                    .headers(headers -> {
                        headers.set("Content-Type", JSON)
                                .set("Accept", request.accept())
                                .set("Content-Length", body.length);
                        if (token != null) {
                            headers.set(TOKEN, token);
                        }
                    })
                    .post()
                    .uri(request.path())
                    .send((head, out) -> {
                        if (!request.permit().getAsBoolean() || decided.getAndSet(true)) {
                            return Mono.error(CallFailed.unreachable(
                                    Failure.Kind.NOT_SENT,
                                    "Waiting for this replica's lease on the master to be renewed."));
                        }

                        return out.sendByteArray(Mono.just(body));
                    })
                    .response((head, content) -> Mono.fromCallable(
                                    () -> read(head.status().code(), content, reader))
                            .subscribeOn(Schedulers.boundedElastic()))
                    .single()
                    .timeout(request.timeout())
                    .block());
        } catch (CallFailed e) {
            throw e;
        } catch (RuntimeException e) {
            throw CallFailed.unreachable(
                    decided.getAndSet(true) ? Failure.Kind.UNKNOWN : Failure.Kind.NOT_SENT, describe(e));
        }
    }

    private static <T> Reply<T> read(int status, ByteBufFlux content, Function<InputStream, T> reader)
            throws IOException {
        var buffers = content.asByteArray().map(DefaultDataBufferFactory.sharedInstance::wrap);
        try (InputStream body = DataBufferUtils.subscriberInputStream(buffers, 16)) {
            if (status != 200) {
                return new Reply<>(status, null, new String(body.readNBytes(LONGEST_ERROR), UTF_8));
            }
            T value;
            try {
                value = reader.apply(StreamUtils.nonClosing(body));
            } catch (StreamReadException | DatabindException garbled) {
                value = null;
            }
            body.transferTo(OutputStream.nullOutputStream()); // so that the connection can be used again
            return new Reply<>(status, value, "");
        }
    }

    /** In our own words: an exception's message can hold the websocket's address, and with it the token. */
    static String describe(Throwable error) {
        for (Throwable cause = error; cause != null; cause = cause.getCause()) {
            if (cause instanceof SSLHandshakeException) {
                return UNTRUSTED;
            }
            if (cause instanceof NotSslRecordException) {
                return "salt-api does not speak TLS on this port. Set ssl_crt and ssl_key under rest_cherrypy, or use http:// in the master's url.";
            }
        }
        Throwable cause = NestedExceptionUtils.getMostSpecificCause(error);
        if (cause instanceof TimeoutException) {
            return "salt-api did not answer in time; the master may be down.";
        }
        if (cause instanceof ConnectException) {
            return "salt-api takes no connection. Check that it runs, and the master's url.";
        }
        return "The connection to salt-api failed (" + cause.getClass().getSimpleName()
                + "). Check the master's url, and whether it needs https.";
    }
}
