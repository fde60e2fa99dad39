package dev.saltbatch.dashboard;

import static java.util.Objects.requireNonNullElse;

import dev.saltbatch.Account;
import dev.saltbatch.Highstate;
import dev.saltbatch.batch.BatchState;
import dev.saltbatch.batch.Jid;
import dev.saltbatch.batch.MinionRecord;
import dev.saltbatch.batch.MinionState;
import dev.saltbatch.batch.Text;
import dev.saltbatch.batch.request.Fields;
import dev.saltbatch.scheduler.Batches;
import dev.saltbatch.scheduler.Database;
import dev.saltbatch.scheduler.port.AttemptView;
import dev.saltbatch.scheduler.port.BatchReader;
import dev.saltbatch.scheduler.port.BatchView;
import dev.saltbatch.scheduler.port.Masters;
import java.time.Instant;
import java.util.Comparator;
import java.util.EnumSet;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Set;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;
import org.springframework.beans.factory.annotation.Value;
import org.springframework.security.core.annotation.AuthenticationPrincipal;
import org.springframework.stereotype.Controller;
import org.springframework.web.bind.annotation.GetMapping;
import org.springframework.web.bind.annotation.PathVariable;
import org.springframework.web.bind.annotation.RequestParam;
import org.springframework.web.reactive.result.view.Rendering;
import org.springframework.web.server.ServerWebExchange;
import reactor.core.publisher.Mono;
import tools.jackson.databind.json.JsonMapper;

/** The pages that only show. */
@Controller
class ViewController {
    private static final int LIST_PAGE = 25;
    private static final int MOST_UNFINISHED = 200;
    private static final int MINION_PAGE = 200;

    /** An attempt, with its return as states or as text. */
    public record Shown(
            AttemptView attempt,
            String function,
            @Nullable Highstate states,
            @Nullable String text) {}

    private final Batches batches;
    private final BatchReader reader;
    private final Database database;
    private final Masters masters;
    private final boolean singleSignOn;

    ViewController(
            Batches batches,
            BatchReader reader,
            Database database,
            Masters masters,
            @Value("${saltbatch.oidc.client-id:}") String oidcClient) {
        this.singleSignOn = !oidcClient.isEmpty();
        this.batches = batches;
        this.reader = reader;
        this.database = database;
        this.masters = masters;
    }

    @GetMapping("/sign-in")
    Rendering signIn(ServerWebExchange exchange) {
        var query = exchange.getRequest().getQueryParams();
        return Rendering.view("sign-in")
                .modelAttribute(
                        "refused", query.containsKey("error") ? Objects.toString(query.getFirst("error"), "") : "none")
                .modelAttribute("singleSignOn", singleSignOn)
                .build();
    }

    @GetMapping("/")
    Mono<Rendering> list(@RequestParam Map<String, String> query) {
        var fields = new Fields(query, query.keySet(), "");
        Set<BatchState> states = statesIn(fields, BatchState.class);
        String before = fields.text("before");
        return database.run(() -> {
            List<BatchView> unfinished =
                    before == null ? find(fields, states, false, null, MOST_UNFINISHED) : List.of();
            List<BatchView> finished =
                    find(fields, states, true, before == null ? null : Batches.jid(before), LIST_PAGE + 1);
            return Rendering.view("list")
                    .modelAttribute(
                            "batches",
                            Stream.concat(unfinished.stream(), finished.stream().limit(LIST_PAGE))
                                    .toList())
                    .modelAttribute(
                            "older",
                            finished.size() > LIST_PAGE
                                    ? finished.get(LIST_PAGE - 1).jid().value()
                                    : "")
                    .modelAttribute(
                            "masters",
                            masters.names().stream().map(reader::health).toList())
                    .modelAttribute("states", BatchState.values())
                    .modelAttribute("query", query)
                    .modelAttribute("filtered", query.values().stream().anyMatch(value -> !value.isBlank()))
                    .build();
        });
    }

    private List<BatchView> find(
            Fields query, Set<BatchState> states, boolean finished, @Nullable Jid before, int limit) {
        Set<BatchState> wanted =
                states.stream().filter(state -> state.isFinished() == finished).collect(Collectors.toSet());
        var filter = new BatchReader.Filter(wanted, query.text("fun"), query.text("minion"), query.text("master"));
        return wanted.isEmpty() ? List.of() : reader.list(filter, before, limit);
    }

    private static <E extends Enum<E>> Set<E> statesIn(Fields query, Class<E> type) {
        return query.text("state") == null
                ? EnumSet.allOf(type)
                : EnumSet.of(Text.constant(type, query.choice("state", "", Text.words(type))));
    }

    @GetMapping("/batches/{jid}")
    Mono<Rendering> batch(@PathVariable String jid, @AuthenticationPrincipal Account caller) {
        return batches.get(Batches.jid(jid))
                .flatMap(batch -> database.run(() -> {
                    var page = BatchPage.of(
                            batch,
                            reader.minions(batch.jid(), Set.of(), null, Integer.MAX_VALUE),
                            batch.isOperatedBy(caller) ? reader.errors(batch.jid()) : Map.of(),
                            reader.history(batch),
                            Instant.now());
                    return Rendering.view("batch")
                            .modelAttribute("page", page)
                            .modelAttribute("steers", batch.isOperatedBy(caller))
                            .modelAttribute("batch", batch)
                            .build();
                }));
    }

    @GetMapping("/batches/{jid}/minions")
    Mono<Rendering> minions(@PathVariable String jid, @RequestParam Map<String, String> query) {
        var fields = new Fields(query, query.keySet(), "");
        return batches.get(Batches.jid(jid))
                .flatMap(batch -> database.run(() -> {
                    List<MinionRecord> rows = reader.minions(
                            batch.jid(), statesIn(fields, MinionState.class), fields.text("after"), MINION_PAGE + 1);
                    return Rendering.view("minions")
                            .modelAttribute("batch", batch)
                            .modelAttribute("state", requireNonNullElse(fields.text("state"), ""))
                            .modelAttribute(
                                    "minions", rows.stream().limit(MINION_PAGE).toList())
                            .modelAttribute(
                                    "after",
                                    rows.size() > MINION_PAGE
                                            ? rows.get(MINION_PAGE - 1).id().value()
                                            : "")
                            .build();
                }));
    }

    @GetMapping("/batches/{jid}/minion")
    Mono<Rendering> minion(@PathVariable String jid, @RequestParam String id, @AuthenticationPrincipal Account caller) {
        return batches.get(Batches.jid(jid))
                .flatMap(batch -> batches.minion(batch, id)
                        .map(work -> Rendering.view("minion")
                                .modelAttribute("batch", batch)
                                .modelAttribute("minion", work.minion())
                                .modelAttribute(
                                        "attempts",
                                        work.attempts().stream()
                                                .sorted(Comparator.comparing(AttemptView::startedAt)
                                                        .reversed())
                                                .map(attempt -> show(batch, attempt, batch.isOperatedBy(caller)))
                                                .toList())
                                .build()));
    }

    private static Shown show(BatchView batch, AttemptView attempt, boolean withReturn) {
        String function = batch.functionOf(attempt.step());
        if (!withReturn || attempt.returnJson() == null) {
            return new Shown(attempt, function, null, null);
        }
        Object value = JsonMapper.shared().readValue(attempt.returnJson(), Object.class);
        Highstate states = Highstate.of(value).orElse(null);
        return new Shown(attempt, function, states, states == null ? Highstate.text(value) : null);
    }
}
