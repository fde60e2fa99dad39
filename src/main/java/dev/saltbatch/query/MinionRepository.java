package dev.saltbatch.query;

import static java.util.Objects.requireNonNull;
import static java.util.Objects.requireNonNullElse;

import dev.saltbatch.batch.model.Jid;
import dev.saltbatch.batch.model.MinionId;
import dev.saltbatch.batch.model.MinionState;
import dev.saltbatch.batch.model.Reason;
import dev.saltbatch.batch.model.Text;
import dev.saltbatch.batch.state.MinionRecord;
import java.time.Instant;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import org.jspecify.annotations.Nullable;
import org.springframework.data.jpa.repository.Query;
import org.springframework.data.repository.Repository;

/** Pages follow each other by name, so a page costs the same wherever it is. The states travel as one array, because
 * Hibernate translates a query with a list in it anew each time. */
interface MinionRepository extends Repository<MinionEntity, MinionEntity.Key> {
    String PAGE = """
            select m.name, m.state, m.groupName, m.step, m.why.code, m.why.text, m.retcode, m.late, m.startedAt, m.finishedAt,
                m.rescued
            from Minion m where m.batch = :batch and m.name > :after
            """;

    Set<MinionState> TROUBLED = Set.of(MinionState.FAILED, MinionState.TIMED_OUT, MinionState.DOWN);

    /** What a list reads of a minion. */
    record Summary(
            String name,
            MinionState state,
            @Nullable String group,
            @Nullable Integer step,
            Reason.@Nullable Code code,
            @Nullable String text,
            @Nullable Integer retcode,
            boolean late,
            @Nullable Instant startedAt,
            @Nullable Instant finishedAt,
            boolean rescued) {
        MinionView toView() {
            return new MinionView(
                    new MinionId(name),
                    state,
                    group,
                    step,
                    code == null ? null : code.because(requireNonNull(text)),
                    retcode,
                    late,
                    startedAt,
                    finishedAt,
                    rescued);
        }
    }

    Optional<MinionEntity> findById(MinionEntity.Key key);

    default Optional<MinionRecord> find(Jid batch, MinionId minion) {
        return findById(new MinionEntity.Key(batch.value(), minion.value())).map(MinionEntity::toRecord);
    }

    /** In the order of their names' bytes. No states means all. */
    default List<MinionView> page(Jid batch, Set<MinionState> states, @Nullable String after, int limit) {
        String from = requireNonNullElse(after, "");
        String[] words = states.stream().map(Text::word).toArray(String[]::new);
        List<Summary> rows = states.isEmpty()
                ? findPage(batch.value(), from, limit)
                : TROUBLED.containsAll(states)
                        ? findTroubledPageIn(batch.value(), words, from, limit)
                        : findPageIn(batch.value(), words, from, limit);
        return rows.stream().map(Summary::toView).toList();
    }

    @Query(PAGE + "order by m.name limit :most")
    List<Summary> findPage(String batch, String after, int most);

    @Query(PAGE + "and cast(sql('? = any (?)', m.state, :states) as Boolean) order by m.name limit :most")
    List<Summary> findPageIn(String batch, String[] states, String after, int most);

    @Query(PAGE
            + "and m.troubled and cast(sql('? = any (?)', m.state, :states) as Boolean) order by m.name limit :most")
    List<Summary> findTroubledPageIn(String batch, String[] states, String after, int most);

    @Query("select m from Minion m where m.batch = :batch and m.name > :after order by m.name limit :most")
    List<MinionEntity> findWholeRows(String batch, String after, int most);
}
