package dev.saltbatch.dashboard.definition;

import static java.util.Objects.requireNonNull;

import dev.saltbatch.dashboard.Forms;
import dev.saltbatch.dashboard.Labels;
import dev.saltbatch.dashboard.ReaderZone;
import dev.saltbatch.definition.Definitions;
import dev.saltbatch.definition.Named;
import dev.saltbatch.definition.Stored;
import dev.saltbatch.request.BadRequest;
import dev.saltbatch.request.Fields;
import dev.saltbatch.request.RequestRefused;
import dev.saltbatch.schedule.Schedule;
import dev.saltbatch.schedule.Schedules;
import dev.saltbatch.security.Account;
import dev.saltbatch.template.Templates;
import java.time.InstantSource;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import org.jspecify.annotations.Nullable;
import org.springframework.security.core.annotation.AuthenticationPrincipal;
import org.springframework.stereotype.Controller;
import org.springframework.web.bind.annotation.GetMapping;
import org.springframework.web.bind.annotation.PostMapping;
import org.springframework.web.bind.annotation.RequestParam;
import org.springframework.web.reactive.result.view.Rendering;
import org.springframework.web.server.ServerWebExchange;
import reactor.core.publisher.Mono;

/** The form for a schedule. As one types, it shows the template's parameters and the next firings. */
@Controller
record ScheduleForm(
        Schedules schedules, Templates templates, DefinitionTexts texts, DefinitionSaves saves, InstantSource clock) {
    private static final List<String> PLAIN = List.of("description", "template", "cron", "zone", "catch_up");
    private static final int FIRINGS = 5;

    /** The form, with the template that it names and the schedule that it edits, as far as those are stored. */
    private record Filled(Map<String, String> form, List<Stored> templates, Optional<Stored> stored) {
        Optional<Stored> template() {
            return templates.stream()
                    .filter(one -> one.name().equals(form.get("template")))
                    .findFirst();
        }

        /** The parameters that the schedule has for that template, with their secrets masked. */
        Map<String, ?> before() {
            return stored.map(Stored::definition)
                    .filter(fields ->
                            String.valueOf(fields.get("template")).strip().equals(form.get("template")))
                    .<Map<String, ?>>map(
                            fields -> new Fields(fields).get("parameters").object())
                    .orElse(Map.of());
        }

        List<ParameterInput> inputs() {
            return template()
                    .map(template -> ParameterInput.allOf(template, form))
                    .orElse(List.of());
        }

        /** A parameter whose field is as it was opened keeps its stored value. That of a secret is empty. */
        Map<String, Object> fields(boolean withSecrets) {
            Map<String, @Nullable Object> values = template()
                    .map(template -> ParameterInput.valuesIn(template, form))
                    .orElseGet(HashMap::new);
            Map<String, ?> before = before();
            for (ParameterInput input : inputs()) {
                String opened = input.secret() ? "" : ParameterInput.textOf(before.get(input.name()));
                if (before.containsKey(input.name()) && opened.equals(form.getOrDefault("p." + input.name(), ""))) {
                    values.put(input.name(), before.get(input.name()));
                } else if (input.secret() && !withSecrets) {
                    values.computeIfPresent(input.name(), (name, secret) -> "a new secret");
                }
            }
            var fields = new LinkedHashMap<String, Object>();
            PLAIN.stream()
                    .filter(form::containsKey)
                    .forEach(field ->
                            fields.put(field, requireNonNull(form.get(field)).strip()));
            if (!values.isEmpty()) {
                fields.put("parameters", values);
            }
            if (!form.containsKey("enabled")) {
                fields.put("enabled", false);
            }
            return fields;
        }
    }

    @GetMapping("/schedules/form")
    Mono<Rendering> open(
            @RequestParam(required = false) @Nullable String name,
            @RequestParam(defaultValue = "") String template,
            @AuthenticationPrincipal Account caller,
            ServerWebExchange exchange) {
        Definitions.requireUnlimited(caller);
        Mono<Map<String, String>> form = name != null
                ? schedules.get(name, caller).map(ScheduleForm::formOf)
                : Mono.just(Map.of(
                        "template",
                        template,
                        "cron",
                        "30 2 * * mon-fri",
                        "zone",
                        ReaderZone.of(exchange).getId(),
                        "enabled",
                        "on"));
        return form.flatMap(opened -> fill(opened, caller))
                .map(filled -> page(filled).build());
    }

    private static Map<String, String> formOf(Stored stored) {
        var form = new HashMap<>(Map.of("name", stored.name(), "revision", stored.revision()));
        PLAIN.forEach(field ->
                form.put(field, ParameterInput.lineOf(stored.definition().get(field))));
        Schedule schedule = Schedule.read(DefinitionTexts.fieldsOf(stored));
        schedule.parameters().forEach((name, value) -> form.put("p." + name, ParameterInput.textOf(value)));
        form.put("enabled", schedule.enabled() ? "on" : "");
        return Forms.filled(form);
    }

    private Mono<Filled> fill(Map<String, String> form, Account caller) {
        return fill(form, templates.all(caller), caller);
    }

    private Mono<Filled> fill(Map<String, String> form, Mono<List<Stored>> offered, Account caller) {
        Definitions.requireUnlimited(caller);
        Mono<Stored> stored = DefinitionSaves.revisionOf(form).equals(Stored.ABSENT)
                ? Mono.empty()
                : texts.find(DefinitionSaves.named(schedules, form), caller);
        return Mono.zip(offered, stored.singleOptional(), (all, edited) -> new Filled(form, all, edited));
    }

    private Rendering.Builder<?> page(Filled filled) {
        Map<String, Object> shown =
                Forms.only(filled.form(), "name", "description", "template", "cron", "zone", "catch_up", "enabled");
        Rendering.Builder<?> page = Rendering.view("schedule-form")
                .model(Map.of(
                        "form", shown,
                        "revision", DefinitionSaves.revisionOf(filled.form()),
                        "templates", filled.templates(),
                        "inputs", filled.inputs(),
                        "kept", filled.before().keySet(),
                        "zones", ZoneChoices.ALL));
        try {
            Map<String, Object> times = Forms.only(filled.form(), "cron", "zone");
            times.put("template", "any");
            Schedule schedule = Schedule.read(times);
            return page.modelAttribute("firings", schedule.next(clock.instant(), FIRINGS))
                    .modelAttribute("zone", schedule.zone());
        } catch (BadRequest e) {
            return page.modelAttribute("noFirings", Labels.message(e));
        }
    }

    /** This comes with each pause in typing, so it reads only the chosen template. */
    @PostMapping(path = "/schedules/form", params = "check")
    Mono<Rendering> check(@AuthenticationPrincipal Account caller, ServerWebExchange exchange) {
        return Forms.of(exchange)
                .flatMap(form -> fill(
                        form,
                        texts.find(new Named(templates, form.getOrDefault("template", "")), caller)
                                .flux()
                                .collectList(),
                        caller))
                .map(filled -> page(filled).build());
    }

    @PostMapping("/schedules/form")
    Mono<Rendering> save(@AuthenticationPrincipal Account caller, ServerWebExchange exchange) {
        return Forms.of(exchange).flatMap(form -> fill(form, caller)).flatMap(filled -> {
            Rendering.Builder<?> page = page(filled);
            var edited = new DefinitionSaves.Edited(filled.fields(true), null, filled.fields(false));
            return saves.save(
                            DefinitionSaves.named(schedules, filled.form()),
                            edited,
                            filled.form(),
                            page,
                            caller,
                            exchange)
                    .onErrorResume(
                            RequestRefused::isForCaller,
                            error -> Mono.just(Forms.again(page, error, Labels.message(error))));
        });
    }
}
