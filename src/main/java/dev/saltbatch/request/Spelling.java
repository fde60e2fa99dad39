package dev.saltbatch.request;

import dev.saltbatch.batch.model.Text;
import java.util.Arrays;
import java.util.Collection;
import java.util.Comparator;
import java.util.Locale;
import java.util.Optional;
import java.util.regex.Pattern;
import java.util.stream.IntStream;

/** Finds the known word that a mistyped one was most likely meant to be. */
public final class Spelling {
    private static final double NEAR = 0.4;
    private static final int FEW = 16;
    private static final Pattern SEPARATOR = Pattern.compile("[\\s_.-]");

    private Spelling() {}

    /** A sentence that names a near word, or else those that there are. */
    public static String hint(String typed, Collection<String> known) {
        String word = Text.clip(typed, 40).toLowerCase(Locale.ROOT);
        return known.stream()
                .filter(candidate -> unlikeness(word, candidate) <= NEAR)
                .min(Comparator.<String>comparingDouble(candidate -> unlikeness(word, candidate))
                        .thenComparing(Comparator.naturalOrder()))
                .map(nearest -> "Did you mean \"" + nearest + "\"?")
                .orElse(
                        known.size() > FEW
                                ? "The manual's reference lists them."
                                : "Here there are: " + (known.isEmpty() ? "none" : String.join(", ", known)) + ".");
    }

    /** The known word of which that one is most likely a slip. It is stricter than {@link #hint}, since it is a reason to refuse. */
    public static Optional<String> slipFor(String typed, Collection<String> known) {
        String word = bare(Text.clip(typed, 60));
        return known.stream()
                .filter(candidate -> isSlip(word, bare(candidate)))
                .min(Comparator.<String>comparingInt(candidate -> edits(word, bare(candidate)))
                        .thenComparing(Comparator.naturalOrder()));
    }

    private static String bare(String word) {
        return SEPARATOR.matcher(word.toLowerCase(Locale.ROOT)).replaceAll("");
    }

    private static boolean isSlip(String typed, String word) {
        return edits(typed, word) <= (word.length() < 8 ? 1 : 2)
                || hasSameLetters(typed, word)
                || (typed.length() >= 6 && word.startsWith(typed));
    }

    private static boolean hasSameLetters(String a, String b) {
        return Arrays.equals(a.chars().sorted().toArray(), b.chars().sorted().toArray());
    }

    /** Edits per letter; a word that the other begins with, as {@code batch} for {@code batch_size}, or that has the same
     * letters, counts as nearer. */
    private static double unlikeness(String a, String b) {
        double edits = (double) edits(a, b) / Math.max(a.length(), b.length());
        return hasSameLetters(a, b) || a.startsWith(b) || b.startsWith(a) ? edits / 2 : edits;
    }

    private static int edits(String a, String b) {
        int[] row = IntStream.rangeClosed(0, b.length()).toArray();
        for (int i = 1; i <= a.length(); i++) {
            int diagonal = row[0];
            row[0] = i;
            for (int j = 1; j <= b.length(); j++) {
                int replace = diagonal + (a.charAt(i - 1) == b.charAt(j - 1) ? 0 : 1);
                diagonal = row[j];
                row[j] = Math.min(replace, Math.min(row[j], row[j - 1]) + 1);
            }
        }
        return row[b.length()];
    }
}
