package dev.saltbatch.dashboard;

import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.Objects.requireNonNull;

import dev.saltbatch.batch.model.Text;
import dev.saltbatch.query.BatchFilter;
import dev.saltbatch.query.BatchQueries;
import dev.saltbatch.query.BatchView;
import dev.saltbatch.query.Glob;
import dev.saltbatch.request.BadRequest;
import dev.saltbatch.request.Fields;
import dev.saltbatch.rollout.RolloutFilter;
import dev.saltbatch.rollout.RolloutQueries;
import dev.saltbatch.rollout.rules.RolloutState;
import dev.saltbatch.security.Account;
import java.net.URLEncoder;
import java.time.Instant;
import java.time.LocalDateTime;
import java.time.ZoneOffset;
import java.time.format.DateTimeParseException;
import java.util.EnumSet;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Set;
import java.util.stream.Collectors;
import org.jspecify.annotations.Nullable;
import org.springframework.beans.factory.annotation.Value;
import org.springframework.http.HttpStatus;
import org.springframework.security.core.annotation.AuthenticationPrincipal;
import org.springframework.stereotype.Controller;
import org.springframework.web.bind.annotation.GetMapping;
import org.springframework.web.bind.annotation.RequestParam;
import org.springframework.web.reactive.result.view.Rendering;
import org.springframework.web.server.ServerWebExchange;
import reactor.core.publisher.Flux;
import reactor.core.publisher.Mono;

/** The sign-in, and the list of rollouts. */
@Controller
class ListController {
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

    private final BatchQueries queries;
    private final RolloutQueries rollouts;
    private final boolean singleSignOn;

    ListController(
            BatchQueries queries, RolloutQueries rollouts, @Value("${saltbatch.oidc.client-id:}") String oidcClient) {
        this.queries = queries;
        this.rollouts = rollouts;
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

    @GetMapping({"/rollouts", "/rollouts/", "/batches", "/batches/"})
    Rendering home(@AuthenticationPrincipal Account caller) {
        return Rendering.redirectTo(caller.isLauncher() ? "/?state=" : "/").build();
    }

    @GetMapping("/")
    Mono<Rendering> list(@RequestParam Map<String, String> query, @AuthenticationPrincipal Account caller) {
        if (caller.isLauncher() && query.isEmpty()) {
            return Mono.just(Rendering.redirectTo("/templates").build());
        }
        var page = Rendering.view("list")
                .modelAttribute("states", RolloutState.values())
                .modelAttribute("query", query)
                .modelAttribute("filtered", query.values().stream().anyMatch(value -> !value.isBlank()));
        int mostWaiting = query.containsKey("part") ? 200 : MOST_WAITING;
        return Flux.concat(
                        Mono.defer(() -> part(query, "At work", AT_WORK, 200)),
                        Mono.defer(() -> part(
                                query,
                                "Waiting for down minions",
                                EnumSet.of(RolloutState.WAITING_FOR_DOWN),
                                mostWaiting)),
                        Mono.defer(() -> part(query, "Scheduled", EnumSet.of(RolloutState.SCHEDULED), mostWaiting)),
                        Mono.defer(() -> part(query, "Ended", FINISHED, PAGE)))
                .concatMapIterable(part -> approvalsFirst(part, caller))
                .filter(part -> !part.rollouts().isEmpty())
                .collectList()
                .onErrorResume(BadRequest.class, bad -> {
                    page.status(HttpStatus.BAD_REQUEST).modelAttribute("problem", Labels.message(bad));
                    return Mono.just(List.of());
                })
                .zipWith(
                        queries.masters(),
                        (parts, masters) -> page.modelAttribute("parts", parts)
                                .modelAttribute("masters", masters)
                                .build());
    }

    /** With {@code part} in the query, only that one is shown, from {@code before} on. */
    private Mono<Part> part(Map<String, String> query, String title, Set<RolloutState> all, int size) {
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
                time(fields, "since"),
                time(fields, "until"),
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

    private static @Nullable Instant time(Fields fields, String name) {
        String text = fields.get(name).text();
        try {
            return text == null ? null : LocalDateTime.parse(text).toInstant(ZoneOffset.UTC);
        } catch (DateTimeParseException e) {
            throw fields.bad(name, "give a date and a time, such as 2027-01-31T22:00.");
        }
    }

    /** Takes the rollouts that this person could approve out of a part, and puts them before it. */
    private static List<Part> approvalsFirst(Part part, Account caller) {
        Map<Boolean, List<ShownRollout>> split = part.rollouts().stream().collect(Collectors.partitioningBy(rollout -> {
            BatchView latest = rollout.view().latest();
            return latest.status().awaitsApproval()
                    && latest.whyNotApprover(caller).isEmpty();
        }));
        return List.of(
                new Part("For your approval", requireNonNull(split.get(true)), null),
                new Part(part.title(), requireNonNull(split.get(false)), part.more()));
    }
}
