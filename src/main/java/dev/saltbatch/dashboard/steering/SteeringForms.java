package dev.saltbatch.dashboard.steering;

import dev.saltbatch.batch.model.BatchState;
import dev.saltbatch.batch.model.Jid;
import dev.saltbatch.batch.model.Text;
import dev.saltbatch.batch.state.Command;
import dev.saltbatch.dashboard.Forms;
import dev.saltbatch.dashboard.ReaderZone;
import dev.saltbatch.dashboard.ShownPlan;
import dev.saltbatch.dashboard.ShownRollout;
import dev.saltbatch.dashboard.ShownSteps;
import dev.saltbatch.query.BatchQueries;
import dev.saltbatch.query.BatchView;
import dev.saltbatch.request.Comment;
import dev.saltbatch.request.RequestReader;
import dev.saltbatch.request.RequestRefused;
import dev.saltbatch.rollout.RolloutQueries;
import dev.saltbatch.security.Account;
import dev.saltbatch.steering.BatchSteering;
import dev.saltbatch.submission.Previews;
import java.time.ZoneId;
import java.util.Map;
import org.springframework.security.core.annotation.AuthenticationPrincipal;
import org.springframework.stereotype.Controller;
import org.springframework.web.bind.annotation.GetMapping;
import org.springframework.web.bind.annotation.PathVariable;
import org.springframework.web.bind.annotation.PostMapping;
import org.springframework.web.reactive.result.view.Rendering;
import org.springframework.web.server.ServerWebExchange;
import reactor.core.publisher.Mono;

/** The forms that steer a batch. Each ends at the batch's page, shows itself again with what was typed, or says that it came too late. */
@Controller
record SteeringForms(
        BatchQueries queries,
        BatchSteering commands,
        RolloutQueries rollouts,
        Previews previews,
        LastApproval.Finder lastApproval,
        TooLate tooLate) {
    private static final String ACTION = "{action:pause|resume|approve|cancel|kill|change}";

    /** One use of a form. */
    private record Click(Jid jid, String action, Map<String, String> form, Account caller, ZoneId zone) {
        Command.Kind kind() {
            return action.equals("approve") && form.containsKey("refuse")
                    ? Command.Kind.REFUSE
                    : Text.constant(Command.Kind.class, action);
        }
    }

    @GetMapping("/batches/{jid}/confirm/" + ACTION)
    Mono<Rendering> confirm(
            @PathVariable String jid,
            @PathVariable String action,
            @AuthenticationPrincipal Account caller,
            ServerWebExchange exchange) {
        var click = new Click(BatchQueries.jid(jid), action, Map.of(), caller, ReaderZone.of(exchange));
        return queries.get(click.jid())
                .flatMap(batch -> action.equals("approve") && batch.approvesWithItsRollout()
                        ? Mono.just(Rendering.redirectTo("/rollouts/" + batch.rollout() + "/confirm/approve")
                                .build())
                        : show(click).map(Rendering.Builder::build).defaultIfEmpty(Forms.goTo(click.jid())));
    }

    /** Empty if the batch is past that action. */
    private Mono<Rendering.Builder<?>> show(Click click) {
        return commands.getToSteer(click.jid(), click.kind(), click.caller())
                .filter(batch -> click.action().equals("approve")
                        ? batch.status().awaitsApproval()
                        : click.kind().isAllowedIn(batch.status().state()))
                .flatMap(batch -> {
                    Rendering.Builder<?> page = Rendering.view(
                                    switch (click.action()) {
                                        case "approve", "change" -> click.action();
                                        default -> "confirm";
                                    })
                            .model(Map.of("batch", batch, "action", click.action(), "form", click.form()));
                    batch.whyNotApprover(click.caller()).ifPresent(why -> page.modelAttribute("objection", why));
                    return fill(page, batch, click).thenReturn(page);
                });
    }

    private Mono<?> fill(Rendering.Builder<?> page, BatchView batch, Click click) {
        return switch (click.action()) {
            case "approve" ->
                previews.ofWaiting(batch.jid(), click.caller())
                        .map(preview -> page.modelAttribute("shown", ShownPlan.ofWaiting(preview, batch))
                                .modelAttribute("settings", ShownSteps.settingsOf(preview.mask())))
                        .then(lastApproval.before(batch, click.caller()))
                        .map(last -> page.modelAttribute("last", last));
            case "change" -> changeForm(batch, click).map(fields -> page.modelAttribute("fields", fields));
            default -> rollouts.of(batch).map(rollout -> page.modelAttribute("rollout", new ShownRollout(rollout)));
        };
    }

    private Mono<ChangeForm> changeForm(BatchView batch, Click click) {
        return commands.settings(batch).map(settings -> ChangeForm.of(settings, click.form(), click.zone()));
    }

    @PostMapping("/batches/{jid}/" + ACTION)
    Mono<Rendering> act(
            @PathVariable String jid,
            @PathVariable String action,
            @AuthenticationPrincipal Account caller,
            ServerWebExchange exchange) {
        return Forms.of(exchange)
                .map(form -> new Click(BatchQueries.jid(jid), action, form, caller, ReaderZone.of(exchange)))
                .flatMap(click -> Mono.defer(() -> carryOut(click))
                        .map(steered -> Forms.after(steered.applied(), "/batches/" + click.jid(), exchange))
                        .onErrorResume(
                                RequestRefused::isForCaller,
                                error -> show(click)
                                        .map(page -> Forms.again(page, error, Forms.explain(error, "batch")))
                                        .switchIfEmpty(past(click))));
    }

    /** A pause that finds the batch paused has what it wanted. */
    private Mono<Rendering> past(Click click) {
        return queries.get(click.jid())
                .flatMap(batch ->
                        click.kind() == Command.Kind.PAUSE && batch.status().state() == BatchState.PAUSED
                                ? Mono.just(Forms.goTo(click.jid()))
                                : tooLate.show(batch, click.kind()));
    }

    private Mono<BatchSteering.Steered> carryOut(Click click) {
        Map<String, Object> body = Forms.commentAndCredentials(click.form());
        if (click.action().matches("resume|approve")) {
            body.put("pause_id", click.form().getOrDefault("pause_id", "none"));
        }
        return switch (click.action()) {
            case "resume" ->
                commands.resume(click.jid(), RequestReader.read(body, BatchSteering.Resumption.class), click.caller());
            case "approve" ->
                commands.decide(
                        click.jid(),
                        click.kind(),
                        RequestReader.read(body, BatchSteering.Answer.class),
                        click.caller());
            case "change" ->
                queries.getToOperate(click.jid(), click.caller())
                        .flatMap(batch ->
                                changeForm(batch, click).map(fields -> fields.request(batch.status(), click.zone())))
                        .flatMap(change -> commands.change(click.jid(), change, click.caller()));
            default ->
                commands.steer(click.jid(), click.kind(), RequestReader.read(body, Comment.class), click.caller());
        };
    }
}
