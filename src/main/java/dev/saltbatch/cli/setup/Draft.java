package dev.saltbatch.cli.setup;

import static java.util.Objects.requireNonNull;

import dev.saltbatch.cli.common.Exit;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.StandardCopyOption;
import java.nio.file.StandardOpenOption;
import java.nio.file.attribute.PosixFileAttributeView;
import java.nio.file.attribute.PosixFileAttributes;
import java.nio.file.attribute.PosixFilePermissions;
import java.util.List;
import java.util.Map;

/**
 * A file that {@code init} is to write.
 *
 * @param purpose for people
 * @param isShown whether people see its text too, which then holds no secret
 */
record Draft(Path path, String text, Access access, String purpose, boolean isShown) {
    /** {@code mode} is as {@code ls} shows it. */
    record Access(String user, String group, String mode) {
        static final Access PUBLIC = new Access("root", "root", "rw-r--r--");

        static Access of(Path file) {
            try {
                PosixFileAttributes now = Files.readAttributes(file, PosixFileAttributes.class);
                return new Access(
                        now.owner().getName(), now.group().getName(), PosixFilePermissions.toString(now.permissions()));
            } catch (IOException e) {
                throw Exit.badInput(file + " cannot be read (" + e.getClass().getSimpleName() + ").");
            }
        }

        String octal() {
            return "0"
                    + Integer.toOctalString(
                            Integer.parseInt(mode.replaceAll("\\w", "1").replace('-', '0'), 2));
        }
    }

    /** Nobody sees it half written, or with wider rights than it is to have. */
    void write() throws IOException {
        Path file = Files.exists(path) ? path.toRealPath() : path;
        Path folder = openFolder(requireNonNull(file.getParent()));
        Path draft = Files.createTempFile(folder, ".saltbatch", ".new");
        try {
            Files.writeString(draft, text, StandardOpenOption.WRITE, StandardOpenOption.SYNC);
            var attributes = Files.getFileAttributeView(draft, PosixFileAttributeView.class);
            if (ServiceUser.isRoot()) {
                var names = draft.getFileSystem().getUserPrincipalLookupService();
                attributes.setOwner(names.lookupPrincipalByName(access.user));
                attributes.setGroup(names.lookupPrincipalByGroupName(access.group));
            }
            attributes.setPermissions(PosixFilePermissions.fromString(access.mode));
            Files.move(draft, file, StandardCopyOption.ATOMIC_MOVE);
        } finally {
            Files.deleteIfExists(draft);
        }
    }

    /** Whatever the umask is, the master's user must be able to enter a folder that root makes. */
    private static Path openFolder(Path folder) throws IOException {
        if (!Files.isDirectory(folder)) {
            openFolder(requireNonNull(folder.getParent()));
            Files.setPosixFilePermissions(Files.createDirectory(folder), PosixFilePermissions.fromString("rwxr-xr-x"));
        }
        return folder;
    }

    /** The same as a state. */
    Map<String, ?> asState() {
        return Map.of(
                "file.managed",
                List.of(
                        Map.of("user", access.user),
                        Map.of("group", access.group),
                        Map.of("mode", access.octal()),
                        Map.of("makedirs", true),
                        Map.of("dir_mode", "0755"),
                        Map.of("show_changes", false),
                        Map.of("contents", text)));
    }

    @Override
    public String toString() {
        return path.toString();
    }
}
