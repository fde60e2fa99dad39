package dev.saltbatch.dashboard;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.saltbatch.batch.model.Text;
import java.time.Duration;
import java.util.Base64;
import java.util.Optional;
import org.springframework.http.HttpCookie;
import org.springframework.http.ResponseCookie;
import org.springframework.web.reactive.result.view.Rendering;
import org.springframework.web.server.ServerWebExchange;

/** Says on the page that a form leads to what the form has done. It travels in a cookie, so that any replica can show it. */
public final class NextPageNote {
    private static final String COOKIE = "saltbatch_note";

    private NextPageNote() {}

    public static Rendering goTo(String address, String note, ServerWebExchange exchange) {
        set(
                Base64.getUrlEncoder()
                        .withoutPadding()
                        .encodeToString(Text.clip(note, 700).getBytes(UTF_8)),
                Duration.ofSeconds(30),
                exchange);
        return Rendering.redirectTo(address).build();
    }

    /** It is shown once, and not to a script that only reads the page. */
    static Optional<String> take(ServerWebExchange exchange) {
        HttpCookie cookie = exchange.getRequest().getCookies().getFirst(COOKIE);
        if (cookie == null || exchange.getRequest().getHeaders().containsHeader("X-Requested-With")) {
            return Optional.empty();
        }
        set("", Duration.ZERO, exchange);
        try {
            return Optional.of(new String(Base64.getUrlDecoder().decode(cookie.getValue()), UTF_8))
                    .filter(note -> !note.isEmpty());
        } catch (IllegalArgumentException notOurs) {
            return Optional.empty();
        }
    }

    private static void set(String value, Duration life, ServerWebExchange exchange) {
        exchange.getResponse()
                .addCookie(ResponseCookie.from(COOKIE, value)
                        .path("/")
                        .maxAge(life)
                        .httpOnly(true)
                        .sameSite("Strict")
                        .build());
    }
}
