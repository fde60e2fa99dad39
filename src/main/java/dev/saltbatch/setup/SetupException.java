package dev.saltbatch.setup;

/** The service cannot start as it is set up. The message says what to change. */
public final class SetupException extends RuntimeException {
    private static final long serialVersionUID = 1;

    public SetupException(String message) {
        super(message);
    }
}
