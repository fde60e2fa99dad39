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
import tools.jackson.databind.json.JsonMapper;

/** The lists of templates and schedules, and the form that launches a template. */
@Controller
record TemplatePages(Templates templates, Schedules schedules, Launches launches, PreviewedStart starts) {
    /** A parameter as a field of the form. With {@code choices}, it is one of those. */
    public record Input(
            String name, @Nullable Object hint, boolean secret, boolean required, List<String> choices, String value) {}

    @GetMapping("/templates")
    Mono<Rendering> templates(@AuthenticationPrincipal Account caller) {
        return templates
                .all(caller)
                .map(all -> Rendering.view("templates")
                        .modelAttribute(
                                "templates",
                                all.stream()
                                        .filter(one -> !caller.isLauncher() || caller.launches(one.name()))
                                        .toList())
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

    /** A secret is never sent back. The browser keeps what was typed. */
    private static Rendering.Builder<?> form(Stored template, UUID key, Map<String, String> typed) {
        List<Input> inputs = schemasOf(template).entrySet().stream()
                .map(parameter -> {
                    Map<?, ?> schema = (Map<?, ?>) parameter.getValue();
                    boolean secret = String.valueOf(schema.get("secret")).equalsIgnoreCase("true");
                    List<?> choices = schema.get("enum") instanceof List<?> listed
                            ? listed
                            : "boolean".equals(schema.get("type")) ? List.of(false, true) : List.of();
                    Object usual = schema.get("default");
                    return new Input(
                            parameter.getKey(),
                            schema.containsKey("description") ? schema.get("description") : schema.get("pattern"),
                            secret,
                            !schema.containsKey("default"),
                            secret
                                    ? List.of()
                                    : choices.stream().map(String::valueOf).toList(),
                            secret
                                    ? ""
                                    : typed.getOrDefault(
                                            "p." + parameter.getKey(),
                                            usual == null
                                                    ? ""
                                                    : usual instanceof String text
                                                            ? text
                                                            : JsonMapper.shared()
                                                                    .writeValueAsString(usual)));
                })
                .toList();
        return Rendering.view("launch")
                .model(Map.of(
                        "template",
                        template,
                        "key",
                        key,
                        "inputs",
                        inputs,
                        "form",
                        Forms.only(typed, "limit_to", "not_before", "comment")));
    }

    @PostMapping("/templates/{name}/launch")
    Mono<Rendering> previewOrLaunch(
            @PathVariable String name,
            @RequestParam("form") UUID key,
            @AuthenticationPrincipal Account caller,
            ServerWebExchange exchange) {
        return templates
                .toLaunch(name, caller)
                .zipWhen(template -> Forms.of(exchange))
                .flatMap(both -> {
                    Map<String, String> typed = both.getT2();
                    Mono<Submission> draft =
                            Mono.defer(() -> launches.draft(name, bodyOf(both.getT1(), typed), caller, key.toString()));
                    return starts.previewOrStart(key, caller, typed, draft, form(both.getT1(), key, typed));
                });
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
