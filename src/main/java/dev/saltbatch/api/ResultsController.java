package dev.saltbatch.api;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.saltbatch.Account;
import dev.saltbatch.scheduler.Batches;
import io.swagger.v3.oas.annotations.Operation;
import io.swagger.v3.oas.annotations.tags.Tag;
import java.util.List;
import java.util.stream.Collectors;
import org.springframework.http.MediaType;
import org.springframework.security.core.annotation.AuthenticationPrincipal;
import org.springframework.web.bind.annotation.GetMapping;
import org.springframework.web.bind.annotation.PathVariable;
import org.springframework.web.bind.annotation.RestController;
import org.springframework.web.server.ServerWebExchange;
import reactor.core.publisher.Flux;
import reactor.core.publisher.Mono;
import tools.jackson.databind.JsonNode;
import tools.jackson.databind.json.JsonMapper;

/** All of a batch's results, streamed. */
@RestController
@Tag(name = "Minions")
class ResultsController {
    private static final MediaType CSV = MediaType.parseMediaType("text/csv;charset=UTF-8");
    private static final List<String> COLUMNS =
            List.of("id", "state", "reason_code", "reason", "retcode", "started_at", "finished_at", "return");

    private final Batches batches;
    private final JsonMapper json;

    ResultsController(Batches batches, JsonMapper json) {
        this.batches = batches;
        this.json = json;
    }

    @GetMapping(BatchController.PATH + "/{jid}/results")
    @Operation(summary = "Export every minion's result: NDJSON, or CSV if Accept asks for text/csv")
    Mono<Void> results(@PathVariable String jid, @AuthenticationPrincipal Account caller, ServerWebExchange exchange) {
        boolean csv = exchange.getRequest().getHeaders().getAccept().stream().anyMatch(CSV::equalsTypeAndSubtype);
        var response = exchange.getResponse();
        return batches.get(Batches.jid(jid)).flatMap(batch -> {
            Flux<String> objects = batches.results(batch)
                    .map(result -> json.writeValueAsString(new MinionJson.Result(
                            MinionJson.of(batch, result.minion()),
                            result.attempt() == null || !batch.isOperatedBy(caller)
                                    ? null
                                    : result.attempt().returnJson())));
            Flux<String> lines = csv
                    ? objects.map(this::csvLine).startWith(String.join(",", COLUMNS) + "\r\n")
                    : objects.map(object -> object + "\n");
            response.getHeaders().setContentType(csv ? CSV : MediaType.APPLICATION_NDJSON);
            return response.writeWith(lines.map(line -> response.bufferFactory().wrap(line.getBytes(UTF_8))));
        });
    }

    private String csvLine(String object) {
        JsonNode result = json.readTree(object);
        return COLUMNS.stream().map(column -> cell(result.path(column))).collect(Collectors.joining(",", "", "\r\n"));
    }

    /** A spreadsheet runs a cell that begins like a formula; an apostrophe makes it text. Control characters may be stripped on the way there, and uncover one. */
    private static String cell(JsonNode value) {
        if (value.isMissingNode() || value.isNull() || value.isNumber()) {
            return value.asString("");
        }
        String text = value.isString() ? value.stringValue() : value.toString();
        return '"'
                + text.replaceFirst("^(?=\\s*[=+\\-@＝＋－＠\\p{Cc}\\p{Cf}])", "'").replace("\"", "\"\"")
                + '"';
    }
}
