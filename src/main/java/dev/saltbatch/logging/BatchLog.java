package dev.saltbatch.logging;

import org.slf4j.spi.LoggingEventBuilder;

/** Log lines about one batch. In JSON logs, each has the field {@code jid}. */
public final class BatchLog {
    private BatchLog() {}

    public static void write(LoggingEventBuilder line, Object jid, String text) {
        line.addKeyValue("jid", jid.toString()).log("Batch {}: {}", jid, text);
    }
}
