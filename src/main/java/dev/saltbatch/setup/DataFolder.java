package dev.saltbatch.setup;

import java.io.IOException;
import java.nio.channels.FileChannel;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.StandardCopyOption;
import java.nio.file.StandardOpenOption;
import java.nio.file.attribute.PosixFilePermissions;
import java.security.SecureRandom;
import java.util.function.Function;
import org.springframework.beans.factory.annotation.Value;
import org.springframework.stereotype.Component;

/** The folder for what the service keeps on disk. It is made on first use, and only its owner may enter it. */
@Component
public class DataFolder {
    private final Path root;

    public DataFolder(@Value("${saltbatch.data-dir:saltbatch-data}") String root) {
        this.root = Path.of(root).toAbsolutePath().normalize();
    }

    public Path resolve(String name) {
        try {
            if (!Files.isDirectory(root)) {
                Files.createDirectories(root);
                Files.setPosixFilePermissions(root, PosixFilePermissions.fromString("rwx------"));
            }
            return root.resolve(name);
        } catch (IOException e) {
            throw unusable(e);
        }
    }

    /** The secret in the file of that name. If there is none, one is made and is on disk before it is used. */
    public String secret(String name, Function<byte[], String> encoding) {
        Path file = resolve(name);
        try {
            if (!Files.exists(file)) {
                byte[] random = new byte[32];
                new SecureRandom().nextBytes(random);
                Path draft = Files.createTempFile(root, name, ".new"); // readable by its owner alone
                Files.writeString(
                        draft, encoding.apply(random) + "\n", StandardOpenOption.WRITE, StandardOpenOption.SYNC);
                Files.move(draft, file, StandardCopyOption.ATOMIC_MOVE);
                try (FileChannel folder = FileChannel.open(root)) {
                    folder.force(true);
                }
            }
            return Files.readString(file).strip();
        } catch (IOException e) {
            throw unusable(e);
        }
    }

    private SetupException unusable(IOException cause) {
        return new SetupException("The data folder " + root + " cannot be used (" + cause
                + "). Set saltbatch.data-dir to a folder that this user may write to.");
    }
}
