package dev.saltbatch.api;

import static java.util.Objects.requireNonNull;

import dev.saltbatch.batch.state.StoreUnavailable;
import dev.saltbatch.events.BatchEvents;
import dev.saltbatch.events.StoredEvent;
import dev.saltbatch.query.BatchQueries;
import dev.saltbatch.request.BadRequest;
import dev.saltbatch.setup.GracefulShutdown;
import io.swagger.v3.oas.annotations.Operation;
import io.swagger.v3.oas.annotations.tags.Tag;
import java.time.Duration;
import java.time.Instant;
import java.time.InstantSource;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.concurrent.ConcurrentSkipListMap;
import java.util.concurrent.atomic.AtomicLong;
import java.util.concurrent.atomic.AtomicReference;
import java.util.function.Function;
import java.util.stream.Collectors;
import org.springframework.http.MediaType;
import org.springframework.http.ResponseEntity;
import org.springframework.http.codec.ServerSentEvent;
import org.springframework.web.bind.annotation.GetMapping;
import org.springframework.web.bind.annotation.PathVariable;
import org.springframework.web.bind.annotation.RequestHeader;
import org.springframework.web.bind.annotation.RestController;
import reactor.core.publisher.Flux;
import reactor.core.publisher.Mono;

/** Live events. */
@RestController
@Tag(name = "Events")
record EventController(BatchQueries queries, BatchEvents store, GracefulShutdown shutdown, InstantSource clock) {

    private static final Duration HEARTBEAT = Duration.ofSeconds(15);
    private static final String LAST_ID = "Last-Event-ID";
    private static final ServerSentEvent<String> STILL_HERE =
            ServerSentEvent.<String>builder().comment("").build();

    private record Round(List<ServerSentEvent<String>> events, boolean last) {}

    @GetMapping(path = BatchController.PATH + "/{jid}/events", produces = MediaType.TEXT_EVENT_STREAM_VALUE)
    @Operation(summary = "Follow a batch from its beginning, or from Last-Event-ID, to its end")
    Mono<ResponseEntity<Flux<ServerSentEvent<String>>>> batchEvents(
            @PathVariable String jid, @RequestHeader(name = LAST_ID, defaultValue = "0") String lastId) {
        var position = new AtomicLong(number(lastId));
        Function<BatchEvents.Page, Round> asRound = page -> {
            position.set(page.next());
            return new Round(
                    page.events().stream()
                            .map(event -> message(Long.toString(event.id()), event))
                            .toList(),
                    page.last());
        };
        return queries.get(BatchQueries.jid(jid)).flatMap(batch -> {
            Mono<Round> next =
                    Mono.defer(() -> store.nextOf(batch, position.get())).map(asRound);
            return store.firstOf(batch, position.get())
                    .map(asRound)
                    .map(first -> first.last() && first.events().isEmpty()
                            ? ResponseEntity.noContent().build() // which tells a browser not to reconnect
                            : ResponseEntity.ok(follow(first, next)));
        });
    }

    @GetMapping(path = "/api/v1/events", produces = MediaType.TEXT_EVENT_STREAM_VALUE)
    @Operation(summary = "Follow all batches from now, or from Last-Event-ID")
    Mono<ResponseEntity<Flux<ServerSentEvent<String>>>> allEvents(
            @RequestHeader(name = LAST_ID, defaultValue = "") String lastId) {
        Map<String, Long> positions = positionsIn(lastId);
        List<String> masters = queries.masterNames();
        Mono<Round> round = Flux.fromIterable(masters)
                .concatMap(master -> store.ofMaster(master, requireNonNull(positions.get(master))))
                .flatMapIterable(page -> page)
                .collectList()
                .map(stored -> {
                    var events = new ArrayList<ServerSentEvent<String>>();
                    for (StoredEvent event : stored) {
                        positions.put(event.master(), event.id());
                        events.add(message(idOf(positions), event));
                    }
                    return new Round(events, false);
                });
        return Flux.fromIterable(masters)
                .concatMap(master -> store.latest(master)
                        .doOnNext(latest -> positions.putIfAbsent(master, lastId.isEmpty() ? latest : 0)))
                .count()
                .map(known -> {
                    var hello = ServerSentEvent.<String>builder()
                            .id(idOf(positions))
                            .comment("")
                            .build();
                    return ResponseEntity.ok(follow(new Round(List.of(hello), false), round));
                });
    }

    private Flux<ServerSentEvent<String>> follow(Round first, Mono<Round> next) {
        Mono<Round> patient = next.onErrorReturn(StoreUnavailable.class, new Round(List.of(), false))
                .delayUntil(round ->
                        round.events().isEmpty() && !round.last() ? Mono.delay(BatchEvents.POLL) : Mono.empty());
        var quietSince = new AtomicReference<>(Instant.EPOCH);
        Function<Round, Flux<ServerSentEvent<String>>> eventsOrHeartbeat = round -> {
            Instant heartbeatDue = requireNonNull(quietSince.get()).plus(HEARTBEAT);
            if (round.events().isEmpty() && clock.instant().isBefore(heartbeatDue)) {
                return Flux.empty();
            }
            quietSince.set(clock.instant());
            return Flux.fromIterable(round.events()).defaultIfEmpty(STILL_HERE);
        };
        return Mono.just(first)
                .concatWith(patient.repeat())
                .takeUntil(Round::last)
                .concatMap(eventsOrHeartbeat, 0)
                .takeUntilOther(shutdown.begun());
    }

    private static ServerSentEvent<String> message(String id, StoredEvent event) {
        return ServerSentEvent.builder(event.json()).id(id).build();
    }

    /** Only one master's events have an order, so a place in all of them is one number for each master. */
    private static String idOf(Map<String, Long> positions) {
        return positions.entrySet().stream()
                .map(place -> place.getKey() + ":" + place.getValue())
                .collect(Collectors.joining(","));
    }

    private Map<String, Long> positionsIn(String id) {
        var positions = new ConcurrentSkipListMap<String, Long>();
        for (String place : id.isEmpty() ? new String[0] : id.split(",", -1)) {
            int colon = place.lastIndexOf(':');
            long position = number(colon < 0 ? id + "?" : place.substring(colon + 1));
            if (queries.masterNames().contains(place.substring(0, colon))) {
                positions.put(place.substring(0, colon), position);
            }
        }
        return positions;
    }

    private static long number(String text) {
        if (!text.matches("\\d{1,18}")) {
            throw new BadRequest(
                    LAST_ID, "it is not an id from this stream. Give the last one that you read, or leave it out.");
        }
        return Long.parseLong(text);
    }
}
