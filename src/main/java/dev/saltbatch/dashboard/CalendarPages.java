package dev.saltbatch.dashboard;

import dev.saltbatch.batch.spec.read.BadRequest;
import dev.saltbatch.salt.format.SaltYaml;
import dev.saltbatch.security.Account;
import dev.saltbatch.service.BatchQueries;
import dev.saltbatch.service.Calendars;
import dev.saltbatch.service.Freezes;
import java.util.Map;
import org.jspecify.annotations.Nullable;
import org.springframework.security.core.annotation.AuthenticationPrincipal;
import org.springframework.stereotype.Controller;
import org.springframework.web.bind.annotation.GetMapping;
import org.springframework.web.bind.annotation.PostMapping;
import org.springframework.web.bind.annotation.RequestParam;
import org.springframework.web.reactive.result.view.Rendering;
import org.springframework.web.server.ServerWebExchange;
import reactor.core.publisher.Mono;
import tools.jackson.dataformat.yaml.YAMLMapper;
import tools.jackson.dataformat.yaml.YAMLWriteFeature;

/** The pages for calendars and freezes. */
@Controller
class CalendarPages {
    private static final String EXAMPLE = """
            zone: Europe/Berlin
            allow:
              - {days: [mon, tue, wed, thu], from: "22:00", to: "04:00"}
            """;

    private final Calendars calendars;
    private final Freezes freezes;
    private final BatchQueries queries;

    CalendarPages(Calendars calendars, Freezes freezes, BatchQueries queries) {
        this.calendars = calendars;
        this.freezes = freezes;
        this.queries = queries;
    }

    @GetMapping("/calendars")
    Mono<Rendering> list() {
        return calendars
                .all()
                .flatMapIterable(all -> all)
                .concatMap(calendar -> calendars
                        .hours(
                                calendar.name(),
                                CalendarPicture.startOf(calendar).toInstant())
                        .map(hours -> CalendarPicture.of(calendar, hours)))
                .collectList()
                .map(pictures -> Rendering.view("calendars")
                        .modelAttribute("pictures", pictures)
                        .build());
    }

    @GetMapping("/calendars/edit")
    Mono<Rendering> edit(@RequestParam(required = false) @Nullable String name) {
        return name == null
                ? Mono.just(form("", -1, EXAMPLE))
                : calendars
                        .get(name)
                        .map(calendar -> form(
                                name,
                                calendar.version(),
                                YAMLMapper.builder()
                                        .disable(YAMLWriteFeature.WRITE_DOC_START_MARKER, YAMLWriteFeature.SPLIT_LINES)
                                        .build()
                                        .writeValueAsString(calendar.definition())));
    }

    private static Rendering form(String name, long version, String definition) {
        return Rendering.view("calendar")
                .model(Map.of("name", name, "version", version, "definition", definition))
                .build();
    }

    @PostMapping("/calendars")
    Mono<Rendering> save(@AuthenticationPrincipal Account caller, ServerWebExchange exchange) {
        return Forms.of(exchange)
                .flatMap(form -> {
                    String name = form.getOrDefault("name", "").strip();
                    return form.containsKey("delete")
                            ? calendars.delete(name, caller)
                            : calendars.put(name, definitionIn(form), caller).then();
                })
                .thenReturn(Rendering.redirectTo("/calendars").build());
    }

    private static Map<String, Object> definitionIn(Map<String, String> form) {
        try {
            Map<String, Object> definition = SaltYaml.fields(form.getOrDefault("definition", ""));
            definition.put("version", form.getOrDefault("version", "-1"));
            return definition;
        } catch (IllegalArgumentException e) {
            throw new BadRequest("Definition", String.valueOf(e.getMessage()));
        }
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
                .flatMap(form -> freezes.freeze(form.getOrDefault("master", ""), Forms.only(form, "comment"), caller))
                .thenReturn(Rendering.redirectTo("/").build());
    }

    @PostMapping("/unfreeze")
    Mono<Rendering> unfreeze(@AuthenticationPrincipal Account caller, ServerWebExchange exchange) {
        return Forms.of(exchange)
                .flatMap(form -> freezes.thaw(form.getOrDefault("master", ""), caller))
                .thenReturn(Rendering.redirectTo("/").build());
    }
}
