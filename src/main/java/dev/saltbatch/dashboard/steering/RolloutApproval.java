package dev.saltbatch.dashboard.steering;

import static java.util.Objects.requireNonNull;

import dev.saltbatch.batch.model.Jid;
import dev.saltbatch.batch.state.Command;
import dev.saltbatch.dashboard.Forms;
import dev.saltbatch.dashboard.ShownPhases;
import dev.saltbatch.request.RequestReader;
import dev.saltbatch.request.RequestRefused;
import dev.saltbatch.rollout.RolloutPreviews;
import dev.saltbatch.rollout.RolloutQueries;
import dev.saltbatch.rollout.RolloutSteering;
import dev.saltbatch.rollout.RolloutView;
import dev.saltbatch.rollout.rules.Round;
import dev.saltbatch.salt.format.YamlWriter;
import dev.saltbatch.security.Account;
import dev.saltbatch.steering.BatchSteering;
import java.util.Map;
import org.springframework.security.core.annotation.AuthenticationPrincipal;
import org.springframework.stereotype.Controller;
import org.springframework.web.bind.annotation.GetMapping;
import org.springframework.web.bind.annotation.PathVariable;
import org.springframework.web.bind.annotation.PostMapping;
import org.springframework.web.reactive.result.view.Rendering;
import org.springframework.web.server.ServerWebExchange;
import reactor.core.publisher.Mono;

/** The approver's form for a rollout with phases or masters, and the same preview without the form. Neither pings anybody. */
@Controller
record RolloutApproval(
        RolloutQueries rollouts, RolloutSteering steering, RolloutPreviews previews, LastApproval.Finder lastApproval) {

    @GetMapping({"/rollouts/{jid}/confirm/approve", "/rollouts/{jid}/preview"})
    Mono<Rendering> confirm(
            @PathVariable String jid, @AuthenticationPrincipal Account caller, ServerWebExchange exchange) {
        boolean decides = exchange.getRequest().getPath().value().endsWith("/approve");
        return rollouts.get(RolloutQueries.id(jid))
                .doOnNext(
                        decides ? rollout -> rollout.requireOperator(caller) : rollout -> rollout.requireOpenTo(caller))
                .flatMap(rollout -> rollout.phased() == null
                        ? Mono.just(Rendering.redirectTo("/batches/"
                                        + rollout.latest().jid() + (decides ? "/confirm/approve" : "/preview"))
                                .build())
                        : show(rollout, decides, Map.of(), caller)
                                .map(Rendering.Builder::build)
                                .defaultIfEmpty(Forms.goTo(rollout)));
    }

    /** Empty if it waits for no approval. */
    private Mono<Rendering.Builder<?>> show(
            RolloutView rollout, boolean decides, Map<String, String> form, Account caller) {
        if (!rollout.awaitsApproval()) {
            return Mono.empty();
        }
        Round round = requireNonNull(rollout.phased()).round();
        Rendering.Builder<?> page = Rendering.view("approve-phases")
                .model(Map.of(
                        "view", rollout, "batch", rollout.first(), "round", round, "decides", decides, "form", form));
        rollout.whyNotApprover(caller).ifPresent(why -> page.modelAttribute("objection", why));
        return previews.ofWaiting(rollout, caller)
                .map(plan -> page.modelAttribute("phased", ShownPhases.of(plan, plan.mask()::over))
                        .modelAttribute("request", YamlWriter.write(plan.mask().overRequest())))
                .then(lastApproval.before(rollout.first(), caller))
                .map(last -> page.modelAttribute("last", last))
                .thenReturn(page);
    }

    @PostMapping("/rollouts/{jid}/approve")
    Mono<Rendering> decide(
            @PathVariable String jid, @AuthenticationPrincipal Account caller, ServerWebExchange exchange) {
        Jid id = RolloutQueries.id(jid);
        return Forms.of(exchange).flatMap(form -> {
            Map<String, Object> body = Forms.only(form, "comment");
            body.put("pause_id", form.getOrDefault("pause_id", "none"));
            Command.Kind kind = form.containsKey("refuse") ? Command.Kind.REFUSE : Command.Kind.APPROVE;
            return Mono.defer(() ->
                            steering.decide(id, kind, RequestReader.read(body, BatchSteering.Answer.class), caller))
                    .map(steered -> Forms.after(
                            steered.applied(), "/rollouts/" + steered.rollout().id(), exchange))
                    .onErrorResume(
                            RequestRefused::isForCaller,
                            error -> rollouts.get(id)
                                    .filter(rollout -> rollout.phased() != null)
                                    .flatMap(rollout -> show(rollout, true, form, caller))
                                    .map(page -> Forms.again(page, error, Forms.explain(error, "rollout")))
                                    .switchIfEmpty(Mono.error(error)));
        });
    }
}
