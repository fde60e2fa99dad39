package dev.saltbatch.cli.common;

import static java.util.Objects.requireNonNull;

import java.io.IOException;
import java.nio.channels.FileChannel;
import java.nio.file.Files;
import java.nio.file.NoSuchFileException;
import java.nio.file.Path;
import java.nio.file.StandardCopyOption;
import java.nio.file.StandardOpenOption;
import java.time.DateTimeException;
import java.time.Instant;
import java.util.Collection;
import java.util.Map;
import java.util.Optional;
import java.util.TreeMap;
import java.util.function.Consumer;
import java.util.function.Function;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;
import tools.jackson.core.JacksonException;
import tools.jackson.databind.JsonNode;
import tools.jackson.databind.json.JsonMapper;

/** The logins in the user's config folder, of which one may be the default. */
public final class SavedLogins {
    public static final Path FILE = folder().resolve("saltbatch/logins.json");

    private final Map<String, Login> byName = new TreeMap<>();
    private @Nullable String defaultName;

    private SavedLogins() {}

    /** Java's own {@code user.home} does not heed HOME. */
    private static Path folder() {
        String config = System.getenv().getOrDefault("XDG_CONFIG_HOME", "");
        return config.isEmpty()
                ? Path.of(System.getenv().getOrDefault("HOME", System.getProperty("user.home")), ".config")
                : Path.of(config);
    }

    public static SavedLogins read() {
        var saved = new SavedLogins();
        try {
            JsonNode file = JsonMapper.shared().readTree(Files.readAllBytes(FILE));
            saved.defaultName = file.path("default").stringValue(null);
            file.required("services").forEachEntry((name, fields) -> saved.byName.put(name, loginOf(name, fields)));
        } catch (NoSuchFileException none) {
            return saved;
        } catch (IOException | JacksonException | DateTimeException e) {
            throw Exit.badInput(FILE + " cannot be read (" + e.getClass().getSimpleName()
                    + "). Mend it, or delete it and log in again.");
        }
        return saved;
    }

    private static Login loginOf(String name, JsonNode fields) {
        Function<String, String> text = field -> fields.required(field).stringValue();
        Login.Renewal renewal = fields.has("refresh_token")
                ? new Login.Renewal(
                        text.apply("token_endpoint"),
                        text.apply("client_id"),
                        text.apply("refresh_token"),
                        Instant.parse(text.apply("renew_at")))
                : null;
        return new Login(
                name,
                Login.checkedUrl("The url of " + name + " in " + FILE, text.apply("url")),
                fields.path("ca").stringValue(null),
                text.apply("token"),
                renewal);
    }

    private static Map<String, Object> fieldsOf(Login login) {
        Map<String, Object> fields = Client.body("url", login.url(), "ca", login.ca(), "token", login.token());
        Login.Renewal renewal = login.renewal();
        if (renewal != null) {
            fields.putAll(Client.body(
                    "token_endpoint",
                    renewal.tokenEndpoint(),
                    "client_id",
                    renewal.clientId(),
                    "refresh_token",
                    renewal.refreshToken(),
                    "renew_at",
                    renewal.due().toString()));
        }
        return fields;
    }

    /** Commands take turns here, since an issuer may take each refresh token only once. */
    public static synchronized SavedLogins change(Consumer<SavedLogins> change) {
        try (FileChannel lock = FileChannel.open(
                Files.createDirectories(requireNonNull(FILE.getParent())).resolve("logins.lock"),
                StandardOpenOption.CREATE,
                StandardOpenOption.WRITE)) {
            lock.lock();
            SavedLogins saved = read();
            change.accept(saved);

            var services = new TreeMap<String, Object>();
            saved.byName.forEach((name, login) -> services.put(name, fieldsOf(login)));
            Path draft = Files.createTempFile(FILE.getParent(), "logins", ".new"); // readable by its owner alone
            JsonMapper.shared()
                    .writerWithDefaultPrettyPrinter()
                    .writeValue(draft, Client.body("default", saved.defaultName, "services", services));
            Files.move(draft, FILE, StandardCopyOption.ATOMIC_MOVE);
            return saved;
        } catch (IOException | JacksonException e) {
            throw Exit.badInput(FILE + " cannot be written (" + e.getClass().getSimpleName() + ").");
        }
    }

    /** That login with a fresh token, which another command may just have fetched. */
    static Login renewed(Login login) {
        String name = requireNonNull(login.name());
        Consumer<SavedLogins> renew = saved -> {
            Login latest = saved.named(name);
            if (!latest.url().equals(login.url())) {
                throw Exit.badInput("The login " + name + " is now for another address. Run the command again.");
            }
            if (latest.needsRenewal()) {
                saved.put(new OidcIssuer(login.ca()).renew(latest));
            }
        };
        return change(renew).named(name).trusting(login.ca());
    }

    public Collection<Login> all() {
        return byName.values();
    }

    public Optional<Login> find(String name) {
        return Optional.ofNullable(byName.get(name));
    }

    public Login named(String name) {
        return find(name)
                .orElseThrow(() -> Exit.badInput("There is no login named \"" + name + "\". "
                        + (byName.isEmpty()
                                ? "Run saltbatch login."
                                : "There are: " + String.join(", ", byName.keySet()) + ".")));
    }

    public Optional<Login> byDefault() {
        return Optional.ofNullable(defaultName).flatMap(this::find);
    }

    /** The default, if it is one of several for that address. */
    public Optional<Login> at(String url) {
        return Stream.concat(byDefault().stream(), all().stream())
                .filter(login -> login.url().equals(url))
                .findFirst();
    }

    public void put(Login login) {
        byName.put(requireNonNull(login.name()), login);
    }

    public void makeDefault(String name) {
        defaultName = named(name).name();
    }

    /** No other takes the default's place, since a command would then go to a service that nobody has chosen. */
    public void remove(String name) {
        byName.remove(named(name).name());
        defaultName = name.equals(defaultName) ? null : defaultName;
    }
}
