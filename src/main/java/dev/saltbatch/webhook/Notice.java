package dev.saltbatch.webhook;

import java.util.List;
import tools.jackson.databind.node.ObjectNode;

/** What a message reports. It holds no arguments and no returns. */
sealed interface Notice permits BatchNotice, RolloutNotice, FiringNotice {
    /** The {@code webhook-id}, which is the same in each try. */
    String id();

    boolean isFor(Receiver receiver);

    /** Fills a JSON message's {@code data}. {@code publicUrl} may be empty. */
    void describe(ObjectNode data, String publicUrl);

    List<String> chatLines();

    /** The path of the dashboard's page to which a chat message links. */
    String page();
}
