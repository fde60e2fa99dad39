package dev.saltbatch.dashboard.steering;

import dev.saltbatch.batch.model.BatchKind;
import dev.saltbatch.batch.model.Jid;
import dev.saltbatch.dashboard.Forms;
import dev.saltbatch.dashboard.ShownRollout;
import dev.saltbatch.dashboard.ShownSteps;
import dev.saltbatch.query.BatchQueries;
import dev.saltbatch.query.BatchView;
import dev.saltbatch.request.RequestReader;
import dev.saltbatch.request.RequestRefused;
import dev.saltbatch.rollout.Retries;
import dev.saltbatch.rollout.Rollbacks;
import dev.saltbatch.rollout.RolloutPreviews;
import dev.saltbatch.rollout.RolloutQueries;
import dev.saltbatch.rollout.RolloutView;
import dev.saltbatch.rollout.rules.RetryRequest;
import dev.saltbatch.rollout.rules.RollbackRequest;
import dev.saltbatch.rollout.standing.End;
import dev.saltbatch.rollout.standing.Standing;
import dev.saltbatch.salt.format.YamlWriter;
import dev.saltbatch.security.Account;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.function.Function;
import org.springframework.security.core.annotation.AuthenticationPrincipal;
import org.springframework.stereotype.Controller;
import org.springframework.web.bind.annotation.GetMapping;
import org.springframework.web.bind.annotation.PathVariable;
import org.springframework.web.bind.annotation.PostMapping;
import org.springframework.web.bind.annotation.RequestParam;
import org.springframework.web.reactive.result.view.Rendering;
import org.springframework.web.server.ServerWebExchange;
import reactor.core.publisher.Mono;

/**
 * The forms that retry a rollout, run just its clean-up and roll it back, from its own page or from a batch's. Each holds the revision of the rollout that
 * its minions were counted in, and starts nothing at another.
 */
