package dev.saltbatch.api;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.saltbatch.query.BatchQueries;
import dev.saltbatch.query.BatchResults;
import dev.saltbatch.query.BatchView;
import dev.saltbatch.security.Account;
import io.swagger.v3.oas.annotations.Hidden;
import io.swagger.v3.oas.annotations.Operation;
import io.swagger.v3.oas.annotations.tags.Tag;
import org.springframework.http.ContentDisposition;
import org.springframework.http.MediaType;
import org.springframework.http.server.reactive.ServerHttpResponse;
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
record ResultsController(BatchQueries queries, BatchResults stored, JsonMapper json) {
    private static final MediaType CSV = MediaType.parseMediaType("text/csv;charset=UTF-8");

    @GetMapping(BatchController.PATH + "/{jid}/results")
    @Operation(summary = "Export every minion's result: NDJSON, or CSV if Accept asks for text/csv")
    Mono<Void> results(@PathVariable String jid, @AuthenticationPrincipal Account caller, ServerWebExchange exchange) {
        boolean csv = exchange.getRequest().getHeaders().getAccept().stream().anyMatch(CSV::equalsTypeAndSubtype);
        MediaType type = csv ? CSV : MediaType.APPLICATION_NDJSON;
        return queries.get(BatchQueries.jid(jid)).flatMap(batch -> write(batch, caller, exchange.getResponse(), type));
    }

    /** The dashboard's downloads, which its session signs. */
    @Hidden
    @GetMapping("/batches/{jid}/results.{format:csv|json}")
    Mono<Void> download(
            @PathVariable String jid,
            @PathVariable String format,
            @AuthenticationPrincipal Account caller,
            ServerHttpResponse response) {
        return queries.get(BatchQueries.jid(jid)).flatMap(batch -> {
            var file = ContentDisposition.attachment().filename("saltbatch-" + batch.jid() + "." + format);
            response.getHeaders().setContentDisposition(file.build());
            return write(batch, caller, response, format.equals("csv") ? CSV : MediaType.APPLICATION_JSON);
        });
    }

    private Mono<Void> write(BatchView batch, Account caller, ServerHttpResponse response, MediaType type) {
        Flux<MinionJson.Result> results = stored.byName(batch.jid())
                .map(result -> new MinionJson.Result(
                        MinionJson.of(batch, result.minion()),
                        result.attempt() == null || !batch.isOpenTo(caller)
                                ? null
                                : result.attempt().returnJson()));
        response.getHeaders().setContentType(type);
        return response.writeWith(
                lines(results, type).map(line -> response.bufferFactory().wrap(line.getBytes(UTF_8))));
    }

    private Flux<String> lines(Flux<MinionJson.Result> results, MediaType type) {
        if (type.equals(CSV)) {
            return results.map(ResultsCsv::line).startWith(ResultsCsv.HEADER);
        }
        Flux<String> objects = results.map(result -> json.writeValueAsString(result) + "\n");
        return type.equals(MediaType.APPLICATION_NDJSON)
                ? objects
                : objects.index((place, line) -> (place == 0 ? "" : ",") + line)
                        .startWith("[")
                        .concatWithValues("]\n");
    }
}
