package dev.saltbatch.api;

import dev.saltbatch.batch.model.Text;
import dev.saltbatch.definition.Change;
import dev.saltbatch.definition.DefinitionEdits;
import dev.saltbatch.security.Account;
import io.swagger.v3.oas.annotations.Operation;
import io.swagger.v3.oas.annotations.media.Schema;
import io.swagger.v3.oas.annotations.tags.Tag;
import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;
import org.springframework.security.core.annotation.AuthenticationPrincipal;
import org.springframework.web.bind.annotation.GetMapping;
import org.springframework.web.bind.annotation.PostMapping;
import org.springframework.web.bind.annotation.RestController;
import reactor.core.publisher.Mono;

@RestController
@Tag(name = "Templates")
record ApplyController(DefinitionEdits edits) {
    @Schema(name = "Applied")
    record Applied(
            String kind,
            String name,

            @Schema(description = "created, changed, unchanged or deleted, also in a dry run.")
            String change,

            @Schema(description = "The version that was stored before the call.") @Nullable
            Long previousVersion,

            List<String> fields,
            @Nullable String warning) {
        static Applied of(Change one) {
            return new Applied(
                    one.kind(),
                    one.named().name(),
                    Text.word(one.effect()),
                    one.replaced(),
                    one.fields(),
                    one.warning());
        }
    }

    @Schema(name = "Exported")
    record Exported(List<Map<String, Object>> documents) {}

    @PostMapping("/api/v1/apply")
    @Operation(summary = "Store calendars, templates, schedules and pools, all or none")
    Mono<Page<Applied>> apply(@AuthenticationPrincipal Account caller, JsonBody<DefinitionEdits.Body> body) {
        return body.use(sent -> edits.apply(sent, caller))
                .map(changes -> new Page<>(changes.stream().map(Applied::of).toList(), null));
    }

    @GetMapping("/api/v1/export")
    @Operation(summary = "Read all calendars, templates, schedules and pools, as apply takes them")
    Mono<Exported> export(@AuthenticationPrincipal Account caller) {
        return edits.export(caller).map(Exported::new);
    }
}
