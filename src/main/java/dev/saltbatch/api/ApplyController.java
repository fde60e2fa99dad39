package dev.saltbatch.api;

import dev.saltbatch.definition.DefinitionFiles;
import dev.saltbatch.security.Account;
import io.swagger.v3.oas.annotations.Operation;
import io.swagger.v3.oas.annotations.media.Schema;
import io.swagger.v3.oas.annotations.tags.Tag;
import java.util.List;
import org.jspecify.annotations.Nullable;
import org.springframework.security.core.annotation.AuthenticationPrincipal;
import org.springframework.web.bind.annotation.PostMapping;
import org.springframework.web.bind.annotation.RestController;
import reactor.core.publisher.Mono;

@RestController
@Tag(name = "Templates")
record ApplyController(DefinitionFiles files) {
    @Schema(name = "Applied")
    record Applied(
            String kind,
            String name,
            String change,
            List<String> fields,
            @Nullable String warning) {}

    @PostMapping("/api/v1/apply")
    @Operation(summary = "Store calendars, templates and schedules, all or none")
    Mono<Page<Applied>> apply(@AuthenticationPrincipal Account caller, JsonBody<DefinitionFiles.Body> body) {
        return body.use(sent -> files.apply(sent, caller))
                .map(changes -> new Page<>(
                        changes.stream()
                                .map(one -> new Applied(
                                        one.kind(), one.stored().name(), one.change(), one.fields(), one.warning()))
                                .toList(),
                        null));
    }
}
