package dev.saltbatch.batch.model;

import java.util.regex.Pattern;

/** A batch's warnings about a clean-up. They are the only ones that a later batch can make untrue. */
public final class CleanupAlarm {
    private static final Pattern ANY = Pattern.compile("The clean-up of [^;]+; it may be left drained[^.]*\\. ?");

    private CleanupAlarm() {}

    public static String leftOut(MinionId minion) {
        return "The clean-up of " + minion + " was left out; it may be left drained.";
    }

    public static String spoiled(MinionId minion) {
        return "The clean-up of " + minion + " failed or timed out; it may be left drained or half changed.";
    }

    public static String removeFrom(String warnings) {
        return ANY.matcher(warnings).replaceAll("").strip();
    }
}
