package dev.saltbatch.batch.spec;

import dev.saltbatch.batch.model.Call;
import dev.saltbatch.batch.model.JobReturn;
import dev.saltbatch.batch.model.Text;
import java.time.Duration;
import java.time.Instant;
import java.util.List;
import java.util.Objects;
import org.jspecify.annotations.Nullable;

/**
 * What a request says about when its minions start, beyond its window.
 *
 * @param reserve how much of a window a minion needs; none for its learned time
 * @param approval whether a second person must approve it
 * @param startBy it does not begin at all if no minion has been sent a job by then
 * @param maxDown with more minions down than this share of the target, none starts
 * @param waitForDown how long its rollout waits for the minions that are down
 * @param ignorePools why no pool is to hold it
 * @param stages the sizes of the stages that come before the sliding window
 */
public record Controls(
        List<WindowSize> stages,
        boolean approveStages,
        boolean waves,
        Failures failures,
        Order order,
        @Nullable WindowSize subset,
        @Nullable Groups groups,
        boolean exclusive,
        @Nullable Instant notBefore,
        @Nullable Instant notAfter,
        @Nullable String calendar,
        @Nullable Duration reserve,
        Monitoring monitoring,
        boolean approval,
        @Nullable Instant startBy,
        @Nullable Transport transport,
        @Nullable Share maxDown,
        @Nullable Duration waitForDown,
        @Nullable String ignorePools) {

    public boolean reachesMinions() {
        return transport != Transport.SSH;
    }

    public boolean reachesHosts() {
        return transport == Transport.SSH || transport == Transport.BOTH;
    }

    /** How many minions may fail, and what follows when more do. */
    public record Failures(@Nullable Share most, boolean pauses, boolean strict, boolean rollsBack) {}

    /**
     * Minions with the same value of {@code grain} form a group.
     *
     * @param order the groups that run last, one after the other
     */
    public record Groups(
            String grain,
            @Nullable WindowSize limit,
            boolean inTurn,
            @Nullable List<String> order) {
        /** Groups of a lower rank end before one of a higher rank begins. Those that are not named have 0. */
        public int rankOf(@Nullable String group) {
            return order == null || group == null ? 0 : order.indexOf(group) + 1;
        }

        /** The group that an answer to {@link #question} names. It is empty for a minion without the grain. */
        public static String nameIn(JobReturn answer) {
            return Text.clip(Objects.toString(answer.value(), ""), 200);
        }

        public Call question() {
            return Call.of("grains.get", grain);
        }
    }
}
