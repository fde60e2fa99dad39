package dev.saltbatch.cli.common;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.saltbatch.salt.format.SaltYaml;
import java.io.IOException;
import java.nio.ByteBuffer;
import java.nio.charset.CharacterCodingException;
import java.nio.charset.Charset;
import java.nio.charset.StandardCharsets;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.HexFormat;
import java.util.Map;
import java.util.Set;
import java.util.stream.Stream;

/** A request in a file, as people save it: JSON or YAML, any line ending, UTF-8, or UTF-16 with its mark. */
public record RequestFile(String name, String text) {
    public static RequestFile read(String name) {
        byte[] bytes;
        try {
            bytes = name.equals("-") ? System.in.readAllBytes() : Files.readAllBytes(Path.of(name));
        } catch (IOException e) {
            throw Exit.badInput(name + " cannot be read (" + e.getClass().getSimpleName() + ").");
        }
        boolean utf16 = bytes.length >= 2
                && Set.of("fffe", "feff").contains(HexFormat.of().formatHex(bytes, 0, 2));
        Charset charset = utf16 ? StandardCharsets.UTF_16 : UTF_8;
        ByteBuffer input = ByteBuffer.wrap(bytes);
        try {
            String text = charset.newDecoder().decode(input).toString();
            return new RequestFile(name, text.replaceFirst("^\uFEFF", "").replaceAll("\r\n?", "\n"));
        } catch (CharacterCodingException e) { // guessing the encoding could change a command's arguments
            int line = breaksIn(new String(bytes, 0, input.position(), charset)) + 1;
            throw Exit.badInput(name + ", line " + line + ": this is not UTF-8. Save the file as UTF-8.");
        }
    }

    private static int breaksIn(String text) {
        return (int) text.chars().filter(c -> c == '\n').count();
    }

    public Map<String, Object> fields() {
        try {
            return SaltYaml.fields(text);
        } catch (IllegalArgumentException e) {
            throw Exit.badInput(name + ", " + e.getMessage());
        }
    }

    /** Adds to the service's complaint the line of the field that it is about, or {@code otherwise} unless that is 0. */
    public Exit.Now locate(Exit.Now complaint, int otherwise) {
        long line = SaltYaml.lineOf(text, complaint.field).orElse(otherwise);
        return new Exit.Now(complaint.code, (line == 0 ? "" : name + ", line " + line + ": ") + complaint.getMessage());
    }

    public int firstLine() {
        return 1 + (int) text.lines().takeWhile(String::isBlank).count();
    }

    /** Its YAML documents that are not empty. Each has blank lines in place of those before it, so that its lines keep their numbers. */
    public Stream<RequestFile> documents() {
        var documents = new ArrayList<RequestFile>();
        int before = 0;
        for (String part : text.replaceAll("(?m)^%YAML.*", "").split("(?m)^(?=---(?:\\s|$))", -1)) {
            documents.add(new RequestFile(name, "\n".repeat(before) + part));
            before += breaksIn(part);
        }
        return documents.stream().filter(document -> !document.fields().isEmpty());
    }
}
