package dev.saltbatch.api;

import dev.saltbatch.definition.DefinitionEdits;
import dev.saltbatch.definition.Named;
import dev.saltbatch.schedule.Firing;
import dev.saltbatch.schedule.Schedule;
import dev.saltbatch.schedule.Schedules;
import dev.saltbatch.security.Account;
import io.swagger.v3.oas.annotations.Operation;
import io.swagger.v3.oas.annotations.tags.Tag;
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
@RequestMapping("/api/v1/schedules")
@Tag(name = "Schedules")
record ScheduleController(Schedules schedules, DefinitionEdits edits) {
    @GetMapping
    @Operation(summary = "List the schedules")
    Mono<Page<Map<String, Object>>> listSchedules(
            @RequestParam(required = false) @Nullable String limit,
            @RequestParam(required = false) @Nullable String cursor,
            @AuthenticationPrincipal Account caller) {
        return DefinitionJson.page(schedules, limit, cursor, caller);
    }

    @GetMapping("/{name}")
    @Operation(summary = "Read a schedule, with its next firings and its latest ones")
    Mono<Map<String, Object>> getSchedule(@PathVariable String name, @AuthenticationPrincipal Account caller) {
        return schedules.get(name, caller).map(DefinitionJson::of);
    }

    @GetMapping("/{name}/history")
    @Operation(summary = "List a schedule's firings, newest first")
    Mono<Page<Firing>> listFirings(@PathVariable String name, @RequestParam(required = false) @Nullable String limit) {
        return schedules.history(name, Parameters.limit(limit)).map(all -> new Page<>(all, null));
    }

    @PutMapping("/{name}")
    @Operation(summary = "Store a schedule")
    Mono<Map<String, Object>> putSchedule(
            @PathVariable String name, @AuthenticationPrincipal Account caller, JsonBody<Schedule.Body> body) {
        return body.useAsSent(sent -> edits.put(schedules, name, sent, caller)).map(DefinitionJson::of);
    }

    @DeleteMapping("/{name}")
    @ResponseStatus(HttpStatus.NO_CONTENT)
    @Operation(summary = "Delete a schedule with its history")
    Mono<Void> deleteSchedule(
            @PathVariable String name,
            @RequestParam(required = false) @Nullable String version,
            @AuthenticationPrincipal Account caller) {
        return edits.delete(new Named(schedules, name), Parameters.condition("version", version), caller);
    }
}
