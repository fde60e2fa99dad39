package dev.saltbatch.batch.spec;

/** A share that always comes to at least one minion. */
public record WindowSize(Share share) {
    public WindowSize {
        if (share.amount().signum() == 0) {
            throw new IllegalArgumentException("A window of 0 would never start a minion.");
        }
    }

    public int outOf(int minions) {
        return Math.max(1, share.outOf(minions));
    }

    @Override
    public String toString() {
        return share.toString();
    }
}
