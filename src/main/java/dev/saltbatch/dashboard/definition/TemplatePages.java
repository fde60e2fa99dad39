package dev.saltbatch.dashboard.definition;

import dev.saltbatch.dashboard.Forms;
import dev.saltbatch.dashboard.PreviewedStart;
import dev.saltbatch.dashboard.ReaderZone;
import dev.saltbatch.definition.Stored;
import dev.saltbatch.request.RequestReader;
import dev.saltbatch.request.Submission;
import dev.saltbatch.security.Account;
import dev.saltbatch.template.Launches;
import dev.saltbatch.template.Templates;
import java.time.ZoneId;
import java.util.List;
import java.util.Map;
import java.util.UUID;
import org.jspecify.annotations.Nullable;
import org.springframework.security.core.annotation.AuthenticationPrincipal;
import org.springframework.stereotype.Controller;
import org.springframework.web.bind.annotation.GetMapping;
import org.springframework.web.bind.annotation.PathVariable;
import org.springframework.web.bind.annotation.PostMapping;
import org.springframework.web.bind.annotation.RequestParam;
import org.springframework.web.reactive.result.view.Rendering;
import org.springframework.web.server.ServerWebExchange;
import reactor.core.publisher.Mono;

/** The list of templates, and the form that launches a template. */
@Controller
record TemplatePages(Templates templates, Launches launches, PreviewedStart starts) {
    private static final int PAGE = 50;

    @GetMapping("/templates")
    Mono<Rendering> templates(@RequestParam Map<String, String> query, @AuthenticationPrincipal Account caller) {
        var page = ListPage.of("templates", query);
        return templates
                .pageToOffer(page.part(PAGE), caller)
                .map(some -> page.view(some)
                        .modelAttribute("templates", some.items())
                        .modelAttribute("caller", caller)
                        .build());
    }

    @GetMapping("/templates/{name}/launch")
    Mono<Rendering> open(
            @PathVariable String name,
            @RequestParam(name = "form", required = false) @Nullable UUID key,
            @AuthenticationPrincipal Account caller) {
        return templates
                .toLaunch(name, caller)
                .flatMap(template -> key == null
                        ? Mono.just(Rendering.redirectTo(
                                        "/templates/" + template.name() + "/launch?form=" + UUID.randomUUID())
                                .build())
                        : starts.startedBy(key, caller)
                                .map(Forms::goTo)
                                .defaultIfEmpty(form(template, key, Map.of()).build()));
    }

    private static Rendering.Builder<?> form(Stored template, UUID key, Map<String, String> typed) {
        List<ParameterInput> inputs = ParameterInput.allOf(template, typed);
        Map<String, Object> others = Forms.only(typed, "limit_to", "not_before", "comment");
        return Rendering.view("launch")
                .model(Map.of("template", template, "key", key, "inputs", inputs, "form", others));
    }

    @PostMapping("/templates/{name}/launch")
    Mono<Rendering> previewOrLaunch(
            @PathVariable String name,
            @RequestParam("form") UUID key,
            @AuthenticationPrincipal Account caller,
            ServerWebExchange exchange) {
        return templates
                .toLaunch(name, caller)
                .flatMap(template -> Forms.of(exchange).flatMap(typed -> {
                    Mono<Submission> draft = Mono.defer(() -> launches.draft(
                            name, bodyOf(template, typed, ReaderZone.of(exchange)), caller, key.toString()));
                    return starts.previewOrStart(key, caller, typed, draft, form(template, key, typed));
                }));
    }

    private static Launches.Body bodyOf(Stored template, Map<String, String> typed, ZoneId zone) {
        Map<String, Object> body =
                ReaderZone.withOffsets(Forms.only(typed, "limit_to", "not_before", "comment", "version"), zone);
        body.put("parameters", ParameterInput.valuesIn(template, typed));
        return RequestReader.read(body, Launches.Body.class);
    }
}
