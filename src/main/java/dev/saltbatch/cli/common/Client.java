package dev.saltbatch.cli.common;

import static java.nio.charset.StandardCharsets.UTF_8;

import java.io.BufferedReader;
import java.io.IOException;
import java.io.InputStream;
import java.io.InputStreamReader;
import java.io.OutputStream;
import java.net.HttpURLConnection;
import java.net.URLEncoder;
import java.util.LinkedHashMap;
import java.util.Map;
import java.util.function.Consumer;
import org.jspecify.annotations.Nullable;
import tools.jackson.core.JacksonException;
import tools.jackson.databind.JsonNode;
import tools.jackson.databind.json.JsonMapper;

/** The REST API. A token is never a flag: others can read those. A path is what follows {@code /api/v1}. */
public final class Client {
    private final String url;
    private final Trust trust;
    private Login login;
    private int lastStatus;
    private boolean connected;

    public Client(Login login) {
        this.login = login;
        this.url = login.url();
        this.trust = new Trust(login.ca());
    }

    public static String encode(String text) {
        return URLEncoder.encode(text, UTF_8).replace("+", "%20");
    }

    /** A body of those fields, each followed by its value, without the ones that have none. */
    public static Map<String, Object> body(@Nullable Object... fields) {
        var body = new LinkedHashMap<String, Object>();
        for (int at = 0; at < fields.length; at += 2) {
            if (fields[at + 1] != null) {
                body.put(String.valueOf(fields[at]), fields[at + 1]);
            }
        }
        return body;
    }

    /** Whether the last answer was a 202. */
    public boolean onlyAccepted() {
        return lastStatus == 202;
    }

    public JsonNode get(String path) {
        return send("GET", path, null);
    }

    /** The items of all pages of a list. */
    public JsonNode allItems(String path) {
        var items = JsonMapper.shared().createArrayNode();
        for (String cursor = ""; cursor != null; ) {
            JsonNode page = get(path + (path.contains("?") ? "&" : "?") + "limit=1000&cursor=" + cursor);
            page.path("items").forEach(items::add);
            cursor = page.hasNonNull("next") ? page.get("next").asString() : null;
        }
        return items;
    }

    public JsonNode send(String method, String path, @Nullable Object body) {
        return exchange(method, path, body, Map.of());
    }

    /** Whether any request so far may have reached the service. */
    public boolean hasConnected() {
        return connected;
    }

    public JsonNode exchange(String method, String path, @Nullable Object body, Map<String, String> headers) {
        try (InputStream answer = open(method, path, body, headers)) {
            return JsonMapper.shared().readTree(answer);
        } catch (IOException | JacksonException e) {
            throw unreachable(e);
        }
    }

    public void eachLine(String path, Map<String, String> headers, Consumer<String> consumer) {
        try (var lines = new BufferedReader(new InputStreamReader(open("GET", path, null, headers), UTF_8))) {
            for (String line = lines.readLine(); line != null; line = lines.readLine()) {
                consumer.accept(line);
            }
        } catch (IOException e) {
            throw unreachable(e);
        }
    }

    /** For an answer with one JSON object a line. */
    public void eachObject(String path, Consumer<JsonNode> consumer) {
        eachLine(path, Map.of(), line -> consumer.accept(JsonMapper.shared().readTree(line)));
    }

    private synchronized String token() {
        if (login.needsRenewal()) {
            login = SavedLogins.renewed(login);
        }
        return login.token();
    }

    private InputStream open(String method, String path, @Nullable Object body, Map<String, String> headers)
            throws IOException {
        HttpURLConnection connection = trust.connect(url + "/api/v1" + path);
        connection.setRequestMethod(method);

        connection.setReadTimeout(360_000); // a preview may take five minutes
        if (!login.token().isEmpty()) {
            connection.setRequestProperty("Authorization", "Bearer " + token());
        }
        connection.setRequestProperty("Accept", "*/*");
        headers.forEach(connection::setRequestProperty);
        if (method.equals("POST") || method.equals("PUT")) {
            byte[] bytes = body == null ? new byte[0] : JsonMapper.shared().writeValueAsBytes(body);
            connection.setRequestProperty("Content-Type", "application/json");
            connection.setFixedLengthStreamingMode(bytes.length); // which also keeps it from repeating a failed POST
            connection.setDoOutput(true);
            try (OutputStream out = connection.getOutputStream()) {
                connected = true;
                out.write(bytes);
            }
        }
        lastStatus = connection.getResponseCode();
        if (lastStatus >= 300) {
            throw refusal(connection, lastStatus);
        }
        return connection.getInputStream();
    }

    private Exit.Now refusal(HttpURLConnection connection, int status) {
        InputStream body = connection.getErrorStream();
        JsonNode problem =
                body != null && String.valueOf(connection.getContentType()).contains("json")
                        ? JsonMapper.shared().readTree(body)
                        : JsonMapper.shared().missingNode();
        String detail = status == 401
                ? url + " does not accept "
                        + (login.name() == null ? "SALTBATCH_TOKEN." : "the token. Run saltbatch login with another.")
                : problem.path("detail").asString(url + " answered " + status + ".");
        int code = status >= 500 ? Exit.NO_SERVICE : Exit.BAD_INPUT;
        return new Exit.Now(code, detail, problem.path("field").asString(""));
    }

    private Exit.Now unreachable(Exception cause) {
        String text = Trust.isDistrust(cause)
                ? "The certificate of " + url
                        + " is not trusted, or is for another name. For a private CA, set SALTBATCH_CA_FILE or give --ca-file."
                : "No answer from " + url + " (" + cause.getClass().getSimpleName() + "). Check "
                        + (login.name() == null ? "SALTBATCH_URL" : "the address") + ", and that the service runs.";
        return new Exit.Now(Exit.NO_SERVICE, text);
    }
}
