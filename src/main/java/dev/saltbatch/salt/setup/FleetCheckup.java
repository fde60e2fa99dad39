package dev.saltbatch.salt.setup;

import dev.saltbatch.batch.model.MinionId;
import dev.saltbatch.salt.api.CallFailed;
import dev.saltbatch.setup.Findings;
import java.util.List;
import java.util.stream.Collectors;

/** For {@code saltbatch doctor}: the peers of one master must serve one fleet, and two masters must not. */
record FleetCheckup(Findings report) {
    private static final String CHECK = "fleet";
    private static final int MOST_NAMED = 5;

    void comparePeers(List<Fleet> peers) {
        for (int place = 1; place < peers.size(); place++) {
            try {
                compare(peers.get(0), peers.get(place));
            } catch (CallFailed e) {
                report.warning(CHECK, "The peers could not be compared. " + e.getMessage());
            }
        }
    }

    private void compare(Fleet first, Fleet other) {
        String both = first.name() + " and " + other.name();
        if (first.answered().isEmpty() && other.answered().isEmpty()) {
            return;
        }
        boolean oneIsSpare = (first.answered().isEmpty() || other.answered().isEmpty())
                && !(first.failoverLists().isEmpty() && other.failoverLists().isEmpty());
        if (!first.sharedWith(other, report).isEmpty()) {
            report.ok(CHECK, both + " reach the same minions.");
        } else if (first.failsOverLike(other) || oneIsSpare) {
            report.ok(CHECK, "The minions fail over, so each is connected to one of " + both + " at a time.");
        } else {
            report.fault(
                    CHECK,
                    both
                            + " serve different fleets: no minion that was asked is connected to both, or fails over between them."
                            + " Peers must serve the same minions. Give each fleet its own entry under saltbatch.masters.");
            return;
        }
        warnOfMissingKeys(first, other);
        warnOfMissingKeys(other, first);
    }

    private void warnOfMissingKeys(Fleet having, Fleet lacking) {
        List<MinionId> missing = having.keysMissingOn(lacking);
        if (!missing.isEmpty()) {
            report.warning(
                    CHECK,
                    lacking.name() + " has no accepted key for " + few(missing) + ". While " + having.name()
                            + " is away, no batch may reach them. Accept each minion's key on every peer.");
        }
    }

    void compareMasters(String one, List<Fleet> its, String other, List<Fleet> others) {
        String remedy =
                " Each has slots of its own, so their batches would not keep to exclusive, max-running or a pool together."
                        + " Keep one entry, and list the other's address under its peers if it is a second master.";
        try {
            List<MinionId> shared = its.stream()
                    .flatMap(fleet -> others.stream().map(theirs -> fleet.sharedWith(theirs, report)))
                    .filter(minions -> !minions.isEmpty())
                    .findFirst()
                    .orElse(List.of());
            if (!shared.isEmpty()) {
                report.fault(
                        CHECK,
                        one + " and " + other + " serve the same minions, such as " + few(shared) + "." + remedy);
            } else if (its.stream().anyMatch(fleet -> others.stream().anyMatch(fleet::failsOverLike))) {
                report.fault(
                        CHECK,
                        "The minions of " + one + " and " + other
                                + " fail over between the same masters, so they are one fleet." + remedy);
            }
        } catch (CallFailed e) {
            report.warning(CHECK, one + " and " + other + " could not be compared. " + e.getMessage());
        }
    }

    private static String few(List<MinionId> minions) {
        return minions.stream().limit(MOST_NAMED).map(MinionId::value).collect(Collectors.joining(", "))
                + (minions.size() > MOST_NAMED ? " and " + (minions.size() - MOST_NAMED) + " more" : "");
    }
}
