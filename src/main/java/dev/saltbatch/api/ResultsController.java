package dev.saltbatch.api;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.saltbatch.security.Account;
import dev.saltbatch.service.BatchQueries;
import dev.saltbatch.service.BatchResults;
import io.swagger.v3.oas.annotations.Operation;
import io.swagger.v3.oas.annotations.tags.Tag;
import org.springframework.http.MediaType;
import org.springframework.security.core.annotation.AuthenticationPrincipal;
import org.springframework.web.bind.annotation.GetMapping;
import org.springframework.web.bind.annotation.PathVariable;
import org.springframework.web.bind.annotation.RestController;
import org.springframework.web.server.ServerWebExchange;
import reactor.core.publisher.Flux;
import reactor.core.publisher.Mono;
import tools.jackson.databind.json.JsonMapper;

/** All of a batch's results, streamed. */
@RestController
@Tag(name = "Minions")
class ResultsController {
    private static final MediaType CSV = MediaType.parseMediaType("text/csv;charset=UTF-8");

    private final BatchQueries queries;
    private final BatchResults stored;
    private final JsonMapper json;

    ResultsController(BatchQueries queries, BatchResults stored, JsonMapper json) {
        this.stored = stored;
        this.queries = queries;
        this.json = json;
    }

    @GetMapping(BatchController.PATH + "/{jid}/results")
    @Operation(summary = "Export every minion's result: NDJSON, or CSV if Accept asks for text/csv")
    Mono<Void> results(@PathVariable String jid, @AuthenticationPrincipal Account caller, ServerWebExchange exchange) {
        boolean csv = exchange.getRequest().getHeaders().getAccept().stream().anyMatch(CSV::equalsTypeAndSubtype);
        var response = exchange.getResponse();
        return queries.get(BatchQueries.jid(jid)).flatMap(batch -> {
            Flux<MinionJson.Result> results = stored.byName(batch.jid())
                    .map(result -> new MinionJson.Result(
                            MinionJson.of(batch, result.minion()),
                            result.attempt() == null || !caller.operates(batch.master(), batch.fun())
                                    ? null
                                    : result.attempt().returnJson()));
            Flux<String> lines = csv
                    ? results.map(ResultsCsv::line).startWith(ResultsCsv.HEADER)
                    : results.map(result -> json.writeValueAsString(result) + "\n");
            response.getHeaders().setContentType(csv ? CSV : MediaType.APPLICATION_NDJSON);
            return response.writeWith(lines.map(line -> response.bufferFactory().wrap(line.getBytes(UTF_8))));
        });
    }
}
