package dev.saltbatch.scheduler;

import ch.qos.logback.classic.Level;
import ch.qos.logback.classic.Logger;
import java.util.List;
import org.junit.jupiter.api.extension.AfterAllCallback;
import org.junit.jupiter.api.extension.BeforeAllCallback;
import org.junit.jupiter.api.extension.ExtensionContext;
import org.slf4j.LoggerFactory;

/** Keeps thousands of simulated runs from logging anything but errors. */
final class QuietLoops implements BeforeAllCallback, AfterAllCallback {
    @Override
    public void beforeAll(ExtensionContext context) {
        setLevel(Level.ERROR);
    }

    @Override
    public void afterAll(ExtensionContext context) {
        setLevel(null);
    }

    private static void setLevel(Level level) {
        for (String name : List.of("dev.saltbatch.scheduler", "dev.saltbatch.salt.StreamMonitor")) {
            ((Logger) LoggerFactory.getLogger(name)).setLevel(level);
        }
    }
}
