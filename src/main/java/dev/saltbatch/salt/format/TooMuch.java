package dev.saltbatch.salt.format;

/** A text that holds more than a limit allows. The message says what, and never quotes the text. */
public final class TooMuch extends IllegalArgumentException {
    private static final long serialVersionUID = 1;

    TooMuch(String message) {
        super(message);
    }
}
