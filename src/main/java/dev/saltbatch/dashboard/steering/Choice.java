package dev.saltbatch.dashboard.steering;

import dev.saltbatch.batch.model.Text;
import dev.saltbatch.dashboard.Formats;
import dev.saltbatch.request.RequestRefused;
import dev.saltbatch.rollout.standing.End;
import java.util.List;
import java.util.Map;
import java.util.function.Function;
import java.util.stream.Stream;

/** A box in the form of a retry or a rollback, for the minions of one standing. {@code name} is their word in {@code states}. */
public record Choice(String name, String label, boolean ticked) {
    private static final List<End> ORDER =
            List.of(End.SUCCEEDED, End.FAILED, End.ROLLED_BACK, End.DOWN, End.SKIPPED, End.TIMED_OUT);

    /** Those that timed out are not ticked at first, since a job may be at work there. */
    static List<Choice> of(Map<End, Integer> counts, Function<End, String> words, Map<String, String> form) {
        return ORDER.stream()
                .filter(end -> counts.getOrDefault(end, 0) > 0)
                .map(end -> new Choice(
                        Text.word(end),
                        Formats.minions(counts.getOrDefault(end, 0)) + " " + words.apply(end),
                        form.containsKey("revision") ? form.containsKey(Text.word(end)) : end != End.TIMED_OUT))
                .toList();
    }

    /** With phases, there can be something to do although no box is offered, or although failures are only to be forgiven. */
    static boolean needsNone(Map<String, String> form) {
        String offered = form.getOrDefault("offered", "any");
        return Stream.of(End.values()).map(Text::word).noneMatch(form::containsKey)
                && (offered.equals("[]")
                        || (form.containsKey("forgive") && offered.matches("\\[((failed|timed_out)(, )?)+]")));
    }

    static List<String> ticked(Map<String, String> form) {
        List<String> states = Stream.of(End.values())
                .map(Text::word)
                .filter(form::containsKey)
                .toList();
        if (states.isEmpty()) {
            throw RequestRefused.wrongState("Tick the minions that are to be taken.");
        }
        return states;
    }

    /** By their standing in the rollout. */
    static String inRollout(End end) {
        return switch (end) {
            case SUCCEEDED -> "done";
            case FAILED -> "failed";
            case ROLLED_BACK -> "rolled back";
            case DOWN -> "pending (down)";
            case SKIPPED -> "pending (skipped)";
            case TIMED_OUT -> "unknown (timed out), where the job may have run or may still be at work";
        };
    }

    /** By how far a rollback has got with them. */
    static String inRollback(End end) {
        return switch (end) {
            case SUCCEEDED, ROLLED_BACK -> "rolled back";
            case FAILED -> "on which the rollback failed";
            case DOWN -> "that the rollback found down";
            case SKIPPED -> "that the rollback skipped";
            case TIMED_OUT -> "on which the rollback timed out, and may still be at work";
        };
    }
}
