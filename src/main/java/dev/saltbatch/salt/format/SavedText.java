package dev.saltbatch.salt.format;

import static java.nio.charset.StandardCharsets.ISO_8859_1;
import static java.nio.charset.StandardCharsets.UTF_16;
import static java.nio.charset.StandardCharsets.UTF_8;

import java.nio.ByteBuffer;
import java.nio.charset.CharacterCodingException;
import java.nio.charset.Charset;
import java.util.HexFormat;
import java.util.Set;

/** The text of a file as people save it: any line ending, in UTF-8, or in UTF-16 with its mark. Any other gets an {@link IllegalArgumentException} that names the line. */
public final class SavedText {
    private SavedText() {}

    public static String of(byte[] bytes) {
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
            throw new IllegalArgumentException("line " + line + ": this is not UTF-8. Save the file as UTF-8.", e);
        }
    }

    /** The standard lets a long line be folded in the middle of a character. */
    public static String ofIcal(byte[] bytes) {
        return of(
                isUtf16(bytes)
                        ? bytes
                        : new String(bytes, ISO_8859_1)
                                .replaceAll("\r?\n[ \t](?=[\\x80-\\xBF])", "")
                                .getBytes(ISO_8859_1));
    }

    private static boolean isUtf16(byte[] bytes) {
        return bytes.length >= 2
                && Set.of("fffe", "feff").contains(HexFormat.of().formatHex(bytes, 0, 2));
    }
}
