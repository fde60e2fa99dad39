package dev.saltbatch.dashboard.definition;

import dev.saltbatch.calendar.Calendars;
import dev.saltbatch.calendar.ical.IcalEvents;
import dev.saltbatch.dashboard.Forms;
import dev.saltbatch.dashboard.ReaderZone;
import dev.saltbatch.definition.Definitions;
import dev.saltbatch.definition.Named;
import dev.saltbatch.request.BadRequest;
import dev.saltbatch.request.RequestRefused;
import dev.saltbatch.salt.format.SavedText;
import dev.saltbatch.security.Account;
import java.util.HashMap;
import java.util.Map;
import org.jspecify.annotations.Nullable;
import org.springframework.core.NestedExceptionUtils;
import org.springframework.core.io.buffer.DataBufferLimitException;
import org.springframework.core.io.buffer.DataBufferUtils;
import org.springframework.http.codec.multipart.FilePart;
import org.springframework.http.codec.multipart.FormFieldPart;
import org.springframework.http.codec.multipart.Part;
import org.springframework.security.core.annotation.AuthenticationPrincipal;
import org.springframework.stereotype.Controller;
import org.springframework.web.bind.annotation.GetMapping;
import org.springframework.web.bind.annotation.PostMapping;
import org.springframework.web.bind.annotation.RequestParam;
import org.springframework.web.reactive.result.view.Rendering;
import org.springframework.web.server.ServerWebExchange;
import reactor.core.publisher.Mono;

/** The form for a calendar. With an iCalendar file, it is sent in parts. */
@Controller
record CalendarForm(Calendars calendars, DefinitionTexts texts, DefinitionSaves saves) {
    /** One that this release cannot read is mended as YAML. */
    @GetMapping("/calendars/form")
    Mono<Rendering> open(
            @RequestParam(required = false) @Nullable String name,
            @AuthenticationPrincipal Account caller,
            ServerWebExchange exchange) {
        Definitions.requireUnlimited(caller);
        if (name == null) {
            return Mono.just(page(new CalendarFields(
                            Map.of("zone", ReaderZone.of(exchange).getId())))
                    .build());
        }
        return calendars
                .get(name, caller)
                .map(stored -> page(CalendarFields.of(stored)).build())
                .onErrorResume(
                        BadRequest.class,
                        unreadable -> Mono.just(Rendering.redirectTo("/calendars/edit?name=" + name)
                                .build()));
    }

    private static Rendering.Builder<?> page(CalendarFields fields) {
        return Rendering.view("calendar-form")
                .model(Map.of(
                        "fields",
                        fields,
                        "form",
                        fields.form(),
                        "revision",
                        DefinitionSaves.revisionOf(fields.form()),
                        "zones",
                        ZoneChoices.ALL))
                .model(Map.of("openings", fields.rows("allow"), "denials", fields.rows("deny")));
    }

    @PostMapping("/calendars/form")
    Mono<Rendering> save(@AuthenticationPrincipal Account caller, ServerWebExchange exchange) {
        Definitions.requireUnlimited(caller);
        return Mono.zip(Forms.of(exchange), exchange.getMultipartData().onErrorMap(CalendarForm::refusalOf))
                .flatMap(sent -> {
                    var all = new HashMap<>(sent.getT1());
                    sent.getT2()
                            .toSingleValueMap()
                            .forEach((name, part) ->
                                    all.put(name, part instanceof FormFieldPart field ? field.value() : ""));
                    return save(
                            new CalendarFields(Forms.filled(all)), sent.getT2().getFirst("ical"), caller, exchange);
                });
    }

    private static BadRequest refusalOf(Throwable unread) {
        return new BadRequest(
                "ical",
                NestedExceptionUtils.getMostSpecificCause(unread) instanceof DataBufferLimitException
                        ? "it is too large. A file may have " + IcalEvents.MOST_MEBIBYTES + " MiB."
                        : "it did not arrive whole. Send it again.");
    }

    private Mono<Rendering> save(
            CalendarFields fields, @Nullable Part upload, Account caller, ServerWebExchange exchange) {
        Map<String, String> form = fields.form();
        Rendering.Builder<?> page = page(fields);
        if (form.containsKey("add")) {
            return Mono.just(page.build());
        }
        Named named = DefinitionSaves.named(calendars, form);
        Mono<Object> file = upload instanceof FilePart ? textOf(upload) : keptFile(named, form, caller);
        return file.singleOptional()
                .map(text -> fields.definition(text.orElse(null)))
                .flatMap(definition -> saves.save(
                        named, new DefinitionSaves.Edited(definition, null, definition), form, page, caller, exchange))
                .onErrorResume(
                        RequestRefused::isForCaller,
                        error -> Mono.just(Forms.again(page, error, fields.message(error))));
    }

    /** The stored iCalendar file, if the form has shown one and is to keep it. */
    private Mono<Object> keptFile(Named named, Map<String, String> form, Account caller) {
        if (!form.containsKey("has_file") || form.containsKey("drop_file")) {
            return Mono.empty();
        }
        String gone =
                "Somebody has deleted this calendar or its file since you opened it, so nothing was done. Choose a file, or tick “Remove the file”.";
        return texts.find(named, caller)
                .<Object>mapNotNull(stored -> stored.definition().get("ical"))
                .switchIfEmpty(Mono.error(RequestRefused.wrongState(gone)));
    }

    private static Mono<Object> textOf(Part upload) {
        return DataBufferUtils.join(upload.content())
                .<Object>map(buffer -> {
                    byte[] bytes = new byte[buffer.readableByteCount()];
                    DataBufferUtils.release(buffer.read(bytes));
                    return SavedText.ofIcal(bytes);
                })
                .filter(text -> !text.toString().isBlank())
                .switchIfEmpty(Mono.error(new BadRequest("ical", "it is empty.")))
                .onErrorMap(
                        IllegalArgumentException.class,
                        unreadable -> new BadRequest("ical", String.valueOf(unreadable.getMessage())));
    }
}
