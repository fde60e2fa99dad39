package dev.saltbatch.gateway;

import static java.nio.charset.StandardCharsets.UTF_8;

import org.jspecify.annotations.Nullable;
import org.springframework.http.HttpStatus;
import org.springframework.web.util.HtmlUtils;
import reactor.core.publisher.Mono;
import reactor.netty.http.server.HttpServerResponse;

/** An error for the caller: salt-api's own as it came, or one of ours in its form. */
final class GatewayError extends RuntimeException {
    private static final long serialVersionUID = 1;

    private final int status;
    private final String contentType;
    private final byte[] body;

    GatewayError(int status, String contentType, byte[] body) {
        super(null, null, false, false);
        this.status = status;
        this.contentType = contentType;
        this.body = body;
    }

    static GatewayError of(HttpStatus status, @Nullable String message) {
        String title = status.value() + " " + status.getReasonPhrase();
        String page = "<!DOCTYPE html>\n<html><head><title>" + title + "</title></head><body><h2>" + title
                + "</h2>\n<p>" + HtmlUtils.htmlEscape(String.valueOf(message), "UTF-8") + "</p></body></html>\n";
        return new GatewayError(status.value(), "text/html;charset=utf-8", page.getBytes(UTF_8));
    }

    static GatewayError unreachable() {
        return of(HttpStatus.SERVICE_UNAVAILABLE, "salt-api does not answer.");
    }

    Mono<Void> sendTo(HttpServerResponse response) {
        return response.status(status)
                .header("Content-Type", contentType)
                .sendByteArray(Mono.just(body))
                .then();
    }
}
