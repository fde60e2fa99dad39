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
import dev.saltbatch.rollout.Retries;
import dev.saltbatch.rollout.Rollbacks;
import dev.saltbatch.rollout.rules.End;
import dev.saltbatch.rollout.rules.RetryRequest;
import dev.saltbatch.rollout.rules.RollbackRequest;
import dev.saltbatch.security.Account;
import dev.saltbatch.steering.BatchSteering;
import dev.saltbatch.submission.Previews;
import java.util.List;
import java.util.Map;
import java.util.Set;
import org.jspecify.annotations.Nullable;
import org.springframework.security.core.annotation.AuthenticationPrincipal;
import org.springframework.stereotype.Controller;
import org.springframework.web.bind.annotation.GetMapping;
import org.springframework.web.bind.annotation.PathVariable;
import org.springframework.web.bind.annotation.PostMapping;
import org.springframework.web.bind.annotation.RequestParam;
import org.springframework.web.reactive.result.view.Rendering;
import org.springframework.web.server.ServerWebExchange;
import reactor.core.publisher.Mono;

/** The forms that steer a batch. Each ends at the batch's page, or shows itself again with what was typed. */
@Controller
record SteeringForms(
        BatchQueries queries, BatchSteering commands, Retries retries, Rollbacks rollbacks, Previews previews) {
    private static final Set<String> ACTIONS =
            Set.of("pause", "resume", "approve", "cancel", "kill", "change", "retry", "rollback");
    private static final List<String> CHOSEN =
            List.of("succeeded", "failed", "down", "skipped", "rolled_back", "timed_out");

    @GetMapping("/batches/{jid}/confirm/{action}")
    Mono<Rendering> confirm(
            @PathVariable String jid,
            @PathVariable String action,
            @RequestParam(required = false) @Nullable String like,
            @AuthenticationPrincipal Account caller) {
        return show(BatchQueries.jid(jid), known(action), like == null ? Map.of() : Map.of("like", like), caller)
                .map(Rendering.Builder::build)
                .defaultIfEmpty(Forms.goTo(new Jid(jid)));
    }

    private static String known(String action) {
        if (!ACTIONS.contains(action)) {
            throw new RequestRefused(RequestRefused.Kind.NOT_FOUND, "There is no such action.");
        }
        return action;
    }

    /** Empty if the batch is past that action, as it is after a second click. */
    private Mono<Rendering.Builder<?>> show(Jid jid, String action, Map<String, String> form, Account caller) {
        boolean startsBatch = action.matches("retry|rollback");
        Command.Kind kind = startsBatch ? Command.Kind.CHANGE : Text.constant(Command.Kind.class, action);
        return commands.getToSteer(jid, kind, caller)
                .filter(batch -> startsBatch
                        ? batch.status().state().isFinished()
                        : kind == Command.Kind.APPROVE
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
                    if (action.equals("rollback")) {
                        return rollbacks
                                .choices(jid, caller)
                                .map(counts -> page.modelAttribute("choices", choices(counts, form)));
                    }
                    return !action.equals("retry")
                            ? Mono.just(page)
                            : Mono.zip(retries.choices(jid, form.get("like"), caller), queries.retriesOf(batch))
                                    .map(read -> page.modelAttribute("choices", choices(read.getT1(), form))
                                            .modelAttribute("retries", read.getT2()));
                });
    }

    /** The minions in one state that a retry could take. */
    public record Choice(End state, int count, boolean ticked) {}

    private static List<Choice> choices(Map<End, Integer> counts, Map<String, String> form) {
        return CHOSEN.stream()
                .map(word -> Text.constant(End.class, word))
                .filter(state -> counts.getOrDefault(state, 0) > 0)
                .map(state -> new Choice(
                        state,
                        counts.getOrDefault(state, 0),
                        form.containsKey("sent") ? form.containsKey(Text.word(state)) : state != End.TIMED_OUT))
                .toList();
    }

    @PostMapping("/batches/{jid}/{action}")
    Mono<Rendering> act(
            @PathVariable String jid,
            @PathVariable String action,
            @AuthenticationPrincipal Account caller,
            ServerWebExchange exchange) {
        Jid id = BatchQueries.jid(jid);
        known(action);
        return Forms.of(exchange)
                .flatMap(form -> queries.get(id)
                        .flatMap(batch -> carryOut(batch, action, form, caller))
                        .map(Forms::goTo)
                        .onErrorResume(
                                RequestRefused::isForCaller,
                                error -> show(id, action, form, caller)
                                        .map(page -> page.status(RequestRefused.statusOf(error))
                                                .modelAttribute("problem", explain(error))
                                                .build())
                                        .defaultIfEmpty(Forms.goTo(id))));
    }

    private static String explain(Throwable error) {
        boolean overtaken =
                error instanceof RequestRefused refusal && refusal.kind() == RequestRefused.Kind.NEWER_PAUSE;
        return overtaken
                ? "The batch has changed since you looked, so that click did nothing. This is how it stands now."
                : Labels.message(error);
    }

    /** Returns the batch to go to. */
    private Mono<Jid> carryOut(BatchView batch, String action, Map<String, String> form, Account caller) {
        Jid jid = batch.jid();
        Map<String, Object> body = Forms.only(form, "comment");
        if (form.containsKey("password")) {
            body.put("credentials", Forms.only(form, "username", "password", "eauth"));
        }
        return switch (action) {
            case "retry" -> retry(batch, form, body, caller);
            case "rollback" -> {
                body.put("states", ticked(form));
                yield rollbacks
                        .rollBack(jid, RequestReader.read(body, RollbackRequest.class), caller)
                        .map(BatchView::jid);
            }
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

    /** A further retry must be asked for by somebody who has seen the latest. */
    private Mono<Jid> retry(BatchView batch, Map<String, String> form, Map<String, Object> body, Account caller) {
        return queries.retriesOf(batch).flatMap(earlier -> {
            if (!earlier.isEmpty() && !earlier.get(0).value().equals(form.get("after"))) {
                return Mono.just(earlier.get(0));
            }
            body.put("states", ticked(form));
            body.putAll(Forms.only(form, "like", "from_step"));
            if (batch.calendar() != null) {
                body.put("calendar", form.getOrDefault("calendar", ""));
            }
            String key = "retry " + batch.jid() + " after " + form.get("after");
            return retries.retry(batch.jid(), RequestReader.read(body, RetryRequest.class), caller, key)
                    .map(BatchView::jid);
        });
    }

    private static List<String> ticked(Map<String, String> form) {
        List<String> states = CHOSEN.stream().filter(form::containsKey).toList();
        if (states.isEmpty()) {
            throw RequestRefused.wrongState("Tick the minions that are to be taken.");
        }
        return states;
    }
}
