package dev.saltbatch.request;

import static java.util.Objects.requireNonNull;

import dev.saltbatch.batch.model.Target;
import dev.saltbatch.batch.model.Text;
import dev.saltbatch.batch.spec.Controls;
import dev.saltbatch.batch.spec.Monitoring;
import dev.saltbatch.batch.spec.Order;
import dev.saltbatch.batch.spec.Share;
import dev.saltbatch.batch.spec.Transport;
import dev.saltbatch.batch.spec.WindowSize;
import java.time.Instant;
import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/** Reads the rollout controls, and refuses those that contradict each other. */
final class RolloutReader {
    static final List<String> FIELDS = List.of(
            "approve_stages",
            "waves",
            "max_failures",
            "failhard",
            "on_failure",
            "strict_failures",
            "order",
            "subset",
            "group_by",
            "group_limit",
            "groups_in_turn",
            "group_order",
            "max_down",
            "exclusive",
            "not_before",
            "not_after",
            "calendar",
            "reserve",
            "approval",
            "start_by",
            "transport");

    private static final int MOST_GROUPS = 100;

    private RolloutReader() {}

    static Controls read(Fields fields, Target target, List<WindowSize> stages, int rules) {
        boolean approves = fields.flag("approve_stages", false);
        if (approves && stages.isEmpty()) {
            throw fields.bad("approve_stages", "needs stages in batch, such as [1, \"25%\"].");
        }
        WindowSize subset = fields.size("subset");
        if (subset != null && "join".equalsIgnoreCase(fields.text("late_minions"))) {
            throw fields.bad(
                    "subset", "does not go with late_minions \"join\": a subset is fixed at the start. Leave one out.");
        }
        Instant notBefore = fields.instant("not_before");
        Instant notAfter = fields.instant("not_after");
        if (notBefore != null && notAfter != null && !notAfter.isAfter(notBefore)) {
            throw fields.badValue("not_after", "is not later than not_before, so no minion could start.");
        }
        if (fields.has("reserve") && fields.text("calendar") == null) {
            throw fields.bad("reserve", "has no effect without calendar. Give that too.");
        }
        Monitoring monitoring = MonitoringReader.read(fields, rules);
        return new Controls(
                stages,
                approves,
                fields.flag("waves", false),
                failures(
                        fields,
                        !stages.isEmpty(),
                        monitoring != null && !monitoring.gates().isEmpty()),
                order(fields, target),
                subset,
                groups(fields),
                fields.flag("exclusive", true),
                notBefore,
                notAfter,
                fields.text("calendar"),
                fields.duration("reserve").orElse(null),
                monitoring,
                fields.flag("approval", false),
                fields.instant("start_by"),
                transport(fields, target),
                fields.share("max_down"));
    }

    private static Controls.Failures failures(Fields fields, boolean staged, boolean gated) {
        Share most = fields.share("max_failures");
        boolean failhard = fields.flag("failhard", false);
        if (failhard && most != null && most.amount().signum() > 0) {
            throw fields.bad("failhard", "means max_failures 0, and max_failures is " + most + ". Leave one out.");
        }
        if (most == null && (failhard || staged)) {
            most = Share.of(0);
        }
        String onFailure = fields.choice("on_failure", "stop", List.of("stop", "pause", "rollback"));
        boolean pauses = onFailure.equals("pause");
        boolean rollsBack = onFailure.equals("rollback");
        if (rollsBack && !fields.has("rollback")) {
            throw fields.bad("on_failure", "\"rollback\" needs the steps that undo. Give them in rollback.");
        }
        boolean strict = fields.flag("strict_failures", false);
        if (most == null && (((pauses || rollsBack) && !gated) || strict)) {
            throw fields.bad(
                    strict ? "strict_failures" : "on_failure", "has no effect without max_failures. Give that too.");
        }
        return new Controls.Failures(most, pauses, strict, rollsBack);
    }

    private static Order order(Fields fields, Target target) {
        Order order = Text.constant(Order.class, fields.choice("order", "name", Text.words(Order.class)));
        if (order == Order.GIVEN && !target.isList()) {
            throw fields.bad("order", "\"given\" needs tgt_type \"list\", and tgt_type is \"" + target.type() + "\".");
        }
        return order;
    }

    private static Controls.@Nullable Groups groups(Fields fields) {
        String grain = fields.text("group_by");
        WindowSize limit = fields.size("group_limit");
        boolean inTurn = fields.flag("groups_in_turn", false);
        List<String> order = fields.has("group_order") ? groupOrder(fields) : null;
        if (grain == null && (limit != null || inTurn || order != null)) {
            throw fields.bad(
                    limit != null ? "group_limit" : inTurn ? "groups_in_turn" : "group_order",
                    "needs group_by. Give a grain, such as \"rack\".");
        }
        return grain == null ? null : new Controls.Groups(grain, limit, inTurn, order);
    }

    private static List<String> groupOrder(Fields fields) {
        Object given = requireNonNull(fields.get("group_order"));
        List<?> items =
                given instanceof List<?> list ? list : List.of(given.toString().split(",", -1));
        List<String> names = items.stream()
                .filter(item -> item instanceof String || item instanceof Number || item instanceof Boolean)
                .map(item -> item.toString().strip())
                .filter(name -> !name.isEmpty() && name.length() <= 200 && Text.isStorable(name))
                .distinct()
                .toList();
        if (given instanceof Map || names.isEmpty() || names.size() < items.size() || names.size() > MOST_GROUPS) {
            throw fields.bad(
                    "group_order",
                    "give a list of 1 to " + MOST_GROUPS
                            + " different values of the grain, such as [replica, primary].");
        }
        return names;
    }

    private static @Nullable Transport transport(Fields fields, Target target) {
        Transport transport =
                Text.constant(Transport.class, fields.choice("transport", "minion", Text.words(Transport.class)));
        if (transport == Transport.MINION) {
            return null;
        }
        if (!List.of("glob", "pcre", Target.LIST).contains(target.type())) {
            throw fields.bad(
                    "tgt_type", "salt-ssh finds hosts by name alone. Give glob, pcre or list, or leave transport out.");
        }
        if (target.expression().contains("@")) {
            throw fields.bad("tgt", "salt-ssh reads what comes before @ as a user's name. Give the hosts as a list.");
        }
        return transport;
    }
}
