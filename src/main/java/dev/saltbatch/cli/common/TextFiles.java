package dev.saltbatch.cli.common;

import dev.saltbatch.salt.format.SavedText;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.nio.file.FileVisitOption;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.function.Function;
import java.util.stream.Stream;
import java.util.stream.StreamSupport;

/** The files that a command is given. The name {@code -} is standard input. */
public final class TextFiles {
    private TextFiles() {}

    public static String read(String name) {
        return read(name, SavedText::of);
    }

    private static String read(String name, Function<byte[], String> decode) {
        byte[] bytes = bytesOf(name);
        try {
            return decode.apply(bytes);
        } catch (IllegalArgumentException e) {
            throw Exit.badInput(name + ", " + e.getMessage());
        }
    }

    public static String readIcal(String name) {
        return read(name, SavedText::ofIcal);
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
}
