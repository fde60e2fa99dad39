package dev.saltbatch.dashboard;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import dev.saltbatch.lab.Http;
import java.net.URLEncoder;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.regex.MatchResult;
import java.util.regex.Pattern;
import java.util.stream.Collectors;
import org.springframework.web.util.HtmlUtils;

/** A page as a browser without scripts has it. Its links can be followed and its forms sent, however old it is. */
record Page(Http session, String path, int status, String html) {
    /** Follows redirects. */
    static Page open(Http session, String path) {
        return of(session, path, session.get(path));
    }

    private static Page of(Http session, String path, Http.Answer answer) {
        assertThat(answer.status()).as(path).isLessThan(500);
        if (answer.header("Location") != null) {
            return open(session, answer.header("Location"));
        }
        String cookie = answer.header("Set-Cookie");
        return new Page(
                cookie == null ? session : session.withCookie(cookie.replaceFirst(";.*", "")),
                path,
                answer.status(),
                answer.body());
    }

    Page reloaded() {
        return open(session, path);
    }

    String text() {
        return HtmlUtils.htmlUnescape(html.replaceAll("<[^>]*>", " ").replaceAll("\\s+", " "));
    }

    List<String> ids() {
        return Pattern.compile(" id=\"([^\"]*)\"")
                .matcher(html)
                .results()
                .map(id -> id.group(1))
                .toList();
    }

    Page follow(String id) {
        return open(session, attribute(tagOf(id).group(), "href").replaceFirst("#.*", ""));
    }

    /** Clicks a button, after typing each value into the field that is named before it. An empty value unticks a box. */
    Page click(String id, String... typed) {
        MatchResult button = tagOf(id);
        String form =
                html.substring(html.lastIndexOf("<form", button.start()), html.indexOf("</form>", button.start()));
        var fields = new LinkedHashMap<String, String>();
        Pattern.compile("<input[^>]*>")
                .matcher(form)
                .results()
                .map(MatchResult::group)
                .forEach(input -> fields.put(
                        attribute(input, "name"),
                        attribute(input, input.contains("\"checkbox\"") ? "checked" : "value")));
        fields.put(attribute(button.group(), "name"), attribute(button.group(), "value"));
        for (int at = 0; at < typed.length; at += 2) {
            fields.put(typed[at], typed[at + 1]);
        }
        fields.remove("");
        String action = attribute(form, "action");
        return of(
                session,
                action,
                session.with("Content-Type", "application/x-www-form-urlencoded")
                        .post(action, encoded(fields)));
    }

    private static String encoded(Map<String, String> fields) {
        return fields.entrySet().stream()
                .map(field -> field.getKey() + "=" + URLEncoder.encode(field.getValue(), UTF_8))
                .collect(Collectors.joining("&"));
    }

    private MatchResult tagOf(String id) {
        return Pattern.compile("<[^>]* id=\"" + Pattern.quote(id) + "\"[^>]*>")
                .matcher(html)
                .results()
                .findFirst()
                .orElseThrow(() -> new AssertionError(path + " has no #" + id + ": " + text()));
    }

    private static String attribute(String tag, String name) {
        return Pattern.compile("\\s" + name + "=\"([^\"]*)\"")
                .matcher(tag)
                .results()
                .findFirst()
                .map(found -> HtmlUtils.htmlUnescape(found.group(1)))
                .orElse("");
    }
}
