package dev.saltbatch.definition;

/**
 * Which part of a list is wanted, in the order of the names.
 *
 * @param after empty for the first page
 * @param search what each name must hold, in any letter case
 */
public record Part(String after, String search, int most) {
    static final Part ALL = new Part("", "", Integer.MAX_VALUE);
}
