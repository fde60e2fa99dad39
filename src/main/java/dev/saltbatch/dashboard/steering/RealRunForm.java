package dev.saltbatch.dashboard.steering;

import dev.saltbatch.batch.model.Jid;
import dev.saltbatch.dashboard.Forms;
import dev.saltbatch.dashboard.Labels;
import dev.saltbatch.dashboard.ReaderZone;
import dev.saltbatch.dashboard.ShownRollout;
import dev.saltbatch.dashboard.ShownSteps;
import dev.saltbatch.request.RequestReader;
import dev.saltbatch.request.RequestRefused;
import dev.saltbatch.rollout.RealRunRequest;
import dev.saltbatch.rollout.RealRuns;
import dev.saltbatch.rollout.RolloutQueries;
import dev.saltbatch.salt.format.YamlWriter;
import dev.saltbatch.security.Account;
import java.util.Map;
import org.springframework.security.core.annotation.AuthenticationPrincipal;
import org.springframework.stereotype.Controller;
import org.springframework.web.bind.annotation.GetMapping;
import org.springframework.web.bind.annotation.PathVariable;
import org.springframework.web.bind.annotation.PostMapping;
import org.springframework.web.reactive.result.view.Rendering;
import org.springframework.web.server.ServerWebExchange;
import reactor.core.publisher.Mono;

/** The form that repeats a dry run for real. It starts nothing if a retry of the dry run has followed since it was shown. */
@Controller
record RealRunForm(RolloutQueries rollouts, RealRuns realRuns) {
    @GetMapping("/rollouts/{jid}/confirm/for-real")
    Mono<Rendering> confirm(@PathVariable String jid, @AuthenticationPrincipal Account caller) {
        return show(RolloutQueries.id(jid), Map.of(), caller).map(Rendering.Builder::build);
    }

    private Mono<Rendering.Builder<?>> show(Jid id, Map<String, String> form, Account caller) {
        return rollouts.get(id)
                .flatMap(rollout -> realRuns.minions(id, caller)
                        .map(minions -> Rendering.view("for-real")
                                .modelAttribute("rollout", new ShownRollout(rollout))
                                .modelAttribute("batch", rollout.first())
                                .modelAttribute("minions", minions)
                                .modelAttribute("form", form))
                        .flatMap(page -> rollout.phased() == null
                                ? realRuns.work(rollout.id(), caller)
                                        .map(work -> page.modelAttribute("steps", ShownSteps.of(work)))
                                : realRuns.request(rollout.id(), caller)
                                        .map(request -> page.modelAttribute("request", YamlWriter.write(request)))));
    }

    @PostMapping("/rollouts/{jid}/for-real")
    Mono<Rendering> start(
            @PathVariable String jid, @AuthenticationPrincipal Account caller, ServerWebExchange exchange) {
        Jid id = RolloutQueries.id(jid);
        return Forms.of(exchange)
                .flatMap(form -> rollouts.get(id)
                        .flatMap(rollout -> {
                            if (!rollout.revision().equals(form.get("revision"))) {
                                throw RequestRefused.wrongState(Forms.overtaken("dry run"));
                            }
                            Map<String, Object> body = Forms.commentAndCredentials(form);
                            body.putAll(ReaderZone.withOffsets(
                                    Forms.only(form, "not_before", "not_after"), ReaderZone.of(exchange)));
                            return realRuns.start(id, RequestReader.read(body, RealRunRequest.class), caller);
                        })
                        .map(started -> Forms.goTo(started.batch()))
                        .onErrorResume(
                                RequestRefused::isForCaller,
                                error -> show(id, form, caller)
                                        .map(page -> Forms.again(page, error, Labels.message(error)))));
    }
}
