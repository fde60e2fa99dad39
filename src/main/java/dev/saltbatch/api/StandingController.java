package dev.saltbatch.api;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.saltbatch.api.csv.Csv;
import dev.saltbatch.batch.model.Reason;
import dev.saltbatch.batch.model.Text;
import dev.saltbatch.query.BatchView;
import dev.saltbatch.rollout.RolloutQueries;
import dev.saltbatch.rollout.RolloutView;
import dev.saltbatch.rollout.standing.MinionStanding;
import dev.saltbatch.rollout.standing.Run;
import dev.saltbatch.rollout.standing.Standing;
import io.swagger.v3.oas.annotations.Hidden;
import io.swagger.v3.oas.annotations.Operation;
import io.swagger.v3.oas.annotations.media.Schema;
import io.swagger.v3.oas.annotations.tags.Tag;
import java.time.Instant;
import java.util.List;
import java.util.Set;
import java.util.stream.Collectors;
import org.jspecify.annotations.Nullable;
import org.springframework.http.ContentDisposition;
import org.springframework.http.server.reactive.ServerHttpResponse;
import org.springframework.web.bind.annotation.GetMapping;
import org.springframework.web.bind.annotation.PathVariable;
import org.springframework.web.bind.annotation.RequestParam;
import org.springframework.web.bind.annotation.RestController;
import reactor.core.publisher.Mono;

/** Where each minion of a rollout stands. */
@RestController
@Tag(name = "Rollouts")
record StandingController(RolloutQueries rollouts) {
    private static final Csv REPORT = new Csv(List.of(
            "id",
            "master",
            "phase",
            "standing",
            "batch",
            "finished_at",
            "reason_code",
            "reason",
            "rollout",
            "name",
            "dry_run",
            "rollout_state",
            "created_by",
            "approved_by",
            "comment",
            "approvals"));

    /** {@code batch} and the time are those of the run that the standing comes from. */
    @Schema(name = "Standing")
    record StandingJson(
            String id,
            String master,
            @Nullable String phase,
            String standing,
            String batch,
            @Nullable Instant finishedAt,
            @Nullable String reasonCode,
            @Nullable String reason) {

        static StandingJson of(RolloutView rollout, MinionStanding minion) {
            Run run = minion.decidingRun();
            BatchView batch = rollout.batchOf(run);
            return new StandingJson(
                    minion.id().value(),
                    batch.master(),
                    batch.phase(),
                    Text.word(minion.standing()),
                    run.batch().value(),
                    run.finishedAt(),
                    Reason.codeOf(minion.reason()),
                    Reason.textOf(minion.reason()));
        }
    }

    @GetMapping(RolloutController.PATH + "/{id}/minions")
    @Operation(
            summary = "List a rollout's minions with their standings; all of them as CSV if Accept asks for text/csv")
    Mono<Page<StandingJson>> listStandings(
            @PathVariable String id,
            @RequestParam(required = false) @Nullable String standing,
            @RequestParam(required = false) @Nullable String limit,
            @RequestParam(required = false) @Nullable String cursor) {
        Set<Standing> wanted = Parameters.words("standing", Standing.class, standing);
        int size = Parameters.limit(limit);

        return rollouts.get(RolloutQueries.id(id))
                .flatMap(rollout -> rollouts.minions(
                                rollout, wanted, Page.positionOf(cursor, rollout::isPosition), size + 1)
                        .map(rows -> Page.of(rows, size, rollout::positionOf, row -> StandingJson.of(rollout, row))));
    }

    @Hidden
    @GetMapping(path = RolloutController.PATH + "/{id}/minions", produces = "text/csv")
    Mono<Void> report(
            @PathVariable String id,
            @RequestParam(required = false) @Nullable String standing,
            ServerHttpResponse response) {
        Set<Standing> wanted = Parameters.words("standing", Standing.class, standing);
        return rollouts.get(RolloutQueries.id(id)).flatMap(rollout -> write(rollout, wanted, response));
    }

    /** The dashboard's download, which its session signs. */
    @Hidden
    @GetMapping("/rollouts/{id}/minions.csv")
    Mono<Void> downloadReport(@PathVariable String id, ServerHttpResponse response) {
        return rollouts.get(RolloutQueries.id(id)).flatMap(rollout -> {
            var file = ContentDisposition.attachment().filename("saltbatch-rollout-" + rollout.id() + ".csv");
            response.getHeaders().setContentDisposition(file.build());
            return write(rollout, Set.of(), response);
        });
    }

    private Mono<Void> write(RolloutView rollout, Set<Standing> wanted, ServerHttpResponse response) {
        response.getHeaders().setContentType(Csv.TYPE);
        return response.writeWith(rollouts.minions(rollout, wanted)
                .map(minion -> line(rollout, StandingJson.of(rollout, minion)))
                .startWith(REPORT.header())
                .map(line -> response.bufferFactory().wrap(line.getBytes(UTF_8))));
    }

    private static String line(RolloutView rollout, StandingJson minion) {
        BatchView first = rollout.first();
        return REPORT.line(
                minion.id(),
                minion.master(),
                minion.phase(),
                minion.standing(),
                minion.batch(),
                minion.finishedAt(),
                minion.reasonCode(),
                minion.reason(),
                rollout.id(),
                first.name(),
                rollout.dryRun(),
                Text.word(rollout.state()),
                first.createdBy(),
                String.join(", ", rollout.approvedBy()),
                first.comment(),
                rollout.approvals().stream()
                        .map(one -> one.by() + " at " + one.at() + (one.comment() == null ? "" : ": " + one.comment()))
                        .collect(Collectors.joining("; ")));
    }
}
