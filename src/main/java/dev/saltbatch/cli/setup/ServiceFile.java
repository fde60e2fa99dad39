package dev.saltbatch.cli.setup;

import static dev.saltbatch.cli.setup.UsersFile.ACCOUNT;

import dev.saltbatch.cli.common.Client;
import dev.saltbatch.cli.common.Exit;
import dev.saltbatch.salt.format.YamlWriter;
import java.nio.file.Files;
import java.nio.file.Path;
import java.security.SecureRandom;
import java.util.HexFormat;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/** The service's side of what {@code init} writes. It is the one place that keeps the account's password. */
final class ServiceFile {
    private static final String PASSWORD = "SALTBATCH_SALT_PASSWORD";
    private static final String MASTER = "saltbatch.masters.default";

    private final Path path;
    private final MasterConfig reader;
    private final UsersFile users;
    private final String newPassword = newPassword();

    ServiceFile(Path path, MasterConfig reader, UsersFile users) {
        this.path = path;
        this.reader = reader;
        this.users = users;
    }

    boolean exists() {
        return Files.exists(path);
    }

    String engineUrl() {
        return String.valueOf(MasterConfig.at(reader.read(path), MASTER, "engine-url"));
    }

    String password() {
        if (!exists()) {
            return users.hasAccount() ? knownPassword() : newPassword;
        }
        if (MasterConfig.at(reader.read(path), MASTER, "password") instanceof String saved && !saved.contains("${")) {
            return saved;
        }
        throw Exit.badInput(path + " does not hold the account's password, and " + users.path()
                + " lacks the account. Delete the former to begin anew.");
    }

    Draft draft(String engineUrl, String certificate) {
        requireNoOtherMaster();
        Map<String, Object> master = Client.body(
                "engine-url",
                engineUrl,
                "username",
                ACCOUNT,
                "password",
                password(),
                "eauth",
                "file",
                "ssl-bundle",
                "salt-engine");
        return new Draft(
                path,
                YamlWriter.write(Client.body(
                                MASTER,
                                master,
                                "spring.ssl.bundle.pem.salt-engine.truststore.certificate",
                                certificate))
                        + "\n",
                ServiceUser.NAME == null
                        ? new Draft.Access("root", "root", "rw-------")
                        : new Draft.Access("root", ServiceUser.NAME, "rw-r-----"),
                "the service's settings: " + engineUrl + ", the account and the certificate",
                false);
    }

    /** Its settings would mix with ours. */
    private void requireNoOtherMaster() {
        Path own = path.resolveSibling("application.yaml");
        if (Files.exists(own) && namesOurMaster("", reader.read(own))) {
            throw Exit.badInput(
                    own + " already has the master \"default\". A service that is set up in that way needs no init.");
        }
    }

    private static boolean namesOurMaster(String keys, @Nullable Object settings) {
        return keys.startsWith("." + MASTER + ".")
                || (settings instanceof Map<?, ?> map
                        && map.entrySet().stream()
                                .anyMatch(entry -> namesOurMaster(keys + "." + entry.getKey(), entry.getValue())));
    }

    private String knownPassword() {
        String password = System.getenv(PASSWORD);
        if (password == null || !users.accepts(password)) {
            throw Exit.badInput(
                    users.path() + " already has the account " + ACCOUNT + ", which another service may use. Set "
                            + PASSWORD + " to its password, or delete its line to get a new one.");
        }
        return password;
    }

    private static String newPassword() {
        byte[] random = new byte[24];
        new SecureRandom().nextBytes(random);
        return HexFormat.of().formatHex(random);
    }
}
