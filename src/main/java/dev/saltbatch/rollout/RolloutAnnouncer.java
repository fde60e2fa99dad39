package dev.saltbatch.rollout;

import static java.util.Objects.requireNonNullElseGet;

import dev.saltbatch.batch.model.Jid;
import dev.saltbatch.batch.model.Reason;
import dev.saltbatch.batch.model.Text;
import dev.saltbatch.query.BatchView;
import dev.saltbatch.rollout.rules.RolloutDecision;
import dev.saltbatch.rollout.rules.RolloutStatus;
import dev.saltbatch.rollout.rules.Standing;
import dev.saltbatch.webhook.RolloutFacts;
import dev.saltbatch.webhook.WebhookStore;
import java.util.EnumSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import org.springframework.context.ApplicationEventPublisher;
import org.springframework.stereotype.Component;

/** Tells webhooks and metrics of the lines that a decision adds, in that decision's transaction. */
@Component
class RolloutAnnouncer {
    private static final Set<Standing> FAILED = EnumSet.of(Standing.FAILED, Standing.UNKNOWN, Standing.ROLLBACK_FAILED);

    private final WebhookStore webhooks;
    private final RolloutRepository rollouts;
    private final RunStore runs;
    private final ApplicationEventPublisher events;

    RolloutAnnouncer(
            WebhookStore webhooks, RolloutRepository rollouts, RunStore runs, ApplicationEventPublisher events) {
        this.webhooks = webhooks;
        this.rollouts = rollouts;
        this.runs = runs;
        this.events = events;
    }

    void announce(List<BatchView> batches, RolloutDecision decision) {
        String id = batches.get(0).jid().value();
        for (RolloutDecision.Line line : decision.history()) {
            webhooks.announceRollout(
                    id, line.number(), line.at(), Text.word(line.kind()), () -> factsOf(batches, decision, line));
            if (line.kind() == RolloutDecision.Kind.ENDED) {
                events.publishEvent(new RolloutEnded(decision.status().state()));
            }
        }
    }

    private RolloutFacts factsOf(List<BatchView> batches, RolloutDecision decision, RolloutDecision.Line line) {
        RolloutStatus status = decision.status();
        Jid latest = decision.next() != null
                ? decision.next().jid()
                : batches.get(batches.size() - 1).jid();
        Map<Standing, Integer> counts = requireNonNullElseGet(status.counts(), () -> runs.count(batches));
        List<String> failed = FAILED.stream().anyMatch(standing -> counts.getOrDefault(standing, 0) > 0)
                ? runs.page(batches, FAILED, null, RolloutFacts.NAMED).stream()
                        .map(minion -> minion.id().value())
                        .toList()
                : List.of();
        List<String> approvedBy = rollouts
                .findApprovals(List.of(batches.get(0).jid().value()))
                .stream()
                .map(RolloutView.Approval::by)
                .distinct()
                .toList();
        int awaited =
                status.waiting().awaited().size() + status.waiting().back().size();
        return new RolloutFacts(
                line.by(),
                line.text(),
                line.comment(),
                Text.word(status.state()),
                Reason.textOf(status.reason()),
                Reason.codeOf(status.reason()),
                latest.value(),
                approvedBy,
                awaited,
                awaited == 0 ? null : status.waiting().until(),
                Standing.byName(counts),
                failed);
    }
}
