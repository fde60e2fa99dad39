package dev.saltbatch.salt.engine;

import static java.util.Objects.requireNonNullElse;

import dev.saltbatch.salt.BusEvent;
import dev.saltbatch.salt.api.HttpEventSource;
import dev.saltbatch.salt.api.SaltClient;
import dev.saltbatch.salt.api.SseLines;
import java.time.Duration;
import java.util.Map;
import java.util.function.Consumer;
import org.jspecify.annotations.Nullable;
import reactor.core.publisher.Mono;

/** The engine's stream, which can begin at a cursor. */
public final class EngineEvents extends HttpEventSource {
    /** The engine writes a line every five seconds, and a full inbox can hold the reading up for half a minute. */
    private static final Duration SILENCE = Duration.ofMinutes(1);

    private final SaltClient client;

    public EngineEvents(SaltClient client) {
        super(
                client,
                "The engine's event stream closed; opening a new one.",
                "The engine answered the request for its events with %s.");
        this.client = client;
    }

    @Override
    protected Mono<Void> open(String token, @Nullable String cursor, Consumer<BusEvent> events) {
        var lines = new SseLines(Engine.LARGEST_RETURN + (2 << 20), events, line -> {
            if (line.startsWith("id: ")) {
                events.accept(new BusEvent.Position(line.substring("id: ".length())));
            } else if (line.startsWith("open: ")) {
                events.accept(
                        new BusEvent.Opened("engine", line.endsWith("replayed"), Engine.runIn(client.http.server())));
            } else if (line.equals("missed")) {
                events.accept(new BusEvent.Missed());
            }
        });
        var headers = Map.of("Last-Event-ID", requireNonNullElse(cursor, ""), "Largest-Return", Engine.LARGEST_RETURN);
        return chunks(token, headers).doOnNext(lines::accept).timeout(SILENCE).then();
    }
}
