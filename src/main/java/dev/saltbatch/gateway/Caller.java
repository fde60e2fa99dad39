package dev.saltbatch.gateway;

import dev.saltbatch.batch.model.Credentials;
import io.netty.handler.codec.http.cookie.Cookie;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.TreeMap;
import org.jspecify.annotations.Nullable;
import org.springframework.http.HttpStatus;
import reactor.core.publisher.Mono;
import reactor.netty.http.client.HttpClient;
import reactor.netty.http.server.HttpServerRequest;

/** Makes calls to salt-api the way that one request's caller did: at the same path, in the same session. */
final class Caller {
    private static final List<String> CREDENTIALS = List.of("username", "password", "eauth", "token");

    private final HttpClient salt;
    private final boolean sessionless;
    private final @Nullable String session;

    Caller(HttpClient salt, HttpServerRequest request, boolean sessionless) {
        this.salt = salt;
        this.sessionless = sessionless;
        String cookie = request.cookies().values().stream()
                .flatMap(Set::stream)
                .filter(given -> given.name().equals("session_id"))
                .map(Cookie::value)
                .findFirst()
                .orElse(null);
        this.session = sessionless ? null : request.requestHeaders().get("X-Auth-Token", cookie);
    }

    Credentials credentialsIn(Map<String, ?> lowstate) {
        var fields = new TreeMap<String, String>();
        CREDENTIALS.stream()
                .filter(name -> sessionless && lowstate.get(name) != null)
                .forEach(name -> fields.put(name, String.valueOf(lowstate.get(name))));
        return new Credentials(session, fields);
    }

    /** The items of the reply's {@code return}. Anything but a 200 ends the request with salt-api's own answer. */
    Mono<List<?>> call(Map<String, ?> lowstate) {
        byte[] body = Lowstates.json(List.of(lowstate));
        return salt.headers(headers -> {
                    headers.set("Content-Type", Lowstates.JSON)
                            .set("Accept", Lowstates.JSON)
                            .set("Content-Length", body.length);
                    if (session != null) {
                        headers.set("X-Auth-Token", session);
                    }
                })
                .post()
                .uri(sessionless ? "/run" : "/")
                .send((head, out) -> out.sendByteArray(Mono.just(body)))
                .responseSingle((head, content) -> content.asByteArray()
                        .defaultIfEmpty(new byte[0])
                        .<List<?>>map(reply -> {
                            if (head.status().code() != 200) {
                                String type = head.responseHeaders().get("Content-Type", "text/html");
                                throw new GatewayError(head.status().code(), type, reply);
                            }
                            if (Lowstates.parseJson(reply) instanceof Map<?, ?> fields
                                    && fields.get("return") instanceof List<?> items) {
                                return items;
                            }
                            throw GatewayError.of(HttpStatus.BAD_GATEWAY, "salt-api's reply has no list of returns.");
                        }))
                .onErrorMap(error -> !(error instanceof GatewayError), error -> GatewayError.unreachable());
    }
}
