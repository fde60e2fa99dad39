package dev.saltbatch.security;

import static java.nio.charset.StandardCharsets.UTF_8;

import java.net.URI;
import java.net.URLEncoder;
import java.util.Optional;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/** A browser that is sent to a download stays on the page that it has. So after a sign-in it is sent to a page that starts the download. */
public final class Downloads {
    private static final Pattern FILE = Pattern.compile("(/(?:batches|rollouts)/\\d+)/\\w+\\.(?:csv|json)(?:\\?.*)?");

    private Downloads() {}

    /** The page that offers that download. Empty for any other address. */
    public static Optional<String> pageOf(String address) {
        return Optional.of(FILE.matcher(address)).filter(Matcher::matches).map(file -> file.group(1));
    }

    static URI afterSignIn(URI wanted) {
        return pageOf(wanted.toString()).isEmpty()
                ? wanted
                : URI.create("/download?file=" + URLEncoder.encode(wanted.toString(), UTF_8));
    }
}
