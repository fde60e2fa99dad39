package dev.saltbatch.salt;

import org.jspecify.annotations.Nullable;

/**
 * One peer of a master, as its owner sees it. It is stored as JSON under these names.
 *
 * @param problem why it is away, if it is
 * @param stream how its events come, while they do
 */
public record PeerStatus(
        String name, @Nullable String problem, @Nullable String stream) {}
