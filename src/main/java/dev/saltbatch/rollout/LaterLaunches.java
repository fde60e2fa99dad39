package dev.saltbatch.rollout;

import static java.util.Objects.requireNonNullElse;

import dev.saltbatch.batch.model.BatchKind;
import dev.saltbatch.batch.model.Call;
import dev.saltbatch.batch.model.Jid;
import dev.saltbatch.batch.model.MinionId;
import dev.saltbatch.batch.spec.BatchSpec;
import dev.saltbatch.batch.spec.Step;
import dev.saltbatch.query.BatchView;
import dev.saltbatch.query.StoredBatches;
import dev.saltbatch.request.Launch;
import dev.saltbatch.request.PhasedRequest;
import dev.saltbatch.request.RequestRefused;
import dev.saltbatch.store.sql.Sql;
import dev.saltbatch.submission.BatchSubmissions;
import java.util.Collection;
import java.util.List;
import java.util.Map;
import org.springframework.jdbc.core.simple.JdbcClient;
import org.springframework.stereotype.Component;

/** Keeps a retry or a rollback of an old launch from putting its version on top of a newer one's. */
@Component
record LaterLaunches(StoredBatches requests, PhasesLoader phases, BatchSubmissions submissions, Sql sql) {
    private record Overlap(String rollout, String minion, int minions) {
        String names() {
            return minion + (minions == 1 ? "" : " and " + (minions - 1) + " more");
        }
    }

    /**
     * A later launch that was rolled back is no obstacle. Neither is, for a retry, one with the same steps, as with a weekly patch run,
     * or, for a rollback, one that has changed nothing on those minions.
     */
    void requireNoneOn(JdbcClient jdbc, BatchView first, BatchKind kind, BatchSpec next) {
        Launch launch = first.launch();
        if (launch == null || next.dryRun()) {
            return;
        }
        boolean undoes = kind == BatchKind.ROLLBACK;
        Collection<MinionId> minions =
                requireNonNullElse(next.limitTo(), next.target().names());
        List<Overlap> later = jdbc.sql("""
                SELECT rollout.id AS rollout, min(minion.id) AS minion, count(DISTINCT minion.id) AS minions
                FROM rollout JOIN batch ON batch.rollout = rollout.id JOIN minion ON minion.batch = batch.jid
                WHERE (rollout.template, batch.master) = (?, ?) AND rollout.id > ? AND NOT rollout.dry_run AND rollout.state <> 'rolled_back'
                  AND minion.id = ANY (?) AND minion.state IN ('running', 'succeeded', 'failed', 'timed_out') AND NOT (? AND minion.untouched)
                GROUP BY rollout.id ORDER BY rollout.id DESC
                """)
                .params(
                        launch.template(),
                        first.master(),
                        first.jid().value(),
                        minions.stream().map(MinionId::value).toArray(String[]::new),
                        undoes)
                .query(Overlap.class)
                .list();
        refuseIfAny(later, first.jid(), undoes);
    }

    /** The same for a rollout with phases or masters. Any machine that it has targeted counts, since each phase depends on the others. So does any of the masters {@code ahead}, where it has still to find its minions. */
    void requireNoneOnPhases(JdbcClient jdbc, Jid id, boolean undoes, List<String> ahead) {
        String query = """
                SELECT rollout.id AS rollout, min(minion.id) AS minion, count(DISTINCT minion.id) AS minions
                FROM rollout JOIN batch ON batch.rollout = rollout.id JOIN minion ON minion.batch = batch.jid
                WHERE rollout.template = (SELECT template FROM rollout WHERE id = :id) AND rollout.id > :id
                  AND NOT rollout.dry_run AND rollout.state <> 'rolled_back'
                  AND (batch.master = ANY (:ahead) OR (batch.master, minion.id) IN (
                      SELECT own.master, its.id FROM batch AS own JOIN minion AS its ON its.batch = own.jid WHERE own.rollout = :id))
                  AND minion.state IN ('running', 'succeeded', 'failed', 'timed_out') AND NOT (:undoes AND minion.untouched)
                GROUP BY rollout.id ORDER BY rollout.id DESC
                """;
        refuseIfAny(
                sql.withoutNestedLoops(() -> jdbc.sql(query)
                        .params(Map.of("id", id.value(), "undoes", undoes, "ahead", ahead.toArray(String[]::new)))
                        .query(Overlap.class)
                        .list()),
                id,
                undoes);
    }

    private void refuseIfAny(List<Overlap> later, Jid id, boolean undoes) {
        List<Call> own = workOf(id);
        later.stream()
                .filter(one -> undoes || !workOf(new Jid(one.rollout())).equals(own))
                .findFirst()
                .ifPresent(one -> {
                    throw RequestRefused.wrongState(undoes ? whyNoRollback(id, one) : whyNoRetry(id, one));
                });
    }

    private static String whyNoRetry(Jid rollout, Overlap later) {
        return "Cannot retry rollout " + rollout + ": rollout " + later.rollout()
                + " of the same template has since run other steps on " + later.names()
                + ". Retry that one. To run the older steps all the same, launch the template again with limit_to.";
    }

    private static String whyNoRollback(Jid rollout, Overlap later) {
        return "Cannot roll back rollout " + rollout + ": rollout " + later.rollout()
                + " of the same template has since run on " + later.names()
                + ", and would be undone too. Roll that one back first, or launch the template with the version that you want.";
    }

    private List<Call> workOf(Jid rollout) {
        return phases
                .request(rollout)
                .map(whole -> submissions.specsOf(PhasedRequest.readAccepted(whole)))
                .orElseGet(() -> List.of(requests.spec(rollout)))
                .stream()
                .flatMap(spec -> spec.steps().stream())
                .filter(step -> step.place().isWork())
                .map(Step::call)
                .toList();
    }
}
