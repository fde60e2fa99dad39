package dev.saltbatch.dashboard;

import dev.saltbatch.batch.model.MinionId;
import dev.saltbatch.batch.model.MinionState;
import dev.saltbatch.batch.model.Text;
import dev.saltbatch.batch.spec.StepTitle;
import dev.saltbatch.events.BatchEvents;
import dev.saltbatch.query.AttemptView;
import dev.saltbatch.query.BatchQueries;
import dev.saltbatch.query.BatchView;
import dev.saltbatch.query.MinionView;
import dev.saltbatch.request.Fields;
import dev.saltbatch.request.RequestRefused;
import dev.saltbatch.rollout.RolloutQueries;
import dev.saltbatch.salt.format.Highstate;
import dev.saltbatch.security.Account;
import dev.saltbatch.summary.Summaries;
import java.time.Duration;
import java.util.Comparator;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.function.BiFunction;
import java.util.function.Predicate;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;
import org.springframework.security.core.annotation.AuthenticationPrincipal;
import org.springframework.stereotype.Controller;
import org.springframework.web.bind.annotation.GetMapping;
import org.springframework.web.bind.annotation.PathVariable;
import org.springframework.web.bind.annotation.RequestHeader;
import org.springframework.web.bind.annotation.RequestParam;
import org.springframework.web.bind.annotation.ResponseBody;
import org.springframework.web.reactive.result.view.Rendering;
import reactor.core.publisher.Mono;
import tools.jackson.databind.json.JsonMapper;

