package dev.saltbatch.api;

import static java.util.Objects.requireNonNullElse;

import dev.saltbatch.batch.time.Window;
import dev.saltbatch.calendar.CalendarDefinition;
import dev.saltbatch.calendar.Calendars;
import dev.saltbatch.definition.DefinitionEdits;
import dev.saltbatch.definition.Named;
import dev.saltbatch.request.BadRequest;
import dev.saltbatch.security.Account;
import io.swagger.v3.oas.annotations.Operation;
import io.swagger.v3.oas.annotations.tags.Tag;
import java.time.Duration;
import java.time.Instant;
import java.time.InstantSource;
import java.util.Map;
import org.jspecify.annotations.Nullable;
import org.springframework.http.HttpStatus;
import org.springframework.security.core.annotation.AuthenticationPrincipal;
import org.springframework.web.bind.annotation.DeleteMapping;
import org.springframework.web.bind.annotation.GetMapping;
import org.springframework.web.bind.annotation.PathVariable;
import org.springframework.web.bind.annotation.PutMapping;
import org.springframework.web.bind.annotation.RequestMapping;
import org.springframework.web.bind.annotation.RequestParam;
import org.springframework.web.bind.annotation.ResponseStatus;
import org.springframework.web.bind.annotation.RestController;
import reactor.core.publisher.Mono;

@RestController
@RequestMapping("/api/v1/calendars")
@Tag(name = "Calendars")
record CalendarController(Calendars calendars, DefinitionEdits edits, InstantSource clock) {
    @GetMapping
    @Operation(summary = "List the calendars")
    Mono<Page<Map<String, Object>>> listCalendars(
            @RequestParam(required = false) @Nullable String limit,
            @RequestParam(required = false) @Nullable String cursor,
            @AuthenticationPrincipal Account caller) {
        return DefinitionJson.page(calendars, limit, cursor, caller);
    }

    @GetMapping("/{name}")
    @Operation(summary = "Read a calendar")
    Mono<Map<String, Object>> getCalendar(@PathVariable String name, @AuthenticationPrincipal Account caller) {
        return calendars.get(name, caller).map(DefinitionJson::of);
    }

    @PutMapping("/{name}")
    @Operation(summary = "Store a calendar; batches that use it follow at once")
    Mono<Map<String, Object>> putCalendar(
            @PathVariable String name,
            @AuthenticationPrincipal Account caller,
            JsonBody<CalendarDefinition.Body> body) {
        return body.useAsSent(sent -> edits.put(calendars, name, sent, caller)).map(DefinitionJson::of);
    }

    @DeleteMapping("/{name}")
    @ResponseStatus(HttpStatus.NO_CONTENT)
    @Operation(summary = "Delete a calendar that no template, schedule or unfinished batch uses")
    Mono<Void> deleteCalendar(
            @PathVariable String name,
            @RequestParam(required = false) @Nullable String version,
            @AuthenticationPrincipal Account caller) {
        return edits.delete(new Named(calendars, name), Parameters.condition("version", version), caller);
    }

    @GetMapping("/{name}/windows")
    @Operation(summary = "List a calendar's windows, in UTC, for up to a year")
    Mono<Page<Window>> listWindows(
            @PathVariable String name,
            @RequestParam(required = false) @Nullable String from,
            @RequestParam(required = false) @Nullable String limit) {
        Instant start = requireNonNullElse(Parameters.time("from", from), clock.instant());
        if (start.isAfter(clock.instant().plus(Duration.ofDays(3650)))) {
            throw new BadRequest("from", "it is more than ten years ahead.");
        }
        int size = Parameters.limit(limit);
        return calendars
                .hours(name, start)
                .map(hours -> new Page<>(hours.from(start).limit(size).toList(), null));
    }
}
