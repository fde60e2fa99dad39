package dev.saltbatch.dashboard.definition;

import dev.saltbatch.calendar.Calendars;
import dev.saltbatch.security.Account;
import java.time.Instant;
import java.time.InstantSource;
import java.util.Map;
import org.springframework.security.core.annotation.AuthenticationPrincipal;
import org.springframework.stereotype.Controller;
import org.springframework.web.bind.annotation.GetMapping;
import org.springframework.web.bind.annotation.RequestParam;
import org.springframework.web.reactive.result.view.Rendering;
import reactor.core.publisher.Mono;

/** The list of calendars. */
@Controller
record CalendarPages(Calendars calendars, InstantSource clock) {

    private static final int PAGE = 10;

    @GetMapping("/calendars")
    Mono<Rendering> list(@RequestParam Map<String, String> query, @AuthenticationPrincipal Account caller) {
        var page = ListPage.of("calendars", query);
        Instant now = clock.instant();
        return calendars
                .pageWithHours(
                        page.part(PAGE),
                        one -> CalendarPicture.startOf(one, now).toInstant(),
                        caller)
                .map(some -> page.view(some)
                        .modelAttribute(
                                "pictures",
                                some.items().stream()
                                        .map(one -> CalendarPicture.of(
                                                one.calendar(),
                                                CalendarPicture.startOf(one.calendar(), now),
                                                one.hours()))
                                        .toList())
                        .build());
    }
}
