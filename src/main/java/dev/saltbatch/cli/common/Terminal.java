package dev.saltbatch.cli.common;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.saltbatch.batch.model.Text;
import java.io.Console;
import java.io.FileNotFoundException;
import java.io.FileOutputStream;
import java.io.PrintStream;
import java.nio.file.Path;
import java.util.Optional;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;
import tools.jackson.core.json.JsonWriteFeature;
import tools.jackson.core.util.DefaultIndenter;
import tools.jackson.core.util.DefaultPrettyPrinter;
import tools.jackson.databind.JsonNode;
import tools.jackson.databind.json.JsonMapper;

/** Standard output and error. Everything printed passes through here, so no minion can send control sequences. */
@SuppressWarnings("SystemOut")
public final class Terminal {
    /** Marks the error of a closed output, which waiting does not mend. */
    public static final String OUTPUT = "(output)";

    private static final Pattern CONTROL = Pattern.compile("[\\p{Cc}\\u202a-\\u202e\\u2066-\\u2069&&[^\\n\\t]]");
    private static final String ERASE_LINE = "\r\033[K";

    private PrintStream out = new PrintStream(System.out, true, UTF_8);
    private final PrintStream err = new PrintStream(System.err, true, UTF_8);
    private boolean live = isTerminal();
    private boolean showsStatus;
    private @Nullable Path fileToEmpty;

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

    public static String clean(String text) {
        return CONTROL.matcher(Text.plain(text)).replaceAll("");
    }

    /** For a value that must not break its line. */
    public static String cell(JsonNode value) {
        return (value.isContainer() ? value.toString() : value.asString("")).replaceAll("[\\n\\t]", " ");
    }

    /** What the file holds is kept until there is a first line to write. */
    synchronized void writeTo(Path file, boolean append) {
        out = open(file, true);
        live = false;
        fileToEmpty = append ? null : file;
    }

    private static PrintStream open(Path file, boolean append) {
        try {
            return new PrintStream(new FileOutputStream(file.toFile(), append), true, UTF_8);
        } catch (FileNotFoundException e) {
            throw Exit.badInput("--out-file cannot be written: " + e.getMessage());
        }
    }

    public synchronized void line(String text) {
        if (fileToEmpty != null) {
            out = open(fileToEmpty, false);
            fileToEmpty = null;
        }
        eraseStatus();
        out.println(clean(text));
        if (out.checkError()) {
            throw new Exit.Now(Exit.NO_SERVICE, "The output was closed.", OUTPUT);
        }
    }

    public void json(JsonNode value) {
        json(value, -1);
    }

    /** All ASCII, so the value is whole and still cannot steer a terminal. With a negative indent it is one line. */
    public void json(JsonNode value, int indent) {
        var lines = new DefaultIndenter(" ".repeat(Math.min(16, Math.max(0, indent))), "\n");
        var pretty = new DefaultPrettyPrinter().withObjectIndenter(lines).withArrayIndenter(lines);
        var writer = JsonMapper.shared().writer().with(JsonWriteFeature.ESCAPE_NON_ASCII);
        line(writer.with(indent < 0 ? null : pretty).writeValueAsString(value).replace("\177", "\\u007f"));
    }

    public synchronized void remark(String text) {
        eraseStatus();
        err.println(clean(text));
    }

    /** Asks the person at the terminal, if there is one. Anything but a yes refuses. */
    @SuppressWarnings("SystemConsoleNull")
    public boolean refuses(String question) {
        Console console = System.console();
        if (console == null || !isTerminal()) {
            return false;
        }
        String answer = console.readLine("%s [y/N] ", question);
        return answer == null || !answer.strip().matches("(?i)y|yes");
    }

    /** Empty unless there is a terminal, which does not show what is typed. */
    @SuppressWarnings("SystemConsoleNull")
    public Optional<String> askForSecret(String prompt) {
        Console console = System.console();
        return console == null || !isTerminal()
                ? Optional.empty()
                : Optional.ofNullable(console.readPassword("%s", prompt)).map(String::new);
    }

    /** A line that the next output replaces. A pipe does not get it. */
    public synchronized void status(String text) {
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
