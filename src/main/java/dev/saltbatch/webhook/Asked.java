package dev.saltbatch.webhook;

import static dev.saltbatch.webhook.ChatText.quoted;
import static java.util.Objects.requireNonNullElse;

import dev.saltbatch.request.Launch;
import java.util.List;
import java.util.Objects;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * What a batch was asked to do, and by whom.
 *
 * @param target as JSON, perhaps cut short
 */
record Asked(
        String jid,
        @Nullable String name,
        String master,
        String fun,
        String target,
        boolean dryRun,
        String createdBy,
        @Nullable Launch launch,
        @Nullable String phase,
        @Nullable Whole whole) {

    /** Of a rollout with phases or masters. */
    record Whole(List<String> phases, List<String> masters, boolean dryRun) {}

    /** What a receiver's globs are tried on: the name, with and without a schedule's date. */
    List<String> names() {
        return Stream.of(requireNonNullElse(name, ""), launch == null ? null : launch.series())
                .filter(Objects::nonNull)
                .toList();
    }

    @Nullable
    String template() {
        return launch == null ? null : launch.template();
    }

    /** Whether its whole rollout is one. */
    boolean isDryRun() {
        return whole == null ? dryRun : whole.dryRun();
    }

    private String work() {
        if (whole == null) {
            return quoted(fun) + " on " + quoted(target.replace("\"", ""));
        }
        return (whole.phases().isEmpty() ? quoted(fun) : "The phases " + quoted(String.join(", ", whole.phases())))
                + " on " + (whole.masters().size() == 1 ? "master " : "the masters ")
                + quoted(String.join(", ", whole.masters()));
    }

    String title() {
        return (name == null ? jid : quoted(name)) + (isDryRun() ? " (a dry run)" : "");
    }

    String sentence(List<String> approvedBy) {
        return work() + ", launched by " + quoted(createdBy)
                + (launch == null
                        ? ""
                        : " from template " + quoted(launch.template()) + ", version " + launch.version())
                + (approvedBy.isEmpty() ? "" : ", approved by " + quoted(approvedBy))
                + ".";
    }
}
