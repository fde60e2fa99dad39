package dev.saltbatch.dashboard;

import dev.saltbatch.batch.model.Jid;
import dev.saltbatch.batch.model.Text;
import dev.saltbatch.batch.spec.Share;
import dev.saltbatch.batch.state.BatchStatus;
import dev.saltbatch.batch.state.Command;
import dev.saltbatch.query.BatchQueries;
import dev.saltbatch.query.BatchView;
import dev.saltbatch.request.BadRequest;
import dev.saltbatch.request.ChangeRequest;
import dev.saltbatch.request.Comment;
import dev.saltbatch.request.RequestReader;
import dev.saltbatch.request.RequestRefused;
import dev.saltbatch.rollout.RolloutQueries;
import dev.saltbatch.security.Account;
import dev.saltbatch.steering.BatchSteering;
import dev.saltbatch.submission.Previews;
import java.util.Map;
import org.springframework.security.core.annotation.AuthenticationPrincipal;
import org.springframework.stereotype.Controller;
import org.springframework.web.bind.annotation.GetMapping;
import org.springframework.web.bind.annotation.PathVariable;
import org.springframework.web.bind.annotation.PostMapping;
import org.springframework.web.reactive.result.view.Rendering;
import org.springframework.web.server.ServerWebExchange;
import reactor.core.publisher.Mono;

/** The forms that steer a batch. Each ends at the batch's page, or shows itself again with what was typed. */
@Controller
record SteeringForms(BatchQueries queries, BatchSteering commands, RolloutQueries rollouts, Previews previews) {
    private static final String ACTION = "{action:pause|resume|approve|cancel|kill|change}";

    @GetMapping("/batches/{jid}/confirm/" + ACTION)
    Mono<Rendering> confirm(
            @PathVariable String jid, @PathVariable String action, @AuthenticationPrincipal Account caller) {
        return show(BatchQueries.jid(jid), action, Map.of(), caller)
                .map(Rendering.Builder::build)
                .defaultIfEmpty(Forms.goTo(new Jid(jid)));
    }

    /** Empty if the batch is past that action, as it is after a second click. */
    private Mono<Rendering.Builder<?>> show(Jid jid, String action, Map<String, String> form, Account caller) {
        Command.Kind kind = Text.constant(Command.Kind.class, action);
        return commands.getToSteer(jid, kind, caller)
                .filter(batch -> kind == Command.Kind.APPROVE
                        ? batch.status().awaitsApproval()
                        : kind.isAllowedIn(batch.status().state()))
                .flatMap(batch -> {
                    Rendering.Builder<?> page = Rendering.view("confirm")
                            .modelAttribute("batch", batch)
                            .modelAttribute("action", action)
                            .modelAttribute("form", form);
                    if (action.equals("approve")) {
                        return Mono.zip(queries.maskedRequest(jid, caller), previews.ofWaiting(jid, caller))
                                .map(read -> page.modelAttribute("request", Formats.fields(read.getT1()))
                                        .modelAttribute("shown", new ShownPlan(read.getT2())));
                    }
                    return rollouts.of(batch)
                            .map(rollout -> page.modelAttribute("rollout", new ShownRollout(rollout)))
                            .then(Mono.<Rendering.Builder<?>>just(page));
                });
    }

    @PostMapping("/batches/{jid}/" + ACTION)
    Mono<Rendering> act(
            @PathVariable String jid,
            @PathVariable String action,
            @AuthenticationPrincipal Account caller,
            ServerWebExchange exchange) {
        Jid id = BatchQueries.jid(jid);

        return Forms.of(exchange)
                .flatMap(form -> queries.get(id)
                        .flatMap(batch -> carryOut(batch, action, form, caller))
                        .map(Forms::goTo)
                        .onErrorResume(
                                RequestRefused::isForCaller,
                                error -> show(id, action, form, caller)
                                        .map(page -> page.status(RequestRefused.statusOf(error))
                                                .modelAttribute("problem", Forms.explain(error, "batch"))
                                                .build())
                                        .defaultIfEmpty(Forms.goTo(id))));
    }

    /** Returns the batch to go to. */
    private Mono<Jid> carryOut(BatchView batch, String action, Map<String, String> form, Account caller) {
        Jid jid = batch.jid();
        Map<String, Object> body = Forms.commentAndCredentials(form);
        return switch (action) {
            case "resume" -> {
                body.put("pause_id", form.getOrDefault("pause_id", "none"));
                yield commands.resume(jid, RequestReader.read(body, BatchSteering.Resumption.class), caller)
                        .thenReturn(jid);
            }
            case "approve" -> {
                body.put("pause_id", form.getOrDefault("pause_id", "none"));
                Command.Kind kind = form.containsKey("refuse") ? Command.Kind.REFUSE : Command.Kind.APPROVE;
                yield commands.decide(jid, kind, RequestReader.read(body, BatchSteering.Answer.class), caller)
                        .thenReturn(jid);
            }
            case "change" -> {
                Map<String, Object> changes = Forms.only(form, ChangeRequest.CHANGEABLE.toArray(String[]::new));
                if (changes.isEmpty()) {
                    throw RequestRefused.wrongState("Fill in what you want to change.");
                }
                warnIfBudgetTrips(batch, form);
                changes.putAll(Forms.only(form, "comment"));
                yield commands.change(jid, ChangeRequest.read(changes), caller).thenReturn(jid);
            }
            default -> {
                Comment why = RequestReader.read(body, Comment.class);
                yield commands.steer(jid, Text.constant(Command.Kind.class, action), why, caller)
                        .thenReturn(jid);
            }
        };
    }

    private static void warnIfBudgetTrips(BatchView batch, Map<String, String> form) {
        BatchStatus status = batch.status();
        int failures = status.counts().failed()
                + status.counts().timedOut()
                - status.checkpoint().budget().forgiven();
        boolean trips = Share.parse(form.getOrDefault("max_failures", ""))
                .filter(most -> most.outOf(status.checkpoint().answered()) < failures)
                .isPresent();
        if (trips && !form.containsKey("trip")) {
            throw new BadRequest(
                    "max_failures",
                    Formats.minions(failures)
                            + " failed or timed out already, so this would stop the batch at once, or pause it if it was started with on_failure: pause. Tick the box if you want that.");
        }
    }
}
