package dev.saltbatch.cli.common;

import static java.nio.charset.StandardCharsets.ISO_8859_1;
import static java.nio.charset.StandardCharsets.UTF_16;
import static java.nio.charset.StandardCharsets.UTF_8;

import java.io.IOException;
import java.io.UncheckedIOException;
import java.nio.ByteBuffer;
import java.nio.charset.CharacterCodingException;
import java.nio.charset.Charset;
import java.nio.file.FileVisitOption;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.HexFormat;
import java.util.List;
import java.util.Set;
import java.util.stream.Stream;
import java.util.stream.StreamSupport;

/** Files as people save them: any line ending, in UTF-8, or in UTF-16 with its mark. The name {@code -} is standard input. */
public final class TextFiles {
    private TextFiles() {}

    public static String read(String name) {
        return decode(name, bytesOf(name));
    }

    /** The standard lets a long line be folded in the middle of a character. */
    public static String readIcal(String name) {
        byte[] bytes = bytesOf(name);
        return decode(
                name,
                isUtf16(bytes)
                        ? bytes
                        : new String(bytes, ISO_8859_1)
                                .replaceAll("\r?\n[ \t](?=[\\x80-\\xBF])", "")
                                .getBytes(ISO_8859_1));
    }

    /** For a folder, the YAML and JSON files at any depth, in order. Hidden ones and hidden folders, such as .git, are left out. */
    public static List<String> under(String name) {
        Path folder = Path.of(name);
        if (name.isEmpty() || name.equals("-") || !Files.isDirectory(folder)) {
            return List.of(name);
        }
        try (Stream<Path> paths = Files.walk(folder, FileVisitOption.FOLLOW_LINKS)) {
            return paths.filter(path -> !Files.isDirectory(path)
                            && path.toString().matches("(?is).*\\.(ya?ml|json)")
                            && StreamSupport.stream(folder.relativize(path).spliterator(), false)
                                    .noneMatch(part -> part.toString().startsWith(".")))
                    .sorted()
                    .map(Path::toString)
                    .toList();
        } catch (IOException | UncheckedIOException e) {
            throw Exit.badInput(name + " cannot be read whole (" + e.getMessage() + ").");
        }
    }

    private static byte[] bytesOf(String name) {
        if (name.isEmpty()) {
            throw Exit.badInput("The name of a file is empty.");
        }
        try {
            return name.equals("-") ? System.in.readAllBytes() : Files.readAllBytes(Path.of(name));
        } catch (IOException e) {
            throw Exit.badInput(name + " cannot be read (" + e.getClass().getSimpleName() + ").");
        }
    }

    private static boolean isUtf16(byte[] bytes) {
        return bytes.length >= 2
                && Set.of("fffe", "feff").contains(HexFormat.of().formatHex(bytes, 0, 2));
    }

    private static String decode(String name, byte[] bytes) {
        Charset charset = isUtf16(bytes) ? UTF_16 : UTF_8;
        ByteBuffer input = ByteBuffer.wrap(bytes);
        try {
            return charset.newDecoder()
                    .decode(input)
                    .toString()
                    .replaceFirst("^\uFEFF", "")
                    .replaceAll("\r\n?", "\n");
        } catch (CharacterCodingException e) { // guessing the encoding could change a command's arguments
            long line = 1
                    + new String(bytes, 0, input.position(), charset)
                            .chars()
                            .filter(c -> c == '\n')
                            .count();
            throw Exit.badInput(name + ", line " + line + ": this is not UTF-8. Save the file as UTF-8.");
        }
    }
}
