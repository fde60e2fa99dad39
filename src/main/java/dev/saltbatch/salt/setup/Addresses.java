package dev.saltbatch.salt.setup;

import dev.saltbatch.setup.SetupException;
import java.util.Objects;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** Where one Salt master answers: an entry of {@code peers}, or the same two settings of the master itself. */
record Addresses(@Nullable String url, @Nullable String engineUrl) {
    /** The same without closing slashes. With an engine, salt-api may be left out. */
    Addresses checked(String prefix) {
        String engine = engineUrl == null || engineUrl.isBlank()
                ? null
                : checked(prefix + ".engine-url", engineUrl, "an engine's address", 8010);
        if (url == null || url.isBlank()) {
            if (engine == null) {
                throw new SetupException(prefix
                        + ".url is not set. Each master needs url, username and password, and each peer its url.");
            }
            return new Addresses(null, engine);
        }
        return new Addresses(checked(prefix + ".url", url, "a salt-api address", 8000), engine);
    }

    private static String checked(String setting, String given, String what, int port) {
        String address = given.strip().replaceAll("/+$", "");
        if (!address.matches("https?://[^/@?#\\s]+(/[^?#\\s]*)?")) {
            throw new SetupException(setting + " is not " + what + ". Give one such as https://salt.example.com:" + port
                    + ", with no user name in it.");
        }
        return address;
    }

    /** What the peer is called: salt-api's address without its scheme, or else the engine's. */
    String name() {
        return names().findFirst().orElseThrow();
    }

    private Stream<String> names() {
        return Stream.of(url, engineUrl)
                .filter(Objects::nonNull)
                .map(address -> address.replaceFirst("^https?://", ""));
    }

    boolean overlaps(Addresses other) {
        return names().anyMatch(name -> other.names().anyMatch(name::equalsIgnoreCase));
    }
}
