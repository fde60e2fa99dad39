package dev.saltbatch.machine;

import dev.saltbatch.batch.model.Jid;
import dev.saltbatch.batch.model.MinionState;
import dev.saltbatch.batch.model.Reason;
import dev.saltbatch.batch.spec.StepTitle;
import dev.saltbatch.query.BatchView;
import java.time.Instant;
import java.time.temporal.ChronoUnit;
import java.util.List;
import java.util.Optional;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;

/**
 * A machine's part in one batch.
 *
 * @param approvedBy who approved that batch
 * @param changes none for a caller who may not see the batch's returns
 */
public record MachineRun(
        BatchView batch,
        Part part,
        List<String> approvedBy,
        @Nullable Changes changes) {

    /**
     * The part itself. A machine that is both a minion and an executor of a batch has two.
     *
     * @param servedMinions for an executor, for how many minions it ran jobs. It is failed or timed out if any of those jobs is.
     */
    public record Part(
            Position position,
            MinionState state,
            @Nullable Reason reason,
            @Nullable Integer servedMinions,
            @Nullable Instant startedAt,
            @Nullable Instant finishedAt) {}

    /** A place in the history. {@code at} is when the part began or, if it never did, when it ended or its batch started. */
    public record Position(Instant at, Jid batch, boolean executor) {
        private static final Pattern FORM = Pattern.compile("(\\d{1,16}) (\\d{20}) (true|false)");

        /** Reads what {@link #text} wrote. */
        public static Optional<Position> parse(String text) {
            return Optional.of(FORM.matcher(text))
                    .filter(Matcher::matches)
                    .map(parts -> new Position(
                            Instant.EPOCH.plus(Long.parseLong(parts.group(1)), ChronoUnit.MICROS),
                            new Jid(parts.group(2)),
                            Boolean.parseBoolean(parts.group(3))));
        }

        public String text() {
            return ChronoUnit.MICROS.between(Instant.EPOCH, at) + " " + batch + " " + executor;
        }
    }

    /** A state that changed, would change or failed in one of the part's jobs. */
    public record Change(StepTitle step, String sls, String id, String outcome, String comment) {}

    /** The first of a part's changes, and how many {@code more} it has. Some are {@code missing} if their return has been removed, or cannot be read. */
    public record Changes(List<Change> first, int more, boolean missing) {}

    /** A minion that waits has the batch's reason. */
    public @Nullable Reason reason() {
        boolean waits = part.state() == MinionState.PINGING || part.state() == MinionState.QUEUED;
        return waits && part.reason() == null ? batch.status().reason() : part.reason();
    }
}
