package dev.saltbatch.dashboard;

import dev.saltbatch.calendar.FreezeLine;
import dev.saltbatch.calendar.Freezes;
import dev.saltbatch.query.BatchQueries;
import dev.saltbatch.request.Comment;
import dev.saltbatch.request.Fields;
import dev.saltbatch.request.RequestReader;
import dev.saltbatch.security.Account;
import java.util.Comparator;
import java.util.OptionalInt;
import org.springframework.security.core.annotation.AuthenticationPrincipal;
import org.springframework.stereotype.Controller;
import org.springframework.ui.Model;
import org.springframework.web.bind.annotation.GetMapping;
import org.springframework.web.bind.annotation.PostMapping;
import org.springframework.web.reactive.result.view.Rendering;
import org.springframework.web.server.ServerWebExchange;
import reactor.core.publisher.Flux;
import reactor.core.publisher.Mono;

/** Freezes and unfreezes masters, and shows who has done so. */
@Controller
record FreezePages(Freezes freezes, BatchQueries queries) {
    private static final int LINES = 200;

    @GetMapping("/freezes")
    Mono<Rendering> history() {
        return Flux.fromIterable(queries.masterNames())
                .concatMap(master -> freezes.history(master, LINES))
                .flatMapIterable(lines -> lines)
                .collectSortedList(Comparator.comparing(FreezeLine::at).reversed())
                .map(lines ->
                        Rendering.view("freezes").modelAttribute("lines", lines).build());
    }

    /** Every open page asks for this. Unlike a whole page, it fails if the freezes cannot be read. */
    @GetMapping("/freezes/banner")
    Mono<Rendering> banner(Model model) {
        return (model.containsAttribute("freezes")
                        ? Mono.empty()
                        : freezes.all().map(all -> model.addAttribute("freezes", all)))
                .thenReturn(Rendering.view("freeze-banner").build());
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

    /** It ends only the freeze that the page has shown. */
    @PostMapping("/unfreeze")
    Mono<Rendering> unfreeze(@AuthenticationPrincipal Account caller, ServerWebExchange exchange) {
        return Forms.of(exchange).flatMap(form -> {
            String master = form.getOrDefault("master", "");
            int shown =
                    new Fields(form).get("freeze").integer(1, Integer.MAX_VALUE).orElse(0);
            return freezes.thaw(master, OptionalInt.of(shown), caller)
                    .thenReturn(Rendering.redirectTo("/freezes").build());
        });
    }
}
