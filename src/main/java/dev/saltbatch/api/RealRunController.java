package dev.saltbatch.api;

import dev.saltbatch.rollout.RealRunRequest;
import dev.saltbatch.rollout.RealRuns;
import dev.saltbatch.rollout.RolloutQueries;
import dev.saltbatch.security.Account;
import io.swagger.v3.oas.annotations.Operation;
import io.swagger.v3.oas.annotations.responses.ApiResponse;
import io.swagger.v3.oas.annotations.tags.Tag;
import org.jspecify.annotations.Nullable;
import org.springframework.http.ResponseEntity;
import org.springframework.security.core.annotation.AuthenticationPrincipal;
import org.springframework.web.bind.annotation.PathVariable;
import org.springframework.web.bind.annotation.PostMapping;
import org.springframework.web.bind.annotation.RequestParam;
import org.springframework.web.bind.annotation.RestController;
import reactor.core.publisher.Mono;

@RestController
@Tag(name = "Rollouts")
record RealRunController(RealRuns realRuns, RolloutAnswers answers) {
    @PostMapping(RolloutController.PATH + "/{id}/for-real")
    @Operation(summary = "Repeat a dry run for real, on the minions that it tested")
    @ApiResponse(responseCode = "202", description = "The new rollout is stored, and will run.")
    @ApiResponse(
            responseCode = "200",
            description = "The real run that was asked for earlier. No second one is started.")
    Mono<ResponseEntity<RolloutJson>> runForReal(
            @PathVariable String id,
            @RequestParam(required = false) @Nullable String wait,
            @RequestParam(name = "wait_timeout", required = false) @Nullable String waitTimeout,
            @AuthenticationPrincipal Account caller,
            JsonBody<RealRunRequest> body) {
        Wait waiting = Wait.of(wait, waitTimeout);
        return body.use(sent -> realRuns.start(RolloutQueries.id(id), sent, caller))
                .flatMap(started -> answers.afterStoring(waiting, started.batch())
                        .map(answer -> started.earlier() ? ResponseEntity.ok(answer.getBody()) : answer));
    }
}
