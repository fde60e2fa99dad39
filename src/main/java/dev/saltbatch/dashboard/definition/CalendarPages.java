package dev.saltbatch.dashboard.definition;

import dev.saltbatch.calendar.Calendars;
import dev.saltbatch.security.Account;
import java.time.InstantSource;
import java.time.ZonedDateTime;
import org.springframework.security.core.annotation.AuthenticationPrincipal;
import org.springframework.stereotype.Controller;
import org.springframework.web.bind.annotation.GetMapping;
import org.springframework.web.reactive.result.view.Rendering;
import reactor.core.publisher.Mono;

/** The list of calendars. */
@Controller
record CalendarPages(Calendars calendars, InstantSource clock) {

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
}