@Controller
record FollowUpForms(
        BatchQueries queries, RolloutQueries rollouts, Retries retries, Rollbacks rollbacks, RolloutPreviews requests) {
    private static final String ACTION = "{action:retry|rollback|cleanup}";

    /** What a form is about. {@code batch} is the one whose page it came from, or the first if that was the rollout's page. */
    private record Subject(RolloutView rollout, BatchView batch, String page, boolean retries, boolean cleansUp) {
        boolean undoes() {
            return !retries || batch.kind() == BatchKind.ROLLBACK;
        }

        /** The batch whose request is run again. */
        BatchView repeated() {
            return batch.kind() == BatchKind.ROLLBACK ? batch : rollout.first();
        }

        ShownSteps stepsOf(BatchQueries.Work work) {
            if (cleansUp) {
                return ShownSteps.ofCleanup(work);
            }
            return undoes() && repeated().kind() != BatchKind.ROLLBACK
                    ? ShownSteps.ofRollback(work)
                    : ShownSteps.of(work.spec(), work.mask()::over);
        }
    }

    private Mono<Subject> subject(String jid, String action, Account caller, ServerWebExchange exchange) {
        Jid id = BatchQueries.jid(jid);
        boolean cleansUp = action.equals("cleanup");
        boolean ofBatch = !cleansUp && exchange.getRequest().getPath().value().startsWith("/batches/");
        return queries.getToOperate(id, caller)
                .zipWhen(
                        batch -> rollouts.get(id),
                        (batch, rollout) -> new Subject(
                                rollout,
                                ofBatch ? batch : rollout.first(),
                                ofBatch ? "/batches/" + id : "/rollouts/" + rollout.id(),
                                !action.equals("rollback")
                                        && !(ofBatch
                                                && batch.phaseNumber() != null
                                                && batch.kind() == BatchKind.ROLLBACK),
                                cleansUp));
    }

    @GetMapping({"/batches/{jid}/confirm/" + ACTION, "/rollouts/{jid}/confirm/" + ACTION})
    Mono<Rendering> confirm(
            @PathVariable String jid,
            @PathVariable String action,
            @RequestParam(defaultValue = "") String like,
            @AuthenticationPrincipal Account caller,
            ServerWebExchange exchange) {
        return subject(jid, action, caller, exchange)
                .flatMap(subject -> show(subject, like.isBlank() ? Map.of() : Map.of("like", like), caller))
                .map(Rendering.Builder::build);
    }

    /** The minions are counted after the rollout was read, so the revision is never newer than the counts. */
    private Mono<Rendering.Builder<?>> show(Subject subject, Map<String, String> form, Account caller) {
        var rollout = new ShownRollout(subject.rollout());
        Jid jid = subject.batch().jid();
        Mono<Map<End, Integer>> counts = !rollout.isIdle()
                ? Mono.just(Map.of())
                : subject.retries() ? retries.choices(jid, form.get("like"), caller) : rollbacks.choices(jid, caller);
        Mono<?> steps = subject.rollout().phased() != null
                ? requests.request(subject.rollout(), caller).map(YamlWriter::write)
                : queries.work(subject.repeated(), caller).map(subject::stepsOf);
        return counts.zipWith(
                steps,
                (counted, shown) -> Rendering.view(subject.cleansUp() ? "cleanup" : "follow-up")
                        .modelAttribute(shown instanceof String ? "request" : "steps", shown)
                        .modelAttribute("rollout", rollout)
                        .modelAttribute("batch", subject.repeated())
                        .modelAttribute("here", subject.page())
                        .modelAttribute("retries", subject.retries())
                        .modelAttribute("undoes", subject.undoes())
                        .modelAttribute("calendar", calendarOf(subject).orElse(""))
                        .modelAttribute("choices", Choice.of(counted, wordsOf(subject), form))
                        .modelAttribute("form", form));
    }

    private static Function<End, String> wordsOf(Subject subject) {
        if (subject.retries() && subject.undoes()) {
            return Choice::inRollback;
        }
        boolean mixed = subject.rollout().count(Standing.ROLLBACK_FAILED) > 0;
        return end -> mixed && end == End.FAILED ? "failed, in the change or in its rollback" : Choice.inRollout(end);
    }

    /** A retry keeps to the calendar that the same work has had last. Each phase keeps its own. */
    private static Optional<String> calendarOf(Subject subject) {
        return subject.rollout().batches().stream()
                .filter(batch -> batch.phaseNumber() == null
                        && subject.retries()
                        && (batch.kind() == BatchKind.ROLLBACK) == subject.undoes())
                .map(BatchView::calendar)
                .filter(Objects::nonNull)
                .reduce((earlier, later) -> later);
    }

    @PostMapping({"/batches/{jid}/" + ACTION, "/rollouts/{jid}/" + ACTION})
    Mono<Rendering> start(
            @PathVariable String jid,
            @PathVariable String action,
            @AuthenticationPrincipal Account caller,
            ServerWebExchange exchange) {
        Mono<Subject> read = subject(jid, action, caller, exchange);
        return Forms.of(exchange)
                .flatMap(form -> read.flatMap(subject -> start(subject, form, caller))
                        .map(started -> Forms.goTo(started))
                        .onErrorResume(
                                RequestRefused::isForCaller,
                                error -> read.flatMap(subject -> show(subject, form, caller))
                                        .map(page -> Forms.again(page, error, Forms.explain(error, "rollout")))));
    }

    private Mono<BatchView> start(Subject subject, Map<String, String> form, Account caller) {
        Jid jid = subject.batch().jid();
        String revision = form.getOrDefault("revision", "none");
        Map<String, Object> body = Forms.commentAndCredentials(form);
        body.putAll(Forms.only(form, "forgive"));
        if (subject.cleansUp()) {
            body.put("cleanup", true);
        } else if (!Choice.needsNone(form)) {
            body.put("states", Choice.ticked(form));
        }
        if (!subject.retries()) {
            return rollbacks.rollBackAt(revision, jid, RequestReader.read(body, RollbackRequest.class), caller);
        }
        body.putAll(Forms.only(form, "like", "from_step"));
        if (calendarOf(subject).isPresent()) {
            body.put("calendar", form.getOrDefault("calendar", ""));
        }
        return retries.retryAt(revision, jid, RequestReader.read(body, RetryRequest.class), caller);
    }
}
