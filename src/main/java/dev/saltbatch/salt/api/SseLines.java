package dev.saltbatch.salt.api;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.saltbatch.salt.BusEvent;
import java.io.ByteArrayOutputStream;
import java.util.function.Consumer;

/** Cuts a server-sent-event stream, in whatever chunks it arrives, into events. */
public final class SseLines {
    private final int longest;
    private final Consumer<BusEvent> events;
    private final Consumer<String> otherLines;
    private ByteArrayOutputStream line = new ByteArrayOutputStream();
    private boolean overlong;

    /** {@code otherLines} gets the start of each line that holds no event. */
    public SseLines(int longest, Consumer<BusEvent> events, Consumer<String> otherLines) {
        this.otherLines = otherLines;
        this.longest = longest;
        this.events = events;
    }

    public void accept(byte[] chunk) {
        int from = 0;
        for (int i = 0; i < chunk.length; i++) {
            if (chunk[i] == '\n') {
                append(chunk, from, i);
                endLine();
                from = i + 1;
            }
        }
        append(chunk, from, chunk.length);
    }

    private void append(byte[] chunk, int from, int to) {
        overlong |= line.size() + (to - from) > longest;
        if (!overlong) {
            line.write(chunk, from, to - from);
        }
    }

    private void endLine() {
        byte[] bytes = line.toByteArray();
        line = new ByteArrayOutputStream(); // before a large one is parsed

        if (overlong) {
            events.accept(new BusEvent.Missed());
        } else if (EventParser.isData(bytes)) {
            events.accept(EventParser.parse(bytes));
        } else {
            otherLines.accept(new String(bytes, 0, Math.min(bytes.length, 64), UTF_8));
        }
        overlong = false;
    }
}
