package dev.saltbatch.dashboard;

import dev.saltbatch.calendar.Calendars;
import dev.saltbatch.calendar.Freezes;
import dev.saltbatch.query.BatchQueries;
import dev.saltbatch.request.Comment;
import dev.saltbatch.request.RequestReader;
import dev.saltbatch.security.Account;
import java.time.InstantSource;
import java.time.ZonedDateTime;
import org.springframework.security.core.annotation.AuthenticationPrincipal;
import org.springframework.stereotype.Controller;
import org.springframework.web.bind.annotation.GetMapping;
import org.springframework.web.bind.annotation.PostMapping;
import org.springframework.web.reactive.result.view.Rendering;
import org.springframework.web.server.ServerWebExchange;
import reactor.core.publisher.Mono;

/** The pages for calendars and freezes. */
@Controller
record CalendarPages(Calendars calendars, Freezes freezes, BatchQueries queries, InstantSource clock) {

    @GetMapping("/calendars")
    Mono<Rendering> list(@AuthenticationPrincipal Account caller) {
        return calendars
                .all(caller)
                .flatMapIterable(all -> all)
                .concatMap(calendar -> {
                    ZonedDateTime monday = CalendarPicture.startOf(calendar, clock.instant());
                    return calendars
                            .hours(calendar.name(), monday.toInstant())
                            .map(hours -> CalendarPicture.of(calendar, monday, hours));
                })
                .collectList()
                .map(pictures -> Rendering.view("calendars")
                        .modelAttribute("pictures", pictures)
                        .build());
    }

    @GetMapping("/freeze")
    Rendering askToFreeze() {
        return Rendering.view("freeze")
                .modelAttribute("masters", queries.masterNames())
                .build();
    }

    @PostMapping("/freeze")
    Mono<Rendering> freeze(@AuthenticationPrincipal Account caller, ServerWebExchange exchange) {
        return Forms.of(exchange)
                .flatMap(form -> freezes.freeze(
                        form.getOrDefault("master", ""),
                        RequestReader.read(Forms.only(form, "comment"), Comment.class),
                        caller))
                .thenReturn(Rendering.redirectTo("/").build());
    }

    @PostMapping("/unfreeze")
    Mono<Rendering> unfreeze(@AuthenticationPrincipal Account caller, ServerWebExchange exchange) {
        return Forms.of(exchange)
                .flatMap(form -> freezes.thaw(form.getOrDefault("master", ""), caller))
                .thenReturn(Rendering.redirectTo("/").build());
    }
}
