package dev.saltbatch.store;

import static java.util.Objects.requireNonNullElse;

import dev.saltbatch.setup.DataFolder;
import dev.saltbatch.setup.SetupException;
import dev.saltbatch.store.crypto.BatchCipher;
import dev.saltbatch.store.embedded.EmbeddedDatabase;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Base64;
import java.util.List;
import java.util.Optional;
import java.util.Properties;
import java.util.stream.Stream;
import javax.sql.DataSource;
import org.jspecify.annotations.Nullable;
import org.springframework.boot.context.properties.bind.Bindable;
import org.springframework.boot.context.properties.bind.Binder;
import org.springframework.core.env.Environment;
import org.springframework.jdbc.datasource.DriverManagerDataSource;
import org.springframework.util.unit.DataSize;

/** Which database and which encryption keys the settings name. */
public record DatabaseSettings(Environment environment, DataFolder folder) {
    private static final String KEY_FILE = "encryption-key";

    static boolean isEmbedded(Environment environment) {
        return environment.getProperty("spring.datasource.url", "").isBlank();
    }

    public boolean isEmbedded() {
        return isEmbedded(environment);
    }

    public boolean exists() {
        return !isEmbedded() || Files.exists(folder.resolve("postgres"));
    }

    /** The way to the database. An embedded one has it only while something runs it. */
    public Optional<DataSource> running() throws IOException {
        return isEmbedded() ? EmbeddedDatabase.running(folder) : Optional.of(external());
    }

    /** Of several hosts, a standby is taken only if there is no primary. */
    private DataSource external() {
        var source = new DriverManagerDataSource(
                environment.getRequiredProperty("spring.datasource.url"),
                environment.getProperty("spring.datasource.username", ""),
                environment.getProperty("spring.datasource.password", ""));
        var defaults = new Properties();
        defaults.put("targetServerType", "preferPrimary");
        source.setConnectionProperties(defaults);
        return source;
    }

    public EmbeddedDatabase startEmbedded() throws IOException {
        var port = Binder.get(environment).bind("saltbatch.embedded-port", Integer.class);
        return new EmbeddedDatabase(folder, port.orElseGet(() -> 0));
    }

    /** The room that the database may take. A bare number is not read as bytes, which nobody would mean. */
    public Optional<DataSize> capacity() {
        String given =
                environment.getProperty("saltbatch.database-capacity", "").strip();
        if (!given.matches("(\\d{1,6} ?[MGT](i|i?B))?")) {
            throw new SetupException(
                    "saltbatch.database-capacity: \"" + given + "\" is not a size. Give one such as 50GB.");
        }
        return given.isEmpty()
                ? Optional.empty()
                : Optional.of(DataSize.parse(given.replaceFirst(" ?([MGT]).*", "$1B")));
    }

    /** Where the generated key is; empty if the settings give one. */
    public Optional<Path> keyFile() {
        return isEmbedded() && !hasOwnKey() ? Optional.of(folder.resolve(KEY_FILE)) : Optional.empty();
    }

    private boolean hasOwnKey() {
        return !environment.getProperty("saltbatch.encryption-key", "").isBlank();
    }

    /** The key in the data folder, which is made on first use; none if the settings give one. */
    private @Nullable String generatedKey() {
        if (hasOwnKey()) {
            return null;
        }
        if (!isEmbedded()) {
            throw new SetupException(
                    "saltbatch.encryption-key is not set. With an external database, give every replica the same key; make one with: openssl rand -base64 32");
        }
        return folder.secret(KEY_FILE, Base64.getEncoder()::encodeToString);
    }

    /** It also reads with {@code furtherKeys}. */
    public BatchCipher cipher(List<String> furtherKeys) {
        List<String> others = Binder.get(environment)
                .bind("saltbatch.other-encryption-keys", Bindable.listOf(String.class))
                .orElseGet(List::of);
        return new BatchCipher(
                requireNonNullElse(generatedKey(), environment.getProperty("saltbatch.encryption-key", "")),
                Stream.concat(others.stream(), furtherKeys.stream()).toList());
    }
}
