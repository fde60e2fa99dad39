package dev.saltbatch.gateway;

import dev.saltbatch.batch.model.Credentials;
import dev.saltbatch.batch.model.Jid;
import dev.saltbatch.salt.SaltApis;
import io.netty.handler.codec.http.cookie.Cookie;
import java.time.Duration;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.TreeMap;
import org.jspecify.annotations.Nullable;
import org.springframework.http.HttpStatus;
import reactor.core.publisher.Flux;
import reactor.core.publisher.Mono;
import reactor.netty.http.client.HttpClient;
import reactor.netty.http.server.HttpServerRequest;

/** Makes calls to salt-api the way that one request's caller did: at the same path, in the same session. */
final class Caller {
    private static final List<String> CREDENTIALS = List.of("username", "password", "eauth", "token");

    private static final Duration OTHERS_ANSWER_WITHIN = Duration.ofSeconds(5);

    private final SaltApis.SaltApi api;
    private final GatewayPeers peers;
    private final boolean sessionless;
    private final @Nullable String session;

    Caller(SaltApis.SaltApi api, GatewayPeers peers, HttpServerRequest request, boolean sessionless) {
        this.api = api;
        this.peers = peers;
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
        return new Credentials(session, fields, peers.hasPeers() ? api.peer() : null);
    }

    /** Who published a job through the caller's peer. Blocks. */
    Optional<String> publisherOf(Jid jid) {
        return api.publisherOf().apply(jid);
    }

    /** The replies of the caller's peer, and then of each other that answers. With failover, each knows a part of the fleet. */
    Flux<List<?>> callEveryPeer(Map<String, ?> lowstate) {
        List<SaltApis.SaltApi> others = credentialsIn(lowstate).workOnOnePeer() ? List.of() : peers.besides(api);
        return call(lowstate)
                .concatWith(Flux.fromIterable(others)
                        .flatMapSequential(other -> call(other.client(), lowstate)
                                .timeout(OTHERS_ANSWER_WITHIN)
                                .onErrorComplete()));
    }

    /** The items of the reply's {@code return}. Anything but a 200 ends the request with salt-api's own answer. */
    Mono<List<?>> call(Map<String, ?> lowstate) {
        return call(api.client(), lowstate);
    }

    private Mono<List<?>> call(HttpClient salt, Map<String, ?> lowstate) {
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
