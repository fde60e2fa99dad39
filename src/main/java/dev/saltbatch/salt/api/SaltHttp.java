package dev.saltbatch.salt.api;

import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.Objects.requireNonNull;

import dev.saltbatch.batch.master.CallFailure;
import dev.saltbatch.setup.Tls;
import io.netty.channel.ChannelOption;
import java.io.IOException;
import java.io.InputStream;
import java.io.OutputStream;
import java.time.Duration;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.concurrent.atomic.AtomicBoolean;
import java.util.function.BooleanSupplier;
import java.util.function.Function;
import org.jspecify.annotations.Nullable;
import org.springframework.boot.ssl.SslBundle;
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

/** HTTP to one salt-api, or to the engine, which takes the same calls. Its one concern beyond that: to know whether a request that failed had left. */
public final class SaltHttp {
    static final String TOKEN = "X-Auth-Token";
    public static final String JSON = "application/json";
    static final String YAML = "application/x-yaml";

    /** CherryPy drops a connection after 10 idle seconds. A request that meets that close has an unknown fate. */
    private static final Duration IDLE = Duration.ofSeconds(3);

    private static final int LONGEST_ERROR = 8192;

    /** What to send, and how long to wait for the whole reply. */
    public record Request(String path, Map<String, ?> call, String accept, Duration timeout, BooleanSupplier permit) {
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

    /** It has no timeouts, so it also serves the gateway, whose calls may last hours. */
    public final HttpClient client;

    /** For long-lived responses, each on a connection of its own. */
    final HttpClient streams;

    public final Endpoint endpoint;
    private volatile String server = "";

    public SaltHttp(Endpoint endpoint, @Nullable SslBundle bundle) {
        this.endpoint = endpoint;
        var pool = ConnectionProvider.builder("salt")
                .maxConnections(1000)
                .maxIdleTime(IDLE)
                .lifo()
                .build();
        this.client = configure(HttpClient.create(pool), endpoint.address, bundle);
        this.streams = configure(HttpClient.newConnection(), endpoint.address, bundle);
    }

    private static HttpClient configure(HttpClient client, String address, @Nullable SslBundle bundle) {
        HttpClient plain =
                client.baseUrl(address).disableRetry(true).option(ChannelOption.CONNECT_TIMEOUT_MILLIS, 5000);
        return Tls.trusting(plain, address, bundle);
    }

    /** Whether salt-api speaks TLS itself, by its last reply: most proxies put their own name in {@code Server}. */
    boolean isOwnTls() {
        return endpoint.address.startsWith("https:") && server.startsWith("CherryPy");
    }

    /** Blocks. The reader runs while the body streams in. */
    public <T> Reply<T> post(Request request, @Nullable String token, Function<InputStream, T> reader) {
        byte[] body = SaltJson.JSON.writeValueAsBytes(List.of(request.call()));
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
                            return Mono.error(CallFailed.notSent(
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
            var kind = decided.getAndSet(true) ? CallFailure.Kind.UNKNOWN : CallFailure.Kind.NOT_SENT;
            throw CallFailed.unreachable(kind, describe(e)).causedBy(ConnectionFault.of(e));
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

    String describe(Throwable error) {
        return endpoint.advice(ConnectionFault.of(error));
    }

    /** The {@code Server} of the last reply. */
    public String server() {
        return server;
    }
}
