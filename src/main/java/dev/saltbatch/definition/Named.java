package dev.saltbatch.definition;

/** One calendar, template or schedule, whether or not it is stored. */
public record Named(Definitions kind, String name) {
    @Override
    public String toString() {
        return kind.kind + " " + name;
    }
}
