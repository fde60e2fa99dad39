package dev.saltbatch.cli;

import static java.nio.charset.StandardCharsets.UTF_8;

import java.io.Console;
import java.io.PrintStream;
import java.util.regex.Pattern;
import tools.jackson.core.json.JsonWriteFeature;
import tools.jackson.databind.JsonNode;
import tools.jackson.databind.json.JsonMapper;

/** Standard output and error. Everything printed passes through here, so no minion can send control sequences. */
@SuppressWarnings("SystemOut")
final class Terminal {
    /** Marks the error of a closed output, which waiting does not mend. */
    static final String OUTPUT = "(output)";

    private static final Pattern CONTROL = Pattern.compile(
            "\\e\\[[0-?]*[ -/]*[@-~]|\\e][^\\a\\e]*(?:\\a|\\e\\\\)|[\\p{Cc}\\u202a-\\u202e\\u2066-\\u2069&&[^\\n\\t]]");
    private static final String ERASE_LINE = "\r\033[K";

    private final PrintStream out = new PrintStream(System.out, true, UTF_8);
    private final PrintStream err = new PrintStream(System.err, true, UTF_8);
    private final boolean live = isTerminal();
    private boolean showsStatus;

    /** From JDK 22 on there can be a console without a terminal, and a method that tells. */
    @SuppressWarnings("SystemConsoleNull")
    private static boolean isTerminal() {
        Console console = System.console();
        try {
            return console != null
                    && (Boolean) Console.class.getMethod("isTerminal").invoke(console);
        } catch (ReflectiveOperationException before22) {
            return true;
        }
    }

    static String clean(String text) {
        return CONTROL.matcher(text).replaceAll("");
    }

    /** For a value that must not break its line. */
    static String cell(JsonNode value) {
        return (value.isContainer() ? value.toString() : value.asString("")).replaceAll("[\\n\\t]", " ");
    }

    synchronized void line(String text) {
        eraseStatus();
        out.println(clean(text));
        if (out.checkError()) {
            throw new Exit.Now(Exit.NO_SERVICE, "The output was closed.", OUTPUT);
        }
    }

    /** All ASCII, so the value is whole and still cannot steer a terminal. */
    void json(JsonNode value) {
        line(JsonMapper.shared()
                .writer()
                .with(JsonWriteFeature.ESCAPE_NON_ASCII)
                .writeValueAsString(value)
                .replace("\177", "\\u007f"));
    }

    synchronized void remark(String text) {
        eraseStatus();
        err.println(clean(text));
    }

    /** A line that the next output replaces. A pipe does not get it. */
    synchronized void status(String text) {
        if (live) {
            out.print(ERASE_LINE + "\033[?7l" + clean(text) + "\033[?7h"); // unwrapped, or it could not be erased
            out.flush();
            showsStatus = true;
        }
    }

    private void eraseStatus() {
        if (showsStatus) {
            out.print(ERASE_LINE);
            out.flush();
            showsStatus = false;
        }
    }
}
