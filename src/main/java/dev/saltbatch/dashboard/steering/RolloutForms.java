package dev.saltbatch.dashboard.steering;

import dev.saltbatch.batch.model.Jid;
import dev.saltbatch.batch.state.Command;
import dev.saltbatch.dashboard.Forms;
import dev.saltbatch.dashboard.ShownRollout;
import dev.saltbatch.request.Comment;
import dev.saltbatch.request.RequestReader;
import dev.saltbatch.request.RequestRefused;
import dev.saltbatch.rollout.RolloutQueries;
import dev.saltbatch.rollout.RolloutSteering;
import dev.saltbatch.rollout.rules.RolloutState;
import dev.saltbatch.security.Account;
import dev.saltbatch.steering.BatchSteering;
import java.util.Map;
import org.springframework.http.HttpStatus;
import org.springframework.security.core.annotation.AuthenticationPrincipal;
import org.springframework.stereotype.Controller;
import org.springframework.web.bind.annotation.GetMapping;
import org.springframework.web.bind.annotation.PathVariable;
import org.springframework.web.bind.annotation.PostMapping;
import org.springframework.web.reactive.result.view.Rendering;
import org.springframework.web.server.ServerWebExchange;
import reactor.core.publisher.Mono;

/** The forms that pause, resume and cancel a rollout, whether a batch of it is at work or it waits for down minions. */
@Controller
record RolloutForms(RolloutQueries rollouts, RolloutSteering steering, TooLate tooLate) {
    @PostMapping("/rollouts/{jid}/pause")
    Mono<Rendering> pause(
            @PathVariable String jid, @AuthenticationPrincipal Account caller, ServerWebExchange exchange) {
        return steering.steer(
                        RolloutQueries.id(jid), Command.Kind.PAUSE, RequestReader.read(Map.of(), Comment.class), caller)
                .map(steered -> after(steered, exchange));
    }

    @PostMapping("/rollouts/{jid}/resume")
    Mono<Rendering> resume(
            @PathVariable String jid, @AuthenticationPrincipal Account caller, ServerWebExchange exchange) {
        return Forms.of(exchange)
                .map(form -> Map.of("pause_id", form.getOrDefault("pause_id", "none")))
                .flatMap(body -> steering.resume(
                        RolloutQueries.id(jid), RequestReader.read(body, BatchSteering.Resumption.class), caller))
                .map(steered -> after(steered, exchange))
                .onErrorMap(
                        RequestRefused.class,
                        refused -> new RequestRefused(refused.kind(), Forms.explain(refused, "rollout")));
    }

    @GetMapping("/rollouts/{jid}/confirm/cancel")
    Mono<Rendering> confirmCancel(@PathVariable String jid, @AuthenticationPrincipal Account caller) {
        return toHalt(RolloutQueries.id(jid), caller)
                .map(rollout -> rollout.view().finishedAt() != null
                        ? Forms.goTo(rollout.view())
                        : cancelForm(rollout, Map.of()).build());
    }

    /** Somebody who has agreed to stop a change has not agreed to stop the rollback that has begun since, or the reverse. */
    @PostMapping("/rollouts/{jid}/cancel")
    Mono<Rendering> cancel(
            @PathVariable String jid, @AuthenticationPrincipal Account caller, ServerWebExchange exchange) {
        Jid id = RolloutQueries.id(jid);
        return toHalt(id, caller)
                .flatMap(rollout -> Forms.of(exchange).flatMap(form -> {
                    if (rollout.view().finishedAt() != null) {
                        return rollout.view().state() == RolloutState.CANCELLED
                                ? Mono.just(Forms.goTo(rollout.view()))
                                : tooLate.show(rollout.view().latest(), Command.Kind.CANCEL);
                    }
                    if (rollout.isRollingBack() != form.containsKey("rollback")) {
                        return Mono.just(cancelForm(rollout, form)
                                .status(HttpStatus.CONFLICT)
                                .modelAttribute("problem", Forms.overtaken("rollout"))
                                .build());
                    }
                    return steering.steer(
                                    id,
                                    Command.Kind.CANCEL,
                                    RequestReader.read(Forms.only(form, "comment"), Comment.class),
                                    caller)
                            .map(steered -> after(steered, exchange));
                }));
    }

    private static Rendering after(RolloutSteering.Steered steered, ServerWebExchange exchange) {
        return Forms.after(steered.applied(), "/rollouts/" + steered.rollout().id(), exchange);
    }

    private Mono<ShownRollout> toHalt(Jid id, Account caller) {
        return rollouts.get(id)
                .doOnNext(rollout -> rollout.requireMayBeHaltedBy(caller))
                .map(ShownRollout::new);
    }

    private static Rendering.Builder<?> cancelForm(ShownRollout rollout, Map<String, String> form) {
        return Rendering.view("cancel").model(Map.of("rollout", rollout, "form", form));
    }
}
