package dev.saltbatch.rollout;

import static java.util.Objects.requireNonNullElse;

import dev.saltbatch.batch.model.Call;
import dev.saltbatch.batch.model.Jid;
import dev.saltbatch.batch.model.MinionId;
import dev.saltbatch.batch.spec.BatchSpec;
import dev.saltbatch.batch.spec.Step;
import dev.saltbatch.query.BatchView;
import dev.saltbatch.query.StoredBatches;
import dev.saltbatch.request.Launch;
import dev.saltbatch.request.RequestRefused;
import java.util.Collection;
import java.util.List;
import org.springframework.jdbc.core.simple.JdbcClient;
import org.springframework.stereotype.Component;

/** Keeps a retry of an old launch from putting its version on top of a newer one's. */
@Component
record LaterLaunches(StoredBatches requests) {
    private record Overlap(String rollout, String minion, int minions) {}

    /** A later launch with the same steps is no obstacle, as with a weekly patch run. Neither is one that was rolled back. */
    void requireNoneOn(JdbcClient jdbc, BatchView first, BatchSpec retry) {
        Launch launch = first.launch();
        if (launch == null || retry.dryRun()) {
            return;
        }
        Collection<MinionId> minions =
                requireNonNullElse(retry.limitTo(), retry.target().names());
        List<Overlap> later = jdbc.sql("""
                SELECT rollout.id AS rollout, min(minion.id) AS minion, count(DISTINCT minion.id) AS minions
                FROM rollout JOIN batch ON batch.rollout = rollout.id JOIN minion ON minion.batch = batch.jid
                WHERE (rollout.template, rollout.master) = (?, ?) AND rollout.id > ? AND NOT rollout.dry_run AND rollout.state <> 'rolled_back'
                  AND minion.id = ANY (?) AND minion.state IN ('running', 'succeeded', 'failed', 'timed_out')
                GROUP BY rollout.id ORDER BY rollout.id DESC
                """)
                .params(
                        launch.template(),
                        first.master(),
                        first.jid().value(),
                        minions.stream().map(MinionId::value).toArray(String[]::new))
                .query(Overlap.class)
                .list();
        List<Call> own = workOf(first.jid());
        later.stream()
                .filter(one -> !workOf(new Jid(one.rollout())).equals(own))
                .findFirst()
                .ifPresent(one -> {
                    throw RequestRefused.wrongState(
                            "Cannot retry rollout " + first.jid() + ": rollout " + one.rollout()
                                    + " of the same template has since run other steps on " + one.minion()
                                    + (one.minions() == 1 ? "" : " and " + (one.minions() - 1) + " more")
                                    + ". Retry that one. To run the older steps all the same, launch the template again with limit_to.");
                });
    }

    private List<Call> workOf(Jid batch) {
        return requests.spec(batch).steps().stream()
                .filter(step -> step.place().isWork())
                .map(Step::call)
                .toList();
    }
}
