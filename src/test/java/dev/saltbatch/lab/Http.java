package dev.saltbatch.lab;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import java.io.IOException;
import java.io.InputStream;
import java.io.UncheckedIOException;
import java.net.URI;
import java.net.http.HttpClient;
import java.net.http.HttpRequest;
import java.net.http.HttpResponse;
import java.time.Duration;
import java.util.Map;
import java.util.stream.Stream;
import tools.jackson.core.JacksonException;
import tools.jackson.databind.JsonNode;

/** A small HTTP client. Each request has a connection pool's usual retries and no more. */
public class Http {
    private static final HttpClient CLIENT = HttpClient.newBuilder()
            .version(HttpClient.Version.HTTP_1_1)
            .proxy(HttpClient.Builder.NO_PROXY)
            .sslContext(Certificate.loopback().forClient())
            .build();

    public record Answer(int status, java.net.http.HttpHeaders headers, String body) {
        public JsonNode json() {
            try {
                return Json.strict(body);
            } catch (JacksonException e) {
                throw new UncheckedIOException(new IOException(status + " without JSON: " + body, e));
            }
        }

        public String header(String name) {
            return headers.firstValue(name).orElse(null);
        }

        /** The cookie of that name that it sets, as a browser sends it back. */
        public String cookie(String name) {
            return headers.allValues("Set-Cookie").stream()
                    .filter(cookie -> cookie.startsWith(name + "="))
                    .findFirst()
                    .orElseThrow()
                    .replaceFirst(";.*", "");
        }

        /** The body, which must have come with this status. */
        public JsonNode expect(int expected) {
            assertThat(status).as(body).isEqualTo(expected);
            return json();
        }
    }

    private final String base;
    private final Map<String, String> headers;

    public Http(String base) {
        this(base, Map.of("Content-Type", "application/json"));
    }

    protected Http(String base, Map<String, String> headers) {
        this.base = base;
        this.headers = headers;
    }

    public String url() {
        return base;
    }

    public Http with(String header, String value) {
        return new Http(base, Json.merged(headers, Map.of(header, value)));
    }

    public Answer get(String path) {
        return send("GET", path, null);
    }

    public Answer post(String path, Object body) {
        return send("POST", path, body);
    }

    /** A text or bytes go as they are, anything else as JSON. */
    public Answer send(String method, String path, Object body) {
        HttpResponse<String> response = exchange(method, path, body, HttpResponse.BodyHandlers.ofString());
        return new Answer(response.statusCode(), response.headers(), response.body());
    }

    /** The body as it comes, for one that is too large to hold. */
    public InputStream stream(String method, String path, Object body) {
        HttpResponse<InputStream> response = exchange(method, path, body, HttpResponse.BodyHandlers.ofInputStream());
        assertThat(response.statusCode()).isEqualTo(200);
        return response.body();
    }

    /** The lines of a response that goes on and on. */
    public Stream<String> lines(String path) {
        HttpResponse<Stream<String>> response = exchange("GET", path, null, HttpResponse.BodyHandlers.ofLines());
        assertThat(response.statusCode()).isEqualTo(200);
        return response.body();
    }

    private <T> HttpResponse<T> exchange(String method, String path, Object body, HttpResponse.BodyHandler<T> handler) {
        var content = body == null
                ? HttpRequest.BodyPublishers.noBody()
                : HttpRequest.BodyPublishers.ofByteArray(
                        body instanceof byte[] bytes
                                ? bytes
                                : (body instanceof String text ? text : Json.write(body)).getBytes(UTF_8));
        var request = HttpRequest.newBuilder(URI.create(base + path))
                .method(method, content)
                .timeout(Duration.ofMinutes(15));
        headers.forEach(request::header);
        try {
            return CLIENT.send(request.build(), handler);
        } catch (IOException e) {
            throw new UncheckedIOException(e);
        } catch (InterruptedException e) {
            Thread.currentThread().interrupt();
            throw new IllegalStateException(e);
        }
    }

    /** Posts a form of the dashboard, with its CSRF token. */
    public Answer postForm(String path, String fields) {
        return openForm().post(path, fields);
    }

    /** A form that has been opened, and is yet to be sent. */
    public record Form(Http browser, String csrf) {
        public Answer post(String path, String fields) {
            return browser.post(path, fields + "&_csrf=" + csrf);
        }
    }

    public Form openForm() {
        Answer form = get("/sign-in");
        String csrf = form.body().replaceFirst("(?s).*name=\"_csrf\" value=\"([^\"]+).*", "$1");
        return new Form(
                withCookie(form.cookie("XSRF-TOKEN")).with("Content-Type", "application/x-www-form-urlencoded"), csrf);
    }

    public Http withCookie(String cookie) {
        return with("Cookie", headers.containsKey("Cookie") ? headers.get("Cookie") + "; " + cookie : cookie);
    }
}
