package dev.saltbatch.monitor;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.saltbatch.batch.model.Text;
import dev.saltbatch.setup.Egress;
import dev.saltbatch.setup.SetupException;
import dev.saltbatch.setup.Tls;
import io.netty.resolver.DefaultAddressResolverGroup;
import java.net.URI;
import java.net.URLEncoder;
import java.security.GeneralSecurityException;
import java.time.Duration;
import java.util.concurrent.TimeoutException;
import javax.net.ssl.SSLException;
import org.jspecify.annotations.Nullable;
import org.springframework.boot.ssl.SslBundle;
import org.springframework.boot.ssl.SslBundles;
import org.springframework.core.NestedExceptionUtils;
import org.springframework.core.io.buffer.DataBufferLimitException;
import org.springframework.http.HttpHeaders;
import org.springframework.http.HttpMethod;
import org.springframework.http.MediaType;
import org.springframework.web.reactive.function.client.WebClient;
import reactor.core.publisher.Mono;
import reactor.netty.http.client.HttpClient;
import tools.jackson.core.JacksonException;
import tools.jackson.databind.JsonNode;
import tools.jackson.databind.json.JsonMapper;

/** HTTP to one monitor. Each has its own connections, so one that hangs delays no other. */
final class MonitorClient {
    private static final Duration TIMEOUT = Duration.ofSeconds(8);
    private static final int LARGEST_ANSWER = 8 << 20;

    /** The message is for users, and holds neither address nor credentials. */
    static final class NoAnswer extends RuntimeException {
        private static final long serialVersionUID = 1;

        NoAnswer(String message) {
            super(message, null, false, false);
        }
    }

    final MonitorSettings.Type type;
    final Duration warmUp;
    private final String url;
    private final WebClient http;

    MonitorClient(String name, MonitorSettings settings, SslBundles bundles) {
        String prefix = "saltbatch.monitors." + name;
        if (settings.type() == null) {
            throw new SetupException(prefix + ".type is missing. Give prometheus or alertmanager.");
        }
        type = settings.type();
        warmUp = settings.warmUp();
        url = settings.url().strip().replaceAll("/+$", "");
        if (!url.matches("https?://[\\w.:\\[\\]-]+(/[\\w./~-]*)?")) {
            String wanted = "an address such as http://prometheus.example.com:9090, without a user name.";
            throw new SetupException(prefix + ".url is missing, or is not " + wanted);
        }
        HttpHeaders sent = settings.allHeaders(prefix);
        SslBundle bundle = Tls.bundle(bundles, prefix + ".ssl-bundle", settings.sslBundle());
        HttpClient client = HttpClient.newConnection().resolver(DefaultAddressResolverGroup.INSTANCE);
        http = WebClient.builder()
                .clientConnector(Egress.connector(Tls.trusting(client, url, bundle)))
                .codecs(codecs -> codecs.defaultCodecs().maxInMemorySize(LARGEST_ANSWER))
                .defaultHeaders(headers -> headers.addAll(sent))
                .build();
    }

    static String encode(String text) {
        return URLEncoder.encode(text, UTF_8).replace("+", "%20");
    }

    /** Fails only with {@link NoAnswer}. */
    Mono<JsonNode> call(HttpMethod method, String path, @Nullable Object body) {
        return Mono.defer(() -> {
                    WebClient.RequestBodySpec request = http.method(method).uri(URI.create(url + path));
                    var whole = body == null
                            ? request
                            : request.contentType(MediaType.APPLICATION_JSON)
                                    .bodyValue(JsonMapper.shared().writeValueAsBytes(body));
                    return whole.exchangeToMono(answer -> answer.bodyToMono(String.class)
                            .defaultIfEmpty("")
                            .map(text -> read(answer.statusCode().value(), text)));
                })
                .timeout(TIMEOUT)
                .onErrorMap(error -> !(error instanceof NoAnswer), MonitorClient::explained);
    }

    private static JsonNode read(int status, String text) {
        if (status / 100 == 2) {
            return JsonMapper.shared().readTree(text);
        }
        String why = switch (status) {
            case 401, 403 -> " Check its token, or its username, password and headers.";
            case 407 -> " That is the proxy, which wants a login.";
            case 404 -> " Check its url and its type.";
            case 400, 422 -> " " + Text.clip(complaintIn(text), 200);
            default -> "";
        };
        throw new NoAnswer("The monitor answered " + status + "." + why);
    }

    private static String complaintIn(String text) {
        return text.startsWith("{")
                ? JsonMapper.shared().readTree(text).path("error").asString("")
                : text.strip();
    }

    private static NoAnswer explained(Throwable error) {
        Throwable cause = NestedExceptionUtils.getMostSpecificCause(error);
        return new NoAnswer(
                cause instanceof TimeoutException
                        ? "The monitor did not answer within " + Text.seconds(TIMEOUT) + "."
                        : cause instanceof DataBufferLimitException
                                ? "The monitor's answer is over 8 MiB. Ask for less."
                                : cause instanceof JacksonException
                                        ? "The monitor's answer is not JSON. Check its url."
                                        : cause instanceof GeneralSecurityException || cause instanceof SSLException
                                                ? "The monitor's certificate is not trusted, or it speaks no TLS. Check its url and its ssl-bundle."
                                                : "The monitor was not reached ("
                                                        + cause.getClass().getSimpleName() + "). Check its url.");
    }
}
