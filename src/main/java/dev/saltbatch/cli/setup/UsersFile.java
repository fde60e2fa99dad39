package dev.saltbatch.cli.setup;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.saltbatch.cli.common.Exit;
import dev.saltbatch.cli.common.TextFiles;
import java.nio.file.Files;
import java.nio.file.Path;
import java.security.GeneralSecurityException;
import java.security.MessageDigest;
import java.util.HexFormat;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import org.jspecify.annotations.Nullable;

/** The one file of a master's {@code eauth: file}, in which Saltbatch's account has a line. */
record UsersFile(Path path, String hashType) {
    static final String ACCOUNT = "saltbatch";

    private static final Map<String, String> DIGESTS = Map.of("md5", "MD5", "sha256", "SHA-256", "sha512", "SHA-512");

    /** The file that those settings of the backend name, or else {@code ours}. */
    static UsersFile of(@Nullable Object backend, Path ours) {
        Object named = MasterConfig.at(backend, "^filename");
        if (named == null) {
            return new UsersFile(ours, "sha256");
        }

        var file = new UsersFile(
                Path.of(named.toString()), Objects.toString(MasterConfig.at(backend, "^hashtype"), "plaintext"));
        if (file.path.endsWith("susemanager-users.txt")) {
            throw Exit.badInput("This is Uyuni's master, which writes " + named
                    + " anew at each start. Follow the manual's guide \"Run beside Uyuni\".");
        }
        boolean isUsual = Map.of(
                        "^filetype", "text", "^field_separator", ":", "^username_field", "1", "^password_field", "2")
                .entrySet()
                .stream()
                .allMatch(usual -> Objects.toString(MasterConfig.at(backend, usual.getKey()), usual.getValue())
                        .equals(usual.getValue()));
        if (!isUsual || !(file.hashType.equals("plaintext") || DIGESTS.containsKey(file.hashType))) {
            throw Exit.badInput("This master keeps its users in " + named
                    + ", in a form that init cannot write. Follow the manual's guide \"Set up a master by hand\".");
        }
        return file;
    }

    private String text() {
        return Files.exists(path) ? TextFiles.read(path.toString()) : "";
    }

    boolean hasAccount() {
        return text().lines().anyMatch(line -> line.strip().startsWith(ACCOUNT + ":"));
    }

    boolean accepts(String password) {
        return text().lines().map(String::strip).anyMatch(lineFor(password)::equals);
    }

    /** The account goes first, since Salt gives up at a blank line. */
    String withAccount(String password) {
        return lineFor(password) + "\n" + text();
    }

    /** A state for the account's line in that text. Others keep their lines in this file too, so it manages no more. */
    static Map<String, ?> asState(String text) {
        String line = text.lines()
                .map(String::strip)
                .filter(one -> one.startsWith(ACCOUNT + ":"))
                .findFirst()
                .orElseThrow();
        return Map.of(
                "file.replace",
                List.of(
                        Map.of("pattern", "^" + ACCOUNT + ":.*"),
                        Map.of("repl", line.replace("\\", "\\\\")),
                        Map.of("prepend_if_not_found", true),
                        Map.of("backup", false),
                        Map.of("show_changes", false)));
    }

    private String lineFor(String password) {
        try {
            return ACCOUNT + ":"
                    + (DIGESTS.containsKey(hashType)
                            ? HexFormat.of()
                                    .formatHex(MessageDigest.getInstance(DIGESTS.get(hashType))
                                            .digest(password.getBytes(UTF_8)))
                            : password);
        } catch (GeneralSecurityException e) {
            throw new IllegalStateException(e);
        }
    }
}
