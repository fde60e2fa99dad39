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
        @Nullable Launch launch) {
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

    String title() {
        return (name == null ? jid : quoted(name)) + (dryRun ? " (a dry run)" : "");
    }

    String sentence(List<String> approvedBy) {
        return quoted(fun) + " on " + quoted(target.replace("\"", "")) + ", launched by " + quoted(createdBy)
                + (launch == null
                        ? ""
                        : " from template " + quoted(launch.template()) + ", version " + launch.version())
                + (approvedBy.isEmpty() ? "" : ", approved by " + quoted(approvedBy))
                + ".";
    }
}
