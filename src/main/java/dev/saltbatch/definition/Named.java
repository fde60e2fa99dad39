package dev.saltbatch.definition;

/** One calendar, template or schedule, whether or not it is stored. */
public record Named(Definitions kind, String name) {
    public static boolean isValid(String name) {
        return name.matches("[A-Za-z0-9][\\w.-]{0,99}");
    }

    @Override
    public String toString() {
        return kind.kind + " " + name;
    }
}
