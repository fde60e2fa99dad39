package dev.saltbatch.rollout.rules;

import dev.saltbatch.batch.model.Text;
import java.time.Instant;
import java.util.ArrayList;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** The lines that one decision adds to a rollout's history. */
final class RolloutHistory {
    private final int before;
    private final Instant now;
    private final List<RolloutDecision.Line> lines = new ArrayList<>();

    RolloutHistory(int before, Instant now) {
        this.before = before;
        this.now = now;
    }

    void note(RolloutDecision.Kind kind, String text) {
        note(kind, text, null, null);
    }

    void note(RolloutDecision.Kind kind, String text, @Nullable String by, @Nullable String comment) {
        lines.add(new RolloutDecision.Line(length() + 1, now, by, kind, text, comment));
    }

    void noteEnd(RolloutStatus before, RolloutVerdict verdict) {
        String news = (before.finishedAt() == null ? "Ended " : "A late return has made it ")
                + Text.word(verdict.state()) + ".";
        note(
                RolloutDecision.Kind.ENDED,
                verdict.reason() == null ? news : news + " " + verdict.reason().text());
    }

    int length() {
        return before + lines.size();
    }

    List<RolloutDecision.Line> added() {
        return List.copyOf(lines);
    }
}