/** The pages that show one batch. Each holds the id of an event from before it was read, so its script can wait for the next. */
@Controller
record BatchPages(
        BatchQueries queries,
        BatchEvents events,
        Summaries summaries,
        Overviews overviews,
        BatchSteps steps,
        RolloutQueries rollouts) {
    private static final int MINION_PAGE = 200;
    private static final int GROUP_PAGE = 50;
    private static final Duration LONGEST_WAIT = Duration.ofSeconds(2);
    private static final Comparator<AttemptView> LATEST_FIRST = Comparator.comparingInt(AttemptView::step)
            .thenComparingInt(AttemptView::attempt)
            .reversed();

    /** An attempt, with its return as states or as text. */
    public record Shown(
            AttemptView attempt,
            StepTitle step,
            @Nullable Highstate states,
            @Nullable String text) {}

    /** {@code fill} adds to the model what this page needs. */
    private Mono<Rendering> page(
            String view, String jid, Account caller, BiFunction<BatchView, Rendering.Builder<?>, Mono<?>> fill) {
        Mono<BatchView> read = queries.get(BatchQueries.jid(jid));
        return read.flatMap(first -> events.latest(first.master()))
                .zipWhen(after -> read)
                .flatMap(both -> {
                    BatchView batch = both.getT2();
                    Rendering.Builder<?> page = Rendering.view(view)
                            .modelAttribute("batch", batch)
                            .modelAttribute("after", both.getT1())
                            .modelAttribute("steers", caller.operates(batch.master(), batch.fun()))
                            .modelAttribute("halts", batch.mayBeHaltedBy(caller))
                            .modelAttribute(
                                    "approves", batch.whyNotApprover(caller).isEmpty());
                    return fill.apply(batch, page).then(Mono.fromSupplier(page::build));
                });
    }

    /** A rollout also changes without any event of this batch, so a page that shows one sends the digest that it has {@code seen}. */
    @GetMapping("/batches/{jid}/changes")
    @ResponseBody
    Mono<Long> awaitChange(
            @PathVariable String jid, @RequestParam long after, @RequestParam(defaultValue = "") String seen) {
        return queries.get(BatchQueries.jid(jid))
                .flatMap(batch -> events.awaitEvent(batch, after, LONGEST_WAIT)
                        .flatMap(next -> seen.isEmpty() || next < 0
                                ? Mono.just(next)
                                : rolloutOf(batch)
                                        .map(now -> now.digest().equals(seen) ? next : -1L)
                                        .defaultIfEmpty(next)));
    }

    private Mono<ShownRollout> rolloutOf(BatchView batch) {
        return rollouts.of(batch).map(ShownRollout::new);
    }

    /** A refresh leaves out the request, which never changes and may be long. */
    @GetMapping({"/batches/{jid}", "/batches/{jid}/"})
    Mono<Rendering> batch(
            @PathVariable String jid,
            @RequestParam(defaultValue = "") String q,
            @RequestHeader(name = "X-Requested-With", required = false) @Nullable String byScript,
            @AuthenticationPrincipal Account caller) {
        return page("batch", jid, caller, (batch, page) -> {
            Mono<?> request = byScript != null ? Mono.empty() : showSteps(batch, caller, page);
            page.modelAttribute("q", q);
            return queries.history(batch)
                    .map(history -> page.modelAttribute("history", history))
                    .then(rolloutOf(batch).map(rollout -> page.modelAttribute("rollout", rollout)))
                    .then(request)
                    .then(overviews.of(batch, caller, false))
                    .map(overview -> {
                        List<MinionView> found = q.isBlank() && overview.map() != null
                                ? List.of()
                                : matching(overview, q).toList();
                        return page.modelAttribute("overview", overview)
                                .modelAttribute("found", found.size())
                                .modelAttribute("tiles", found.subList(0, Math.min(found.size(), Overview.MOST_TILES)));
                    });
        });
    }

    private Mono<?> showSteps(BatchView batch, Account caller, Rendering.Builder<?> page) {
        return steps.of(batch, caller)
                .doOnError(
                        RequestRefused.class,
                        lost -> page.modelAttribute("unreadable", String.valueOf(lost.getMessage())))
                .onErrorComplete(RequestRefused.class)
                .switchIfEmpty(Mono.fromSupplier(() -> ShownSteps.withoutArguments(batch)))
                .map(shown -> page.modelAttribute("steps", shown));
    }

    private static Stream<MinionView> matching(Overview overview, String typed) {
        var search = new NameSearch(typed);
        return overview.minions().stream().filter(minion -> search.test(minion.id()));
    }

    @GetMapping("/batches/{jid}/summary")
    Mono<Rendering> summary(
            @PathVariable String jid,
            @RequestParam(defaultValue = "0") int from,
            @AuthenticationPrincipal Account caller) {
        var wanted = new Summaries.Wanted(Math.max(0, from), GROUP_PAGE, true, 1 << 20);
        return page("summary", jid, caller, (batch, page) -> {
            page.modelAttribute("end", from + GROUP_PAGE);
            return rolloutOf(batch)
                    .map(rollout -> page.modelAttribute("rollout", rollout))
                    .then(summaries.of(batch, caller, wanted))
                    .map(summary -> page.modelAttribute("summary", summary));
        });
    }

    /** {@code like} and {@code state_key} each choose a group of the summary. */
    @GetMapping("/batches/{jid}/minions")
    Mono<Rendering> minions(
            @PathVariable String jid,
            @RequestParam Map<String, String> query,
            @AuthenticationPrincipal Account caller) {
        var fields = new Fields(query);
        String state =
                fields.get("state").text() == null ? "" : fields.get("state").choice("", Text.words(MinionState.class));
        String like = fields.get("like").text();
        String stateKey = fields.get("state_key").text();
        int from =
                fields.get("from").integer(0, Integer.MAX_VALUE - MINION_PAGE).orElse(0);
        return page("minions", jid, caller, (batch, page) -> {
            Mono<List<MinionId>> group = like != null
                    ? summaries.minionsLike(batch, like)
                    : stateKey != null ? summaries.minionsWithState(batch, stateKey, caller) : Mono.empty();
            Mono<Predicate<MinionId>> inGroup = group.<Predicate<MinionId>>map(names -> new HashSet<>(names)::contains)
                    .defaultIfEmpty(any -> true);
            return overviews.of(batch, caller, true).zipWith(inGroup, (overview, wanted) -> {
                List<MinionView> found = matching(overview, query.getOrDefault("q", ""))
                        .filter(minion -> wanted.test(minion.id())
                                && (state.isEmpty() || Text.word(minion.state()).equals(state)))
                        .toList();
                return page.modelAttribute("overview", overview)
                        .modelAttribute("query", query)
                        .modelAttribute("state", state)
                        .modelAttribute("ofGroup", like != null || stateKey != null)
                        .modelAttribute("found", found.size())
                        .modelAttribute("end", from + MINION_PAGE)
                        .modelAttribute(
                                "minions",
                                found.stream().skip(from).limit(MINION_PAGE).toList());
            });
        });
    }

    @GetMapping("/batches/{jid}/minion")
    Mono<Rendering> minion(@PathVariable String jid, @RequestParam String id, @AuthenticationPrincipal Account caller) {
        BiFunction<BatchView, Rendering.Builder<?>, Mono<?>> fill =
                (batch, page) -> queries.minion(batch, id).map(details -> {
                    List<Shown> attempts = details.attempts().stream()
                            .sorted(LATEST_FIRST)
                            .map(attempt -> show(batch, attempt, batch.isOpenTo(caller)))
                            .toList();
                    int atWork = details.work() == null ? 0 : details.work().attempt();
                    return page.model(Map.of("minion", details.minion(), "attempt", atWork, "attempts", attempts));
                });
        return page("minion", jid, caller, fill);
    }

    private static Shown show(BatchView batch, AttemptView attempt, boolean withReturn) {
        StepTitle step = batch.step(attempt.step());
        if (!withReturn || attempt.returnJson() == null) {
            return new Shown(attempt, step, null, null);
        }
        Object value = JsonMapper.shared().readValue(attempt.returnJson(), Object.class);
        Highstate states = Highstate.of(value).orElse(null);
        return new Shown(attempt, step, states, states == null ? Highstate.text(value) : null);
    }
}
