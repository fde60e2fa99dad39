package dev.saltbatch.scheduler.sql;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.saltbatch.batch.state.StoreUnavailable;
import dev.saltbatch.lab.Patience;
import dev.saltbatch.lab.TestDatabase;
import dev.saltbatch.scheduler.Lease;
import dev.saltbatch.scheduler.LeaseStore;
import dev.saltbatch.scheduler.OwnerStore;
import dev.saltbatch.store.sql.Sql;
import dev.saltbatch.webhook.Receivers;
import java.time.Duration;
import java.util.Arrays;
import java.util.List;
import javax.sql.DataSource;
import org.flywaydb.core.Flyway;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.springframework.jdbc.support.JdbcTransactionManager;

/** The SQL behind leases, on real PostgreSQL. */
class LeasesTest {
    private static final Duration LONG = Duration.ofHours(1);
    private static final OwnerStore.Commit NOTHING =
            new OwnerStore.Commit(List.of(), List.of(), List.of(1L), List.of(), null);

    private final TestDatabase database = TestDatabase.create();
    private final Sql sql = connect();
    private final LeaseStore leases = new PostgresLeaseStore(sql);
    private final OwnerStore store = new PostgresOwnerStore(sql, null, new Receivers(List.of()), null, null, null);

    private Sql connect() {
        DataSource source = database.dataSource();
        return new Sql(source, new JdbcTransactionManager(source));
    }

    @BeforeEach
    void migrate() {
        Flyway.configure().dataSource(database.dataSource()).load().migrate();
    }

    @Test
    void aLeaseIsTakenOnlyWhenExpiredAndTheOldEpochThenCommitsNothing() {
        Lease first = leases.acquire("m", "a", LONG).orElseThrow();
        assertThat(leases.acquire("m", "b", LONG)).isEmpty();
        assertThat(leases.renew("a", List.of("m"), Duration.ZERO).held()).containsExactly(first);
        assertThat(store.commit(first, NOTHING)).isTrue();

        Lease second = leases.acquire("m", "b", LONG).orElseThrow();
        leases.release(first);

        assertThat(store.commit(first, NOTHING)).isFalse();
        assertThat(store.commit(second, NOTHING)).isTrue();
        assertThat(leases.renew("a", List.of("m"), LONG))
                .matches(standing ->
                        standing.held().isEmpty() && standing.taken().contains("m"));
    }

    @Test
    void aCommitUnderWayHoldsOffATakeoverUntilItsFrozenSessionIsEnded() {
        leases.acquire("m", "a", Duration.ZERO);
        var elsewhere = new PostgresLeaseStore(connect());

        assertThatThrownBy(() -> sql.inTransaction(jdbc -> {
                    jdbc.sql("SELECT epoch FROM lease FOR KEY SHARE")
                            .query(Long.class)
                            .single();
                    assertThat(elsewhere.acquire("m", "b", LONG)).isEmpty();
                    Patience.until(() -> elsewhere.acquire("m", "b", LONG).isPresent());
                    return true;
                }))
                .isInstanceOf(StoreUnavailable.class);
    }

    @Test
    void afterAFailoverTheOwnerCommitsNothingUntilItHasTakenTheMasterAnew() {
        Lease before = leases.acquire("m", "a", LONG).orElseThrow();
        database.jdbc()
                .sql("UPDATE lease SET server = server - interval '1 day'")
                .update();

        assertThat(store.commit(before, NOTHING)).isFalse();
        assertThat(store.commit(leases.acquire("m", "a", LONG).orElseThrow(), NOTHING))
                .isTrue();
    }

    @Test
    void aCommitKeepsTheCursorForTheNextOwner() {
        Lease lease = leases.acquire("m", "a", LONG).orElseThrow();
        for (String cursor : Arrays.asList("first", "second", null)) {
            store.commit(lease, new OwnerStore.Commit(List.of(), List.of(), List.of(1L), List.of(), cursor));
        }

        assertThat(store.cursor("m")).isEqualTo("second");
    }

    @Test
    void liveReplicasNeverShareANumber() {
        int first = leases.renew("a", List.of("m"), LONG).number();
        database.jdbc()
                .sql("ALTER SEQUENCE replica_number RESTART WITH " + first)
                .update();

        assertThat(leases.renew("b", List.of("m"), LONG))
                .matches(standing -> standing.number() != first && standing.peers() == 2);
    }
}
