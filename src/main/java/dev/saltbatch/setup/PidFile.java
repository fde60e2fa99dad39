package dev.saltbatch.setup;

import org.springframework.boot.autoconfigure.condition.ConditionalOnProperty;
import org.springframework.boot.context.ApplicationPidFileWriter;
import org.springframework.boot.context.event.ApplicationReadyEvent;
import org.springframework.stereotype.Component;

/** Writes {@code spring.pid.file} once the service is ready. The packages' unit waits for that. */
@Component
@ConditionalOnProperty("spring.pid.file")
final class PidFile extends ApplicationPidFileWriter {
    PidFile() {
        setTriggerEventType(ApplicationReadyEvent.class);
    }
}
