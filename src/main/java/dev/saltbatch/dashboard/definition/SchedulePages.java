package dev.saltbatch.dashboard.definition;

import dev.saltbatch.calendar.CalendarDefinition;
import dev.saltbatch.dashboard.Forms;
import dev.saltbatch.dashboard.NextPageNote;
import dev.saltbatch.definition.DefinitionEdits;
import dev.saltbatch.definition.Definitions;
import dev.saltbatch.definition.Named;
import dev.saltbatch.definition.Stored;
import dev.saltbatch.request.Fields;
import dev.saltbatch.schedule.Schedules;
import dev.saltbatch.security.Account;
import java.time.ZoneId;
import java.util.Map;
import org.springframework.security.core.annotation.AuthenticationPrincipal;
import org.springframework.stereotype.Controller;
import org.springframework.web.bind.annotation.GetMapping;
import org.springframework.web.bind.annotation.PostMapping;
import org.springframework.web.bind.annotation.RequestParam;
import org.springframework.web.reactive.result.view.Rendering;
import org.springframework.web.server.ServerWebExchange;
import reactor.core.publisher.Mono;

/** The list of schedules, where each has a switch. */
@Controller
record SchedulePages(Schedules schedules, DefinitionEdits edits) {
    private static final int PAGE = 20;

    /** A schedule, and the zone of its times. */
    public record Listed(Stored stored, ZoneId zone) {}

    @GetMapping("/schedules")
    Mono<Rendering> list(@RequestParam Map<String, String> query, @AuthenticationPrincipal Account caller) {
        var page = ListPage.of("schedules", query);
        return schedules
                .page(page.part(PAGE), caller)
                .map(some -> page.view(some)
                        .modelAttribute(
                                "schedules",
                                some.items().stream()
                                        .map(one -> new Listed(
                                                one,
                                                CalendarDefinition.zoneOf(new Fields(one.definition()).get("zone"))))
                                        .toList())
                        .build());
    }

    @PostMapping("/schedules/switch")
    Mono<Rendering> turn(@AuthenticationPrincipal Account caller, ServerWebExchange exchange) {
        Definitions.requireUnlimited(caller);
        return Forms.of(exchange).flatMap(form -> {
            Named named = DefinitionSaves.named(schedules, form);
            boolean on = form.containsKey("on");
            return schedules
                    .get(named.name(), caller)
                    .map(DefinitionTexts::fieldsOf)
                    .doOnNext(fields -> fields.put("enabled", on))
                    .flatMap(fields -> edits.putAt(DefinitionSaves.revisionOf(form), named, fields, null, caller))
                    .map(change -> NextPageNote.goTo(
                            ListPage.of("schedules", form).address(),
                            "The " + named + (on ? " is on." : " is off. What it has launched already goes on."),
                            exchange));
        });
    }
}
