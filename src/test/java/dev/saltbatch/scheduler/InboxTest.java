package dev.saltbatch.scheduler;

import static org.assertj.core.api.Assertions.assertThat;

import dev.saltbatch.lab.Patience;
import java.util.ArrayList;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;

class InboxTest {
    @Test
    void aReaderThatIsFasterThanTheLoopWaitsAndLosesNothing() {
        var inbox = new Inbox();
        var received = new ArrayList<String>();
        var reader = new Thread(() -> IntStream.range(0, 300)
                .forEach(event -> inbox.offer(() -> received.add("return"), 900_000, () -> received.add("gap"))));
        reader.start();
        Patience.until(() -> reader.getState() == Thread.State.TIMED_WAITING || !reader.isAlive());

        Patience.until(() -> {
            inbox.take(10_000).forEach(Runnable::run);
            return !reader.isAlive() && inbox.isEmpty();
        });
        assertThat(received).hasSize(300).containsOnly("return");
    }
}
