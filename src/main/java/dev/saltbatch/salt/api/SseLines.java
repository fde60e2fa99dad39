package dev.saltbatch.salt.api;

import dev.saltbatch.salt.BusEvent;
import java.io.ByteArrayOutputStream;
import java.util.function.Consumer;

/** Cuts a server-sent-event stream, in whatever chunks it arrives, into events. */
final class SseLines {
    private final int longest;
    private final Consumer<BusEvent> events;
    private ByteArrayOutputStream line = new ByteArrayOutputStream();
    private boolean overlong;

    SseLines(int longest, Consumer<BusEvent> events) {
        this.longest = longest;
        this.events = events;
    }

    void accept(byte[] chunk) {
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
            Engine.eventIn(bytes).ifPresent(events);
        }
        overlong = false;
    }
}
