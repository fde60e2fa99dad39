package dev.saltbatch.rollout;

import dev.saltbatch.batch.model.Jid;
import dev.saltbatch.batch.model.Reason;
import dev.saltbatch.batch.model.Text;
import dev.saltbatch.rollout.rules.RolloutDecision;
import dev.saltbatch.rollout.rules.RolloutStatus;
import dev.saltbatch.rollout.standing.Standing;
import dev.saltbatch.webhook.RolloutFacts;
import dev.saltbatch.webhook.WebhookStore;
import java.util.List;
import java.util.function.Supplier;
import org.springframework.context.ApplicationEventPublisher;
import org.springframework.stereotype.Component;
import org.springframework.util.function.SingletonSupplier;

/** Tells webhooks and metrics of the lines that a decision adds, in that decision's transaction and once all of it is written. */
@Component
class RolloutAnnouncer {

    private final WebhookStore webhooks;

    private final RolloutQueries views;
    private final ApplicationEventPublisher events;

    RolloutAnnouncer(WebhookStore webhooks, RolloutQueries views, ApplicationEventPublisher events) {
        this.webhooks = webhooks;

        this.views = views;
        this.events = events;
    }

    void announce(Jid id, RolloutDecision decision) {
        Supplier<RolloutView> rollout = SingletonSupplier.of(() -> views.require(id));
        for (RolloutDecision.Line line : decision.history()) {
            webhooks.announceRollout(
                    id.value(),
                    line.number(),
                    line.at(),
                    Text.word(line.kind()),
                    () -> factsOf(rollout.get(), decision.status(), line));
            if (line.kind() == RolloutDecision.Kind.ENDED) {
                events.publishEvent(new RolloutEnded(decision.status().state()));
            }
        }
    }

    private RolloutFacts factsOf(RolloutView rollout, RolloutStatus status, RolloutDecision.Line line) {
        List<String> failed = views.page(rollout, Standing.FAILURES, null, RolloutFacts.NAMED).stream()
                .map(minion -> minion.id().value()
                        + (rollout.masters().size() > 1
                                ? " on " + rollout.batchOf(minion.latestRun()).master()
                                : ""))
                .toList();
        return new RolloutFacts(
                line.by(),
                line.text(),
                line.comment(),
                Text.word(status.state()),
                Reason.textOf(status.reason()),
                Reason.codeOf(status.reason()),
                rollout.latest().jid().value(),
                rollout.approvedBy(),
                rollout.awaited(),
                rollout.waitsUntil(),
                Standing.byName(rollout.counts()),
                failed);
    }
}
