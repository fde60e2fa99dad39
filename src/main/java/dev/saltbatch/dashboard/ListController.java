package dev.saltbatch.dashboard;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.saltbatch.batch.model.Glob;
import dev.saltbatch.batch.model.Jid;
import dev.saltbatch.batch.model.Text;
import dev.saltbatch.query.BatchFilter;
import dev.saltbatch.query.BatchQueries;
import dev.saltbatch.request.BadRequest;
import dev.saltbatch.request.Fields;
import dev.saltbatch.request.RequestRefused;
import dev.saltbatch.rollout.RolloutFilter;
import dev.saltbatch.rollout.RolloutQueries;
import dev.saltbatch.rollout.rules.RolloutState;
import dev.saltbatch.security.Account;
import java.net.URLEncoder;
import java.time.Instant;
import java.time.ZoneId;
import java.util.EnumSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.stream.Collectors;
import org.jspecify.annotations.Nullable;
import org.springframework.http.HttpStatus;
import org.springframework.security.core.annotation.AuthenticationPrincipal;
import org.springframework.stereotype.Controller;
import org.springframework.web.bind.annotation.GetMapping;
import org.springframework.web.bind.annotation.RequestParam;
import org.springframework.web.reactive.result.view.Rendering;
import org.springframework.web.server.ServerWebExchange;
import reactor.core.publisher.Flux;
import reactor.core.publisher.Mono;

/** The first page: what needs a person, and the list of rollouts. */
@Controller
record ListController(BatchQueries queries, RolloutQueries rollouts, Needs needs) {
    private static final int PAGE = 25;
    private static final int MOST_WAITING = 10;
    private static final List<String> FILTERS =
            List.of("state", "name", "user", "approved_by", "template", "fun", "minion", "master", "since", "until");
    private static final Set<RolloutState> AT_WORK = EnumSet.of(
            RolloutState.PINGING,
            RolloutState.RUNNING,
            RolloutState.PAUSED,
            RolloutState.STOPPING,
            RolloutState.ROLLING_BACK);
    private static final Set<RolloutState> FINISHED =
            EnumSet.range(RolloutState.SUCCEEDED, RolloutState.ROLLBACK_FAILED);

    /** Rollouts under one heading. {@code more} is the address of the rest, if there are any. */
    public record Part(
            String title,
            List<ShownRollout> rollouts,
            @Nullable String more) {}

    @GetMapping({"/rollouts", "/rollouts/", "/batches", "/batches/"})
    Rendering home(@AuthenticationPrincipal Account caller) {
        return Rendering.redirectTo(caller.isLauncher() ? "/?state=" : "/").build();
    }

    @GetMapping("/")
    Mono<Rendering> list(
            @RequestParam Map<String, String> query,
            @AuthenticationPrincipal Account caller,
            ServerWebExchange exchange) {
        if (caller.isLauncher() && query.isEmpty()) {
            return Mono.just(Rendering.redirectTo("/templates").build());
        }
        boolean filtered = query.values().stream().anyMatch(value -> !value.isBlank());
        var page = Rendering.view("list")
                .modelAttribute("states", RolloutState.values())
                .modelAttribute("query", query)
                .modelAttribute("filtered", filtered);
        Mono<List<Part>> parts = byJid(query.getOrDefault("name", "").strip())
                .switchIfEmpty(parts(query, ReaderZone.of(exchange)))
                .onErrorResume(BadRequest.class, bad -> {
                    page.status(HttpStatus.BAD_REQUEST).modelAttribute("problem", Labels.message(bad));
                    return Mono.just(List.of());
                });
        return (filtered ? Mono.empty() : needs.of(caller).map(groups -> page.modelAttribute("needs", groups)))
                .then(parts)
                .zipWith(
                        queries.masters(),
                        (found, masters) -> page.modelAttribute("parts", found)
                                .modelAttribute("masters", masters)
                                .build());
    }

    /** The rollout that has a batch of that JID, if any. */
    private Mono<List<Part>> byJid(String typed) {
        return Mono.just(typed)
                .filter(Jid::isValid)
                .flatMap(jid -> rollouts.get(new Jid(jid)))
                .onErrorComplete(RequestRefused.class)
                .map(rollout -> List.of(new Part("With that JID", List.of(new ShownRollout(rollout)), null)));
    }

    private Mono<List<Part>> parts(Map<String, String> query, ZoneId zone) {
        int mostWaiting = query.containsKey("part") ? 200 : MOST_WAITING;
        return Flux.concat(
                        Mono.defer(() -> part(query, zone, "At work", AT_WORK, 200)),
                        Mono.defer(() -> part(
                                query,
                                zone,
                                "Waiting for down minions",
                                EnumSet.of(RolloutState.WAITING_FOR_DOWN),
                                mostWaiting)),
                        Mono.defer(
                                () -> part(query, zone, "Scheduled", EnumSet.of(RolloutState.SCHEDULED), mostWaiting)),
                        Mono.defer(() -> part(query, zone, "Ended", FINISHED, PAGE)))
                .filter(part -> !part.rollouts().isEmpty())
                .collectList();
    }

    /** With {@code part} in the query, only that one is shown, from {@code before} on. */
    private Mono<Part> part(Map<String, String> query, ZoneId zone, String title, Set<RolloutState> all, int size) {
        var fields = new Fields(query);
        String state = fields.get("state").text() == null
                ? null
                : fields.get("state").choice("", Text.words(RolloutState.class));
        Set<RolloutState> states = all.stream()
                .filter(one -> state == null || Text.word(one).equals(state))
                .collect(Collectors.toSet());
        if (states.isEmpty() || !query.getOrDefault("part", title).equals(title)) {
            return Mono.empty();
        }
        String before = fields.get("before").text();
        var first = new BatchFilter(
                Set.of(),
                Glob.holding(fields.get("fun").text()),
                Glob.holding(fields.get("minion").text()),
                fields.get("master").text(),
                fields.get("name").text(),
                Glob.holding(fields.get("user").text()),
                time(fields, "since", zone),
                time(fields, "until", zone),
                true,
                null);
        var filter = new RolloutFilter(
                first,
                states,
                fields.get("template").text(),
                Glob.holding(fields.get("approved_by").text()),
                Map.of(),
                null);
        return rollouts.list(filter, before == null ? null : RolloutQueries.id(before), size + 1)
                .map(found -> found.stream().map(ShownRollout::new).toList())
                .map(found -> found.size() <= size
                        ? new Part(title, found, null)
                        : new Part(title, found.subList(0, size), restOf(title, found.get(size - 1), query)));
    }

    private static String restOf(String title, ShownRollout lastShown, Map<String, String> query) {
        String address = "/?part=" + URLEncoder.encode(title, UTF_8) + "&before="
                + lastShown.view().id();
        return FILTERS.stream()
                .filter(query::containsKey)
                .map(name -> "&" + name + "=" + URLEncoder.encode(query.get(name), UTF_8))
                .collect(Collectors.joining("", address, ""));
    }

    private static @Nullable Instant time(Fields fields, String name, ZoneId zone) {
        String text = fields.get(name).text();
        return text == null ? null : ReaderZone.timeOf(name, text, zone);
    }
}
