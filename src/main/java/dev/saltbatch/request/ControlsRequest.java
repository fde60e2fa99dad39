package dev.saltbatch.request;

import static dev.saltbatch.request.Field.KeptBy.ALL;
import static dev.saltbatch.request.Field.KeptBy.NONE;
import static dev.saltbatch.request.Field.KeptBy.RERUN;
import static dev.saltbatch.request.Field.KeptBy.RETRY;
import static dev.saltbatch.request.Param.FIXED;
import static dev.saltbatch.request.Param.SETTING;
import static dev.saltbatch.request.Param.UNGUESSED;
import static java.util.Objects.requireNonNullElse;

import dev.saltbatch.batch.model.Target;
import dev.saltbatch.batch.model.Text;
import dev.saltbatch.batch.spec.Controls;
import dev.saltbatch.batch.spec.Monitoring;
import dev.saltbatch.batch.spec.Order;
import dev.saltbatch.batch.spec.Share;
import dev.saltbatch.batch.spec.Transport;
import dev.saltbatch.batch.spec.WindowSize;
import io.swagger.v3.oas.annotations.media.Schema;
import java.time.Duration;
import java.time.Instant;
import java.util.List;
import org.hibernate.validator.constraints.time.DurationMax;
import org.jspecify.annotations.Nullable;

