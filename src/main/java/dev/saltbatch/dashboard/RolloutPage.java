package dev.saltbatch.dashboard;

import dev.saltbatch.batch.model.Text;
import dev.saltbatch.events.BatchEvents;
import dev.saltbatch.request.BadRequest;
import dev.saltbatch.request.Fields;
import dev.saltbatch.request.RequestRefused;
import dev.saltbatch.rollout.RolloutPreviews;
import dev.saltbatch.rollout.RolloutQueries;
import dev.saltbatch.rollout.RolloutView;
import dev.saltbatch.rollout.standing.MinionStanding;
import dev.saltbatch.rollout.standing.Standing;
import dev.saltbatch.salt.format.YamlWriter;
import dev.saltbatch.security.Account;
import java.util.List;
import java.util.Map;
import java.util.Set;
import org.jspecify.annotations.Nullable;
import org.springframework.security.core.annotation.AuthenticationPrincipal;
import org.springframework.stereotype.Controller;
import org.springframework.web.bind.annotation.GetMapping;
import org.springframework.web.bind.annotation.PathVariable;
import org.springframework.web.bind.annotation.RequestHeader;
import org.springframework.web.bind.annotation.RequestParam;
import org.springframework.web.reactive.result.view.Rendering;
import reactor.core.publisher.Mono;

/** The page of a rollout. Its script waits for the events of the latest batch, and for changes of the rollout itself. */
@Controller
record RolloutPage(RolloutQueries rollouts, BatchEvents events, RolloutPreviews requests) {
    private static final int MINION_PAGE = 100;

    /** The JID of any of its batches will do. {@code standing} and {@code after} choose the minions that are listed. */
    @GetMapping({"/rollouts/{jid}", "/rollouts/{jid}/"})
    Mono<Rendering> show(
            @PathVariable String jid,
            @RequestParam Map<String, String> query,
            @RequestHeader(name = "X-Requested-With", required = false) @Nullable String byScript,
            @AuthenticationPrincipal Account caller) {
        var fields = new Fields(query);
        Standing standing = fields.get("standing").text() == null
                ? null
                : Text.constant(Standing.class, fields.get("standing").choice("", Text.words(Standing.class)));
        String afterMinion = query.getOrDefault("after", "").isBlank() ? null : query.get("after");

        Mono<RolloutView> read = rollouts.get(RolloutQueries.id(jid));
        return read.flatMap(rollout -> events.latest(rollout.latest().master()))
                .flatMap(
                        event -> read.flatMap(rollout -> page(rollout, standing, afterMinion, caller, byScript != null))
                                .map(page -> page.modelAttribute("after", event).build()));
    }

    private Mono<Rendering.Builder<?>> page(
            RolloutView rollout,
            @Nullable Standing standing,
            @Nullable String afterMinion,
            Account caller,
            boolean isRefresh) {
        if (afterMinion != null && !rollout.isPosition(afterMinion)) {
            throw new BadRequest("after", "is not the name of a minion.");
        }
        Rendering.Builder<?> page = Rendering.view("rollout")
                .modelAttribute("rollout", new ShownRollout(rollout))
                .modelAttribute("batch", rollout.latest())
                .modelAttribute("steers", rollout.objectionTo(caller).isEmpty())
                .modelAttribute("halts", rollout.mayBeHaltedBy(caller))
                .modelAttribute("approves", rollout.whyNotApprover(caller).isEmpty())
                .modelAttribute("narrowed", standing != null || afterMinion != null)
                .modelAttribute("standing", standing == null ? "" : Text.word(standing));
        return Mono.zip(
                        rollouts.minions(
                                rollout, standing == null ? Set.of() : Set.of(standing), afterMinion, MINION_PAGE + 1),
                        rollouts.history(rollout),
                        rollouts.awaited(rollout),
                        requestOf(rollout, caller, isRefresh))
                .map(read -> {
                    List<MinionStanding> minions = read.getT1();
                    return page.modelAttribute(
                                    "minions",
                                    minions.stream().limit(MINION_PAGE).toList())
                            .modelAttribute("more", minions.size() > MINION_PAGE)
                            .modelAttribute("history", read.getT2())
                            .modelAttribute("awaited", read.getT3())
                            .modelAttribute("request", read.getT4());
                });
    }

    /** A rollout of one phase has it on its batch's page. A refresh leaves it out, since it never changes. Empty for those who may not read it. */
    private Mono<String> requestOf(RolloutView rollout, Account caller, boolean isRefresh) {
        return rollout.phased() == null || isRefresh
                ? Mono.just("")
                : requests.request(rollout, caller).map(YamlWriter::write).onErrorReturn(RequestRefused.class, "");
    }
}
