package dev.saltbatch.api;

import dev.saltbatch.service.BatchQueries;
import io.swagger.v3.oas.annotations.Operation;
import io.swagger.v3.oas.annotations.media.Schema;
import io.swagger.v3.oas.annotations.tags.Tag;
import org.jspecify.annotations.Nullable;
import org.springframework.web.bind.annotation.GetMapping;
import org.springframework.web.bind.annotation.RestController;
import reactor.core.publisher.Mono;

@RestController
@Tag(name = "Masters")
class MasterController {
    @Schema(name = "Master")
    record MasterJson(
            String name,
            boolean connected,
            @Nullable String stream,
            @Nullable String problem,
            @Nullable String owner) {}

    private final BatchQueries queries;

    MasterController(BatchQueries queries) {
        this.queries = queries;
    }

    @GetMapping("/api/v1/masters")
    @Operation(summary = "List the masters: whether each is connected and by what, and which replica owns it")
    Mono<Page<MasterJson>> listMasters() {
        return queries.masters()
                .map(all -> new Page<>(
                        all.stream()
                                .map(one -> new MasterJson(
                                        one.master(), one.problem() == null, one.stream(), one.problem(), one.owner()))
                                .toList(),
                        null));
    }
}
