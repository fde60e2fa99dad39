package dev.saltbatch.dashboard;

import dev.saltbatch.definition.Stored;
import dev.saltbatch.request.Fields;
import dev.saltbatch.request.RequestReader;
import dev.saltbatch.request.Submission;
import dev.saltbatch.salt.format.TypedValue;
import dev.saltbatch.schedule.Schedules;
import dev.saltbatch.security.Account;
import dev.saltbatch.template.Launches;
import dev.saltbatch.template.Templates;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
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

/** The lists of templates and schedules, and the form that launches a template. */
@Controller
record TemplatePages(Templates templates, Schedules schedules, Launches launches, PreviewedStart starts) {
    /** A parameter as a field of the form. With {@code choices}, it is one of those. */
    public record Input(
            String name, @Nullable Object hint, boolean secret, boolean required, List<String> choices, String value) {
        /** A secret is never sent back. The browser keeps what was typed. */
        static Input of(String name, Map<?, ?> schema, Map<String, String> typed) {
            Object hint = schema.containsKey("description") ? schema.get("description") : schema.get("pattern");
            boolean required = !schema.containsKey("default");
            if (String.valueOf(schema.get("secret")).equalsIgnoreCase("true")) {
                return new Input(name, hint, true, required, List.of(), "");
            }
            List<?> choices = schema.get("enum") instanceof List<?> listed
                    ? listed
                    : "boolean".equals(schema.get("type")) ? List.of(false, true) : List.of();
            Object usual = schema.get("default");
            String value = typed.getOrDefault(
                    "p." + name, usual == null ? "" : usual instanceof String text ? text : Formats.json(usual));
            return new Input(
                    name,
                    hint,
                    false,
                    required,
                    choices.stream().map(String::valueOf).toList(),
                    value);
        }
    }

    @GetMapping("/templates")
    Mono<Rendering> templates(@AuthenticationPrincipal Account caller) {
        return templates
                .all(caller)
                .flatMapIterable(all -> all)
                .filter(one -> !caller.isLauncher() || caller.auditor() || caller.launches(one.name()))
                .collectList()
                .map(shown -> Rendering.view("templates")
                        .modelAttribute("templates", shown)
                        .modelAttribute("caller", caller)
                        .build());
    }

    @GetMapping("/schedules")
    Mono<Rendering> schedules(@AuthenticationPrincipal Account caller) {
        return schedules
                .all(caller)
                .map(all -> Rendering.view("schedules")
                        .modelAttribute("schedules", all)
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

    private static Map<String, ?> schemasOf(Stored template) {
        return new Fields(template.definition()).get("parameters").object();
    }

    private static Rendering.Builder<?> form(Stored template, UUID key, Map<String, String> typed) {
        var inputs = new ArrayList<Input>();
        schemasOf(template).forEach((name, schema) -> inputs.add(Input.of(name, (Map<?, ?>) schema, typed)));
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
                    Mono<Submission> draft =
                            Mono.defer(() -> launches.draft(name, bodyOf(template, typed), caller, key.toString()));
                    return starts.previewOrStart(key, caller, typed, draft, form(template, key, typed));
                }));
    }

    private static Launches.Body bodyOf(Stored template, Map<String, String> typed) {
        var values = new LinkedHashMap<String, @Nullable Object>();
        schemasOf(template)
                .forEach((name, schema) -> Optional.ofNullable(typed.get("p." + name))
                        .ifPresent(text -> values.put(name, TypedValue.of(schema, text))));
        Map<String, Object> body = Forms.only(typed, "limit_to", "not_before", "comment", "version");
        body.put("parameters", values);
        return RequestReader.read(body, Launches.Body.class);
    }
}
