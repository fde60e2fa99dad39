package dev.saltbatch.api;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.saltbatch.api.csv.Csv;
import dev.saltbatch.query.BatchQueries;
import dev.saltbatch.query.BatchResults;
import dev.saltbatch.query.BatchView;
import dev.saltbatch.query.MinionResult;
import dev.saltbatch.security.Account;
import io.swagger.v3.oas.annotations.Hidden;
import io.swagger.v3.oas.annotations.Operation;
import io.swagger.v3.oas.annotations.Parameter;
import io.swagger.v3.oas.annotations.tags.Tag;
import org.jspecify.annotations.Nullable;
import org.springframework.http.ContentDisposition;
import org.springframework.http.MediaType;
import org.springframework.http.server.reactive.ServerHttpResponse;
import org.springframework.security.core.annotation.AuthenticationPrincipal;
import org.springframework.web.bind.annotation.GetMapping;
import org.springframework.web.bind.annotation.PathVariable;
import org.springframework.web.bind.annotation.RequestParam;
import org.springframework.web.bind.annotation.RestController;
import org.springframework.web.server.ServerWebExchange;
import reactor.core.publisher.Flux;
import reactor.core.publisher.Mono;
import tools.jackson.databind.json.JsonMapper;

/** All of a batch's results, streamed. */
@RestController
@Tag(name = "Minions")
record ResultsController(BatchQueries queries, BatchResults stored, JsonMapper json) {

    @GetMapping(BatchController.PATH + "/{jid}/results")
    @Operation(summary = "Export every minion's result: NDJSON, or CSV if Accept asks for text/csv")
    Mono<Void> results(
            @PathVariable String jid,
            @Parameter(description = "Only this step's: its name, its number, or a place such as rescue.1.")
                    @RequestParam(required = false)
                    @Nullable
                    String step,
            @AuthenticationPrincipal Account caller,
            ServerWebExchange exchange) {
        MediaType type = Csv.isAskedFor(exchange) ? Csv.TYPE : MediaType.APPLICATION_NDJSON;
        return queries.get(BatchQueries.jid(jid))
                .flatMap(batch -> write(batch, step, caller, exchange.getResponse(), type));
    }

    /** The dashboard's downloads, which its session signs. */
    @Hidden
    @GetMapping("/batches/{jid}/results.{format:csv|json}")
    Mono<Void> download(
            @PathVariable String jid,
            @PathVariable String format,
            @RequestParam(required = false) @Nullable String step,
            @AuthenticationPrincipal Account caller,
            ServerHttpResponse response) {
        return queries.get(BatchQueries.jid(jid)).flatMap(batch -> {
            var file = ContentDisposition.attachment().filename("saltbatch-" + batch.jid() + "." + format);
            response.getHeaders().setContentDisposition(file.build());
            return write(batch, step, caller, response, format.equals("csv") ? Csv.TYPE : MediaType.APPLICATION_JSON);
        });
    }

    private Mono<Void> write(
            BatchView batch, @Nullable String step, Account caller, ServerHttpResponse response, MediaType type) {
        String wanted = Parameters.text("step", step);
        Flux<MinionResult> minions = stored.byName(batch.jid());
        Flux<MinionJson.Result> all = wanted == null
                ? minions.map(result -> MinionJson.Result.of(batch, result))
                : minions.concatMapIterable(StepResults.of(batch, wanted)::linesOf, 1);
        Flux<MinionJson.Result> results = batch.isOpenTo(caller) ? all : all.map(MinionJson.Result::withoutReturn);
        response.getHeaders().setContentType(type);
        return response.writeWith(lines(results, type, wanted == null ? ResultsCsv.OF_BATCH : ResultsCsv.OF_STEP)
                .map(line -> response.bufferFactory().wrap(line.getBytes(UTF_8))));
    }

    private Flux<String> lines(Flux<MinionJson.Result> results, MediaType type, ResultsCsv csv) {
        if (type.equals(Csv.TYPE)) {
            return results.map(csv::line).startWith(csv.header());
        }
        Flux<String> objects = results.map(result -> json.writeValueAsString(result) + "\n");
        return type.equals(MediaType.APPLICATION_NDJSON)
                ? objects
                : objects.index((place, line) -> (place == 0 ? "" : ",") + line)
                        .startWith("[")
                        .concatWithValues("]\n");
    }
}
