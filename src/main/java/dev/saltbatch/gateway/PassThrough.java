package dev.saltbatch.gateway;

import static java.util.Objects.requireNonNullElse;

import io.netty.buffer.ByteBuf;
import io.netty.handler.codec.http.HttpHeaders;
import io.netty.handler.codec.http.websocketx.WebSocketClientHandshakeException;
import io.netty.handler.codec.http.websocketx.WebSocketFrame;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;
import org.springframework.http.HttpStatus;
import reactor.core.publisher.Mono;
import reactor.core.publisher.Sinks;
import reactor.netty.http.client.HttpClient;
import reactor.netty.http.client.WebsocketClientSpec;
import reactor.netty.http.server.HttpServerRequest;
import reactor.netty.http.server.HttpServerResponse;
import reactor.netty.http.server.WebsocketServerSpec;
import reactor.netty.http.websocket.WebsocketInbound;
import reactor.netty.http.websocket.WebsocketOutbound;

/** Hands a request to salt-api and its response back, unchanged, as they come, and for as long as they last. */
record PassThrough(HttpClient salt, String prefix) {
    private static final int LONGEST_FRAME = 32 << 20;
    private static final Pattern OF_ONE_HOP = Pattern.compile(
            "connection|keep-alive|proxy-.*|te|trailer|transfer-encoding|upgrade|host|expect|sec-websocket-.*",
            Pattern.CASE_INSENSITIVE);

    /** The address below salt-api's own. A caller may give salt-api's {@code root_prefix}, or leave it out. */
    String uriOf(HttpServerRequest request) {
        String rest = request.uri().startsWith(prefix) ? request.uri().substring(prefix.length()) : request.uri();
        return rest.startsWith("/") ? rest : rest.isEmpty() || rest.startsWith("?") ? "/" + rest : request.uri();
    }

    /** {@code body} is the request's, if it has been read already. */
    Mono<Void> forward(HttpServerRequest request, byte @Nullable [] body, HttpServerResponse response) {
        boolean hasBody = request.requestHeaders().contains("Content-Length")
                || request.requestHeaders().contains("Transfer-Encoding");
        return salt.headers(headers -> {
                    headers.remove("Accept").remove("User-Agent");
                    copy(request.requestHeaders(), headers);
                    if (body != null) {
                        headers.set("Content-Length", body.length);
                    }
                })
                .request(request.method())
                .uri(uriOf(request))
                .send((head, out) -> body != null
                        ? out.sendByteArray(Mono.just(body))
                        : hasBody ? out.send(request.receive().map(ByteBuf::retain)) : out)
                .response((head, content) -> {
                    copy(head.responseHeaders(), response.responseHeaders());
                    if (head.responseHeaders().contains("Content-Length")) {
                        response.responseHeaders().remove("Transfer-Encoding");
                    }
                    return response.status(head.status())
                            .send(content.map(ByteBuf::retain), chunk -> true)
                            .then();
                })
                .then()
                .onErrorMap(error -> !response.hasSentHeaders(), error -> GatewayError.unreachable());
    }

    /** salt-api is asked first, so that its refusal of the token is the caller's answer. */
    Mono<Void> websocket(HttpServerRequest request, HttpServerResponse response) {
        return salt.headers(headers -> copy(request.requestHeaders(), headers))
                .websocket(WebsocketClientSpec.builder()
                        .maxFramePayloadLength(LONGEST_FRAME)
                        .build())
                .uri(uriOf(request))
                .handle((fromSalt, toSalt) -> {
                    Sinks.Empty<Void> ended = Sinks.empty();
                    return response.sendWebsocket(
                                    (fromCaller, toCaller) -> Mono.firstWithSignal(
                                                    relay(fromSalt, toCaller), relay(fromCaller, toSalt))
                                            .doFinally(signal -> ended.tryEmitEmpty()),
                                    WebsocketServerSpec.builder().build())
                            .then(ended.asMono());
                })
                .then()
                .onErrorMap(error -> !response.hasSentHeaders(), PassThrough::refusal);
    }

    private static Mono<Void> relay(WebsocketInbound from, WebsocketOutbound to) {
        return to.sendObject(from.receiveFrames().map(WebSocketFrame::retain)).then();
    }

    private static GatewayError refusal(Throwable error) {
        return error instanceof WebSocketClientHandshakeException refused && refused.response() != null
                ? GatewayError.of(
                        requireNonNullElse(
                                HttpStatus.resolve(refused.response().status().code()), HttpStatus.BAD_GATEWAY),
                        "salt-api did not open the websocket.")
                : GatewayError.unreachable();
    }

    private static void copy(HttpHeaders from, HttpHeaders to) {
        from.names().stream()
                .filter(name -> !OF_ONE_HOP.matcher(name).matches())
                .forEach(name -> to.set(name, from.getAll(name)));
    }
}
