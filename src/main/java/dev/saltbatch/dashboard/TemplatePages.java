package dev.saltbatch.dashboard;

import dev.saltbatch.definition.Stored;
import dev.saltbatch.query.BatchQueries;
import dev.saltbatch.request.Fields;
import dev.saltbatch.salt.format.TypedValue;
import dev.saltbatch.schedule.Schedules;
import dev.saltbatch.security.Account;
import dev.saltbatch.submission.BatchSubmissions;
import dev.saltbatch.template.Launches;
import dev.saltbatch.template.Templates;
import java.time.Duration;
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

/** The lists of templates and schedules, and the form that launches a template. Each form has a key, and starts at most one batch. */
@Controller
class TemplatePages {
    private static final Duration PREVIEW_WAIT = Duration.ofMinutes(5);

    /** A parameter as a field of the form. With {@code choices}, it is one of those. */
    public record Input(
            String name, @Nullable Object hint, boolean secret, boolean required, List<String> choices, String value) {}

    private final Templates templates;
    private final Schedules schedules;
    private final Launches launches;
    private final BatchSubmissions submissions;

    TemplatePages(Templates templates, Schedules schedules, Launches launches, BatchSubmissions submissions) {
        this.templates = templates;
        this.schedules = schedules;
        this.launches = launches;
        this.submissions = submissions;
    }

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
                        : submissions
                                .storedUnder(key.toString(), caller)
                                .map(Forms::goTo)
                                .defaultIfEmpty(form(template, key, Map.of()).build()));
    }

    private static Map<String, ?> schemasOf(Stored template) {
        return new Fields(template.definition(), template.definition().keySet(), "").object("parameters");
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
                .flatMap(template -> Forms.of(exchange)
                        .flatMap(typed -> submissions
                                .storedUnder(key.toString(), caller)
                                .map(Forms::goTo)
                                .switchIfEmpty(Mono.defer(() -> {
                                    Map<String, Object> body = bodyOf(template, typed);
                                    return Mono.justOrEmpty(typed.get("start"))
                                            .flatMap(preview -> launches.launchAsPreviewed(
                                                    name,
                                                    body,
                                                    caller,
                                                    key.toString(),
                                                    BatchQueries.jid(preview),
                                                    (plan, request) ->
                                                            new ShownPlan(plan.spec(), plan).boundRequest(request)))
                                            .map(batch -> Forms.goTo(batch.jid()))
                                            .switchIfEmpty(Mono.defer(() ->
                                                            launches.previewAndKeep(name, body, caller, PREVIEW_WAIT))
                                                    .map(kept -> form(template, key, typed)
                                                            .modelAttribute(
                                                                    "shown",
                                                                    new ShownPlan(
                                                                            kept.plan()
                                                                                    .spec(),
                                                                            kept.plan()))
                                                            .modelAttribute("start", kept.jid())
                                                            .modelAttribute(
                                                                    "previewedAgain", typed.containsKey("start"))
                                                            .build()));
                                }))
                                .onErrorResume(
                                        Forms::keepsForm,
                                        error -> Mono.just(form(template, key, typed)
                                                .status(Forms.statusOf(error))
                                                .modelAttribute(
                                                        "problem",
                                                        Labels.message(error).replaceFirst("^parameters\\.", ""))
                                                .build()))));
    }

    private static Map<String, Object> bodyOf(Stored template, Map<String, String> typed) {
        var values = new LinkedHashMap<String, @Nullable Object>();
        schemasOf(template)
                .forEach((name, schema) -> Optional.ofNullable(typed.get("p." + name))
                        .ifPresent(text -> values.put(name, TypedValue.of(schema, text))));
        Map<String, Object> body = Forms.only(typed, "limit_to", "not_before", "comment", "version");
        body.put("parameters", values);
        return body;
    }
}
