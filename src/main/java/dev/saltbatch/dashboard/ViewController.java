package dev.saltbatch.dashboard;

import static java.util.Objects.requireNonNullElse;

import dev.saltbatch.batch.model.BatchState;
import dev.saltbatch.batch.model.Jid;
import dev.saltbatch.batch.model.MinionId;
import dev.saltbatch.batch.model.MinionState;
import dev.saltbatch.batch.model.Text;
import dev.saltbatch.batch.spec.read.Fields;
import dev.saltbatch.salt.format.Highstate;
import dev.saltbatch.security.Account;
import dev.saltbatch.service.BatchQueries;
import dev.saltbatch.service.view.AttemptView;
import dev.saltbatch.service.view.BatchFilter;
import dev.saltbatch.service.view.BatchView;
import dev.saltbatch.service.view.MinionPage;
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

    private final BatchQueries queries;
    private final boolean singleSignOn;

    ViewController(BatchQueries queries, @Value("${saltbatch.oidc.client-id:}") String oidcClient) {
        this.queries = queries;
        this.singleSignOn = !oidcClient.isEmpty();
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
        return Mono.zip(
                        find(fields, before == null ? states : Set.of(), false, null, MOST_UNFINISHED),
                        find(fields, states, true, before == null ? null : BatchQueries.jid(before), LIST_PAGE + 1),
                        queries.masters())
                .map(found -> {
                    List<BatchView> unfinished = found.getT1();
                    List<BatchView> finished = found.getT2();
                    return Rendering.view("list")
                            .modelAttribute(
                                    "batches",
                                    Stream.concat(
                                                    unfinished.stream(),
                                                    finished.stream().limit(LIST_PAGE))
                                            .toList())
                            .modelAttribute(
                                    "older",
                                    finished.size() > LIST_PAGE
                                            ? finished.get(LIST_PAGE - 1).jid().value()
                                            : "")
                            .modelAttribute("masters", found.getT3())
                            .modelAttribute("states", BatchState.values())
                            .modelAttribute("query", query)
                            .modelAttribute("filtered", query.values().stream().anyMatch(value -> !value.isBlank()))
                            .build();
                });
    }

    private Mono<List<BatchView>> find(
            Fields query, Set<BatchState> states, boolean finished, @Nullable Jid before, int limit) {
        Set<BatchState> wanted =
                states.stream().filter(state -> state.isFinished() == finished).collect(Collectors.toSet());
        var filter = new BatchFilter(wanted, query.text("fun"), query.text("minion"), query.text("master"));
        return wanted.isEmpty() ? Mono.just(List.of()) : queries.list(filter, before, limit);
    }

    private static <E extends Enum<E>> Set<E> statesIn(Fields query, Class<E> type) {
        return query.text("state") == null
                ? EnumSet.allOf(type)
                : EnumSet.of(Text.constant(type, query.choice("state", "", Text.words(type))));
    }

    @GetMapping("/batches/{jid}")
    Mono<Rendering> batch(@PathVariable String jid, @AuthenticationPrincipal Account caller) {
        return queries.get(BatchQueries.jid(jid))
                .flatMap(batch -> Mono.zip(
                                queries.minions(batch.jid(), Set.of(), null, Integer.MAX_VALUE)
                                        .map(MinionPage::minions),
                                caller.operates(batch.master(), batch.fun())
                                        ? queries.errors(batch)
                                        : Mono.just(Map.<MinionId, String>of()),
                                queries.history(batch))
                        .map(read -> {
                            var page = BatchPage.of(batch, read.getT1(), read.getT2(), read.getT3(), Instant.now());
                            return Rendering.view("batch")
                                    .modelAttribute("page", page)
                                    .modelAttribute("steers", caller.operates(batch.master(), batch.fun()))
                                    .modelAttribute("batch", batch)
                                    .build();
                        }));
    }

    @GetMapping("/batches/{jid}/minions")
    Mono<Rendering> minions(@PathVariable String jid, @RequestParam Map<String, String> query) {
        var fields = new Fields(query, query.keySet(), "");
        return queries.get(BatchQueries.jid(jid))
                .flatMap(batch -> queries.minions(
                                batch.jid(), statesIn(fields, MinionState.class), fields.text("after"), MINION_PAGE + 1)
                        .map(MinionPage::minions)
                        .map(rows -> {
                            return Rendering.view("minions")
                                    .modelAttribute("batch", batch)
                                    .modelAttribute("state", requireNonNullElse(fields.text("state"), ""))
                                    .modelAttribute(
                                            "minions",
                                            rows.stream().limit(MINION_PAGE).toList())
                                    .modelAttribute(
                                            "after",
                                            rows.size() > MINION_PAGE
                                                    ? rows.get(MINION_PAGE - 1)
                                                            .id()
                                                            .value()
                                                    : "")
                                    .build();
                        }));
    }

    @GetMapping("/batches/{jid}/minion")
    Mono<Rendering> minion(@PathVariable String jid, @RequestParam String id, @AuthenticationPrincipal Account caller) {
        return queries.get(BatchQueries.jid(jid))
                .flatMap(batch -> queries.minion(batch, id)
                        .map(work -> Rendering.view("minion")
                                .modelAttribute("batch", batch)
                                .modelAttribute("minion", work.minion())
                                .modelAttribute(
                                        "attempt",
                                        work.work() == null ? 0 : work.work().attempt())
                                .modelAttribute(
                                        "attempts",
                                        work.attempts().stream()
                                                .sorted(Comparator.comparing(AttemptView::startedAt)
                                                        .reversed())
                                                .map(attempt -> show(
                                                        batch, attempt, caller.operates(batch.master(), batch.fun())))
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
