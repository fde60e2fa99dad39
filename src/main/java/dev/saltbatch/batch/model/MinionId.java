package dev.saltbatch.batch.model;

/** A minion's name. Names sort as people expect: web2 before web10. */
public record MinionId(String value) implements Comparable<MinionId> {
    /** The master keeps each minion's key in a file of that name. */
    public static final int MAX_LENGTH = 255;

    public MinionId {
        if (!isValid(value)) {
            throw new IllegalArgumentException("A minion id has 1 to 255 characters and no NUL.");
        }
    }

    public static boolean isValid(String text) {
        return !text.isEmpty() && text.length() <= MAX_LENGTH && Text.isStorable(text);
    }

    /** A key is a file of the minion's name. */
    boolean canHaveKey() {
        return value.indexOf('/') < 0 && value.indexOf('\\') < 0 && !value.equals(".") && !value.equals("..");
    }

    @Override
    public int compareTo(MinionId other) {
        String a = value;
        String b = other.value;
        if (a.equals(b)) {
            return 0;
        }
        int i = 0;
        int j = 0;
        while (i < a.length() && j < b.length()) {
            if (isDigit(a, i) && isDigit(b, j)) {
                i = skipZeros(a, i);
                j = skipZeros(b, j);
                int longer = digitsAt(a, i) - digitsAt(b, j);
                if (longer != 0) {
                    return longer;
                }
                for (; isDigit(a, i); i++, j++) {
                    if (a.charAt(i) != b.charAt(j)) {
                        return a.charAt(i) - b.charAt(j);
                    }
                }
            } else if (a.charAt(i++) != b.charAt(j++)) {
                return a.charAt(i - 1) - b.charAt(j - 1);
            }
        }
        int rest = (a.length() - i) - (b.length() - j);
        return rest != 0 ? rest : a.compareTo(b);
    }

    private static boolean isDigit(String text, int at) {
        return at < text.length() && text.charAt(at) >= '0' && text.charAt(at) <= '9';
    }

    private static int skipZeros(String text, int from) {
        int at = from;
        while (at < text.length() && text.charAt(at) == '0') {
            at++;
        }
        return at;
    }

    private static int digitsAt(String text, int from) {
        int at = from;
        while (isDigit(text, at)) {
            at++;
        }
        return at - from;
    }

    @Override
    public String toString() {
        return value;
    }
}