/** The fields that say when minions start, beyond the window. */
public record ControlsRequest(
        @Field(keptBy = RERUN, param = FIXED, doc = "Pause after each stage until resumed.") @Restricts
        boolean approveStages,

        @Field(keptBy = ALL, param = SETTING, doc = "Refill only when the window is empty.") @Restricts
        boolean waves,

        @Field(keptBy = RERUN, param = SETTING, doc = "Trips when more minions fail or time out.") @Restricts @Nullable
        Share maxFailures,

        @Field(keptBy = RERUN, param = SETTING, doc = "The same as max_failures 0.") @Restricts
        boolean failhard,

        @Field(keptBy = RERUN, param = UNGUESSED, doc = "What follows when max_failures trips.") @Nullable
        OnFailure onFailure,

        @Field(keptBy = RERUN, param = SETTING, doc = "At most max_failures + 1 minions can ever fail.") @Restricts
        boolean strictFailures,

        @Field(keptBy = RERUN, param = UNGUESSED, doc = "The order in which minions start.") @Restricts @Nullable
        Order order,

        @Field(keptBy = RERUN, param = SETTING, doc = "Only this many of those that answered.") @Restricts @Nullable
        WindowSize subset,

        @Field(keptBy = ALL, param = SETTING, doc = "A grain, such as rack or site:row.") @Restricts @Nullable
        String groupBy,

        @Field(keptBy = RERUN, param = SETTING, doc = "Most minions of one group at a time.") @Restricts @Nullable
        WindowSize groupLimit,

        @Field(keptBy = ALL, param = SETTING, doc = "One group after another.") @Restricts
        boolean groupsInTurn,

        @Schema(implementation = String[].class)
        @Field(keptBy = RERUN, param = SETTING, doc = "These groups in this order, and the others first.")
        @Restricts
        Value groupOrder,

        @Field(keptBy = RERUN, param = SETTING, doc = "With more minions down, nobody starts.") @Restricts @Nullable
        Share maxDown,

        @DurationMax(
                days = 366,
                message = "is longer than a year. Give the seconds to wait, such as 604800 for a week.")
        @Field(
                keptBy = RERUN,
                param = SETTING,
                doc = "Minions that were down get the job if they are back within this time.")
        @Nullable
        Duration waitForDown,

        @Field(keptBy = ALL, param = SETTING, doc = "Wait for other batches. Unless given, true.") @Nullable
        Boolean exclusive,

        @Field(keptBy = RETRY, param = UNGUESSED, doc = "Start then.") @Restricts @Nullable
        Instant notBefore,

        @Field(keptBy = RETRY, param = UNGUESSED, doc = "Start no minion after that.") @Restricts @Nullable
        Instant notAfter,

        @Field(keptBy = RERUN, param = UNGUESSED, doc = "Start minions only while it is open.") @Restricts @Nullable
        String calendar,

        @Field(keptBy = RERUN, param = UNGUESSED, doc = "How much of an opening a minion needs.") @Restricts @Nullable
        Duration reserve,

        @Field(keptBy = ALL, param = FIXED, doc = "Wait for a second person's approval.") @Restricts
        boolean approval,

        @Field(keptBy = NONE, param = UNGUESSED, doc = "Do not begin unless the ping ends by then.")
        @Restricts
        @Nullable
        Instant startBy,

        @Schema(oneOf = {Boolean.class, String.class})
        @Field(keptBy = NONE, param = FIXED, doc = "No pool holds it. Give true, or better a text that says why.")
        Value ignorePools) {
    private static final int MOST_GROUPS = 100;

    enum OnFailure {
        STOP,
        PAUSE,
        ROLLBACK
    }

    /** Refuses fields that contradict each other. A dry run has nothing to undo, and waits for nobody. */
    Controls resolve(BatchRequest request, Target target, int rules, boolean dry) {
        Fields sent = request.sent();
        List<WindowSize> stages = request.batch().subList(0, request.batch().size() - 1);
        if (approveStages && stages.isEmpty()) {
            throw sent.bad("approve_stages", "needs stages in batch, such as [1, \"25%\"].");
        }
        if (request.lateMinions() == BatchRequest.LateMinions.JOIN) {
            sent.refuse(
                    "does not go with late_minions \"join\": a subset is fixed at the start. Leave one out.", "subset");
        }
        if (notBefore != null && notAfter != null && !notAfter.isAfter(notBefore)) {
            throw sent.get("not_after").unfit("is not later than not_before, so no minion could start.");
        }
        if (calendar == null) {
            sent.refuse("has no effect without calendar. Give that too.", "reserve");
        }
        Monitoring monitoring = request.monitoring().resolve(sent, rules, dry);
        Controls.Failures failures =
                failures(sent, !stages.isEmpty(), !monitoring.gates().isEmpty(), dry);
        if (order == Order.GIVEN && !target.isList()) {
            throw sent.bad("order", "\"given\" needs tgt_type \"list\", and tgt_type is \"" + target.type() + "\".");
        }
        Transport transport = request.target().transportTo(target);
        Duration wait = waitForDown(sent, transport);
        return new Controls(
                stages,
                approveStages,
                waves,
                failures,
                requireNonNullElse(order, Order.NAME),
                subset,
                groups(sent),
                requireNonNullElse(exclusive, true),
                notBefore,
                notAfter,
                calendar,
                reserve,
                monitoring,
                approval,
                startBy,
                transport,
                maxDown,
                dry ? null : wait,
                whyPoolsAreIgnored());
    }

    /** A text that only says no must not pass for a reason. */
    private @Nullable String whyPoolsAreIgnored() {
        Object given = ignorePools.json();
        String text = String.valueOf(given).strip();
        if (given == null || text.matches("(?i)false|no|off|0|none|null")) {
            return null;
        }
        if (!(given instanceof String || given instanceof Boolean)
                || text.isEmpty()
                || text.length() > 1000
                || !Text.isStorable(text)) {
            throw ignorePools.bad("say why, in up to 1,000 characters, or leave it out.");
        }
        return text.matches("(?i)true|yes|on|1") ? "No reason was given." : text;
    }

    /** None for 0, so that a template's parameter can turn the wait off. */
    private @Nullable Duration waitForDown(Fields sent, @Nullable Transport transport) {
        if (waitForDown == null || waitForDown.isZero()) {
            return null;
        }
        if (subset != null) {
            throw sent.bad(
                    "wait_for_down",
                    "does not go with subset, which is drawn from the minions that are up. Leave one out.");
        }
        if (transport != null) {
            throw sent.bad(
                    "wait_for_down",
                    "does not go with transport \"" + Text.word(transport)
                            + "\": a salt-ssh host gives no sign when it is back. Leave one out.");
        }
        return waitForDown;
    }

    private Controls.Failures failures(Fields sent, boolean staged, boolean gated, boolean dry) {
        if (failhard && maxFailures != null && maxFailures.amount().signum() > 0) {
            throw sent.bad("failhard", "means max_failures 0, and max_failures is " + maxFailures + ". Leave one out.");
        }
        Share most = maxFailures == null && (failhard || staged) ? Share.of(0) : maxFailures;
        boolean pauses = onFailure == OnFailure.PAUSE;
        boolean rollsBack = onFailure == OnFailure.ROLLBACK;
        if (rollsBack && !sent.has("rollback")) {
            throw sent.bad("on_failure", "\"rollback\" needs the steps that undo. Give them in rollback.");
        }
        if (most == null && (((pauses || rollsBack) && !gated) || strictFailures)) {
            throw sent.bad(
                    strictFailures ? "strict_failures" : "on_failure",
                    "has no effect without max_failures. Give that too.");
        }
        return new Controls.Failures(most, pauses, strictFailures, rollsBack && !dry);
    }

    private Controls.@Nullable Groups groups(Fields sent) {
        List<String> inOrder = groupOrder.isGiven() ? groupNames() : null;
        if (groupBy == null && (groupLimit != null || groupsInTurn || inOrder != null)) {
            throw sent.bad(
                    groupLimit != null ? "group_limit" : groupsInTurn ? "groups_in_turn" : "group_order",
                    "needs group_by. Give a grain, such as \"rack\".");
        }
        return groupBy == null ? null : new Controls.Groups(groupBy, groupLimit, groupsInTurn, inOrder);
    }

    private List<String> groupNames() {
        List<?> items = groupOrder.split();
        List<String> names = items.stream()
                .filter(item -> item instanceof String || item instanceof Number || item instanceof Boolean)
                .map(item -> item.toString().strip())
                .filter(name -> !name.isEmpty() && name.length() <= 200 && Text.isStorable(name))
                .distinct()
                .toList();
        if (names.isEmpty() || names.size() < items.size() || names.size() > MOST_GROUPS) {
            throw groupOrder.bad("give a list of 1 to " + MOST_GROUPS
                    + " different values of the grain, such as [replica, primary].");
        }
        return names;
    }
}
