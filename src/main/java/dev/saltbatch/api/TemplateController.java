package dev.saltbatch.api;

import dev.saltbatch.definition.DefinitionEdits;
import dev.saltbatch.definition.Named;
import dev.saltbatch.query.BatchQueries;
import dev.saltbatch.rollout.RolloutSubmissions;
import dev.saltbatch.security.Account;
import dev.saltbatch.template.Launches;
import dev.saltbatch.template.Template;
import dev.saltbatch.template.Templates;
import io.swagger.v3.oas.annotations.Operation;
import io.swagger.v3.oas.annotations.media.Content;
import io.swagger.v3.oas.annotations.media.Schema;
import io.swagger.v3.oas.annotations.responses.ApiResponse;
import io.swagger.v3.oas.annotations.tags.Tag;
import java.time.Duration;
import java.util.Map;
import java.util.OptionalInt;
import org.jspecify.annotations.Nullable;
import org.springframework.http.HttpStatus;
import org.springframework.http.ResponseEntity;
import org.springframework.security.core.annotation.AuthenticationPrincipal;
import org.springframework.web.bind.annotation.DeleteMapping;
import org.springframework.web.bind.annotation.GetMapping;
import org.springframework.web.bind.annotation.PathVariable;
import org.springframework.web.bind.annotation.PostMapping;
import org.springframework.web.bind.annotation.PutMapping;
import org.springframework.web.bind.annotation.RequestHeader;
import org.springframework.web.bind.annotation.RequestMapping;
import org.springframework.web.bind.annotation.RequestParam;
import org.springframework.web.bind.annotation.ResponseStatus;
import org.springframework.web.bind.annotation.RestController;
import reactor.core.publisher.Mono;

@RestController
@RequestMapping("/api/v1/templates")
@Tag(name = "Templates")
record TemplateController(
        Templates templates,
        DefinitionEdits edits,
        Launches launches,
        RolloutSubmissions submissions,
        RolloutAnswers answers,
        BatchQueries queries) {
    @GetMapping
    @Operation(summary = "List the templates")
    Mono<Page<Map<String, Object>>> listTemplates(
            @RequestParam(required = false) @Nullable String limit,
            @RequestParam(required = false) @Nullable String cursor,
            @AuthenticationPrincipal Account caller) {
        return DefinitionJson.page(templates, limit, cursor, caller);
    }

    @GetMapping("/{name}")
    @Operation(summary = "Read a template, or an earlier version of it")
    Mono<Map<String, Object>> getTemplate(
            @PathVariable String name,
            @RequestParam(required = false) @Nullable String version,
            @AuthenticationPrincipal Account caller) {
        OptionalInt number = Parameters.field("version", version).integer(1, Integer.MAX_VALUE);
        return (number.isPresent() ? templates.get(name, number.getAsInt(), caller) : templates.get(name, caller))
                .map(DefinitionJson::of);
    }

    @GetMapping("/{name}/versions")
    @Operation(summary = "List a template's versions, newest first")
    Mono<Page<Templates.Version>> listVersions(@PathVariable String name) {
        return templates.versions(name).map(versions -> new Page<>(versions, null));
    }

    @PutMapping("/{name}")
    @Operation(summary = "Store a new version of a template")
    Mono<Map<String, Object>> putTemplate(
            @PathVariable String name, @AuthenticationPrincipal Account caller, JsonBody<Template.Body> body) {
        return body.useAsSent(sent -> edits.put(templates, name, sent, caller)).map(DefinitionJson::of);
    }

    @DeleteMapping("/{name}")
    @ResponseStatus(HttpStatus.NO_CONTENT)
    @Operation(summary = "Delete a template that no schedule uses")
    Mono<Void> deleteTemplate(
            @PathVariable String name,
            @RequestParam(required = false) @Nullable String version,
            @AuthenticationPrincipal Account caller) {
        return edits.delete(new Named(templates, name), Parameters.condition("version", version), caller);
    }

    @PostMapping("/{name}/launch")
    @Operation(summary = "Start a batch from a template")
    @ApiResponse(
            responseCode = "202",
            description =
                    "The batch is stored, and will run. A template with phases or masters answers with a Rollout instead.",
            content = @Content(mediaType = "application/json", schema = @Schema(implementation = BatchJson.class)))
    Mono<ResponseEntity<?>> launch(
            @PathVariable String name,
            @RequestParam(required = false) @Nullable String wait,
            @RequestParam(name = "wait_timeout", required = false) @Nullable String waitTimeout,
            @RequestHeader(name = "Idempotency-Key", required = false) @Nullable String key,
            @AuthenticationPrincipal Account caller,
            JsonBody<Launches.Body> body) {
        Wait waiting = Wait.of(wait, waitTimeout);
        return body.use(sent -> launches.draft(name, sent, caller, Parameters.text("Idempotency-Key", key))
                        .flatMap(draft -> submissions.submit(draft, caller)))
                .flatMap(batch -> batch.phaseNumber() == null
                        ? waiting.afterStoring(queries, batch)
                        : answers.afterStoring(waiting, batch));
    }

    @PostMapping("/{name}/preview")
    @Operation(summary = "Ping only, and show what a launch would do")
    Mono<PlanJson> previewLaunch(
            @PathVariable String name,
            @RequestParam(name = "wait_timeout", required = false) @Nullable String waitTimeout,
            @AuthenticationPrincipal Account caller,
            JsonBody<Launches.Body> body) {
        Duration most = Wait.of(null, waitTimeout).most();
        return body.use(sent ->
                launches.draft(name, sent, caller, null).flatMap(draft -> answers.preview(draft, caller, most)));
    }
}
