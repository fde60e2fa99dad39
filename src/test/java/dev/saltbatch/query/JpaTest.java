package dev.saltbatch.query;

import static org.assertj.core.api.Assertions.assertThat;

import ch.qos.logback.classic.spi.ILoggingEvent;
import ch.qos.logback.classic.spi.ThrowableProxyUtil;
import ch.qos.logback.core.read.ListAppender;
import dev.saltbatch.batch.master.MasterProfile;
import dev.saltbatch.batch.model.Jid;
import dev.saltbatch.events.BatchEvents;
import dev.saltbatch.fleet.SimulatedSaltApi;
import dev.saltbatch.lab.Api;
import dev.saltbatch.lab.Json;
import dev.saltbatch.lab.Patience;
import dev.saltbatch.lab.ServiceInJvm;
import dev.saltbatch.lab.TestDatabase;
import dev.saltbatch.request.BatchRequest;
import dev.saltbatch.request.Submission;
import dev.saltbatch.security.Account;
import dev.saltbatch.security.Identity;
import dev.saltbatch.submission.BatchSubmissions;
import java.time.Duration;
import java.time.Instant;
import java.util.List;
import java.util.Map;
import java.util.concurrent.CopyOnWriteArrayList;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.hibernate.resource.jdbc.spi.StatementInspector;
import org.junit.jupiter.api.AfterAll;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Test;
import org.slf4j.LoggerFactory;
import org.springframework.beans.factory.BeanFactory;
import org.springframework.beans.factory.BeanFactoryAware;
import org.springframework.beans.factory.support.DefaultListableBeanFactory;
import org.springframework.context.SmartLifecycle;
import org.springframework.orm.jpa.AbstractEntityManagerFactoryBean;

/** Hibernate against the migrated schema, on real PostgreSQL. */
class JpaTest {
    private static final String SECRET = "hunter2-name";
    private static final List<String> STATEMENTS = new CopyOnWriteArrayList<>();

    private static TestDatabase database;
    private static SimulatedSaltApi salt;
    private static ServiceInJvm service;
    private static Api api;

    public static final class Recorder implements StatementInspector {
        private static final long serialVersionUID = 1;

        @Override
        public String inspect(String sql) {
            STATEMENTS.add(sql);
            return sql;
        }
    }

    /** Hibernate refuses to start if an entity does not match its table. */
    @BeforeAll
    static void start() {
        database = TestDatabase.create();
        salt = new SimulatedSaltApi(List.of("m1", "m2"));
        service = new ServiceInJvm(
                database,
                Json.merged(
                        salt.settings("default"),
                        Map.of(
                                "spring.main.sources",
                                RepositoryWatch.class.getName(),
                                "spring.jpa.hibernate.ddl-auto",
                                "validate",
                                "spring.jpa.properties.hibernate.session_factory.statement_inspector",
                                Recorder.class.getName())));
        api = service.api();
    }

    @AfterAll
    static void stop() {
        service.close();
        salt.close();
    }

    @Test
    void listsAndPollsReadNoSecretAndALongTargetOnlyToShowIt() {
        List<String> names =
                IntStream.range(0, 2000).mapToObj(number -> "m" + number).toList();
        String jid = api.submit(Map.of("tgt", names, "fun", "a.b", "batch", 2));
        api.finished(jid);
        STATEMENTS.clear();

        api.get(Api.BATCHES + "/" + jid + "/minions").expect(200);
        api.get(Api.BATCHES + "/" + jid + "/history").expect(200);
        assertThat(STATEMENTS).isNotEmpty().noneMatch(sql -> sql.matches(".*[ ,]\\w+\\.tgt(,| from).*"));

        assertThat(api.get(Api.BATCHES + "?minion=m1999&fun=a.b").expect(200).at("/items/0/tgt"))
                .hasSize(2000);
        assertThat(STATEMENTS).noneMatch(sql -> sql.matches(".*\\.(request|resolved_request|spec|credentials)\\b.*"));
    }

    @Test
    void aRefusedRowIsLoggedWithoutItsValues() {
        database.jdbc().sql("""
                CREATE FUNCTION refuse() RETURNS trigger LANGUAGE plpgsql AS 'BEGIN RAISE ''%'', NEW.name; END';
                CREATE TRIGGER refuse BEFORE INSERT ON batch FOR EACH ROW WHEN (NEW.fun = 'refused.job') EXECUTE FUNCTION refuse()
                """).update();
        var root = (ch.qos.logback.classic.Logger) LoggerFactory.getLogger("ROOT");
        var log = new ListAppender<ILoggingEvent>();
        log.start();
        root.addAppender(log);
        try {
            api.post(Api.BATCHES, Map.of("tgt", "*", "fun", "refused.job", "batch", 1, "name", SECRET))
                    .expect(500);
        } finally {
            root.detachAppender(log);
        }
        assertThat(log.list)
                .extracting(line -> line.getFormattedMessage() + ThrowableProxyUtil.asString(line.getThrowableProxy()))
                .anyMatch(line -> line.contains("A request failed"))
                .noneMatch(line -> line.contains(SECRET));
    }

    @Test
    void aStoredBatchRunsAsItWasResolvedWhateverHasChangedSince() {
        var request = Json.fields("tgt: '*', fun: 'a.b', batch: 1, not_before: '2999-01-01T00:00:00Z'");
        var jid = new Jid(api.submit(request));
        var stored = service.bean(StoredBatches.class);
        database.jdbc()
                .sql("UPDATE batch SET request = ? WHERE jid = ?")
                .params(stored.encrypt(jid, Map.of("no longer", "valid")), jid.value())
                .update();

        assertThat(stored.load(jid).spec()).isEqualTo(BatchRequest.read(request).resolve(MasterProfile.USUAL));
    }

    @Test
    void idleReadersOfEventsShareOnePoll() {
        String waiting = api.submit("tgt: '*', fun: 'a.b', batch: 1, not_before: '2999-01-01T00:00:00Z'");
        List<Stream<String>> readers = IntStream.range(0, 200)
                .mapToObj(number ->
                        api.lines(number % 2 == 0 ? "/api/v1/events" : Api.BATCHES + "/" + waiting + "/events"))
                .toList();
        STATEMENTS.clear();
        Instant start = Instant.now();

        Patience.until(() -> STATEMENTS.size() >= 8);
        assertThat(Duration.between(start, Instant.now())).isGreaterThan(BatchEvents.POLL.multipliedBy(4));
        api.steer(waiting, "cancel");
        assertThat(readers).allSatisfy(lines -> {
            try (lines) {
                assertThat(lines.anyMatch(line -> line.contains("\"state\":\"cancelled\"")))
                        .isTrue();
            }
        });
    }

    /** A loop that had to make one could deadlock with the start of the web server. */
    @Test
    void everyRepositoryExistsBeforeAnyThreadStarts() {
        assertThat(RepositoryWatch.missing).isEmpty();
    }

    public static final class RepositoryWatch implements SmartLifecycle, BeanFactoryAware {
        static List<String> missing;
        private DefaultListableBeanFactory beans;

        @Override
        public void setBeanFactory(BeanFactory factory) {
            beans = (DefaultListableBeanFactory) factory;
        }

        @Override
        public int getPhase() {
            return Integer.MIN_VALUE;
        }

        @Override
        public boolean isRunning() {
            return false;
        }

        @Override
        public void stop() {}

        @Override
        public void start() {
            missing = Stream.of(beans.getBeanDefinitionNames())
                    .filter(name -> name.endsWith("Repository") && !beans.containsSingleton(name))
                    .toList();
        }
    }

    @Test
    void aFullDiskIsNamed() {
        database.jdbc().sql("""
        CREATE FUNCTION no_room() RETURNS trigger LANGUAGE plpgsql AS 'BEGIN RAISE disk_full; END';
        CREATE TRIGGER no_room BEFORE INSERT ON batch FOR EACH ROW WHEN (NEW.fun = 'full.disk') EXECUTE FUNCTION no_room()
        """).update();

        assertThat(api.post(Api.BATCHES, Map.of("tgt", "*", "fun", "full.disk", "batch", 1))
                        .expect(503)
                        .get("detail")
                        .asString())
                .contains("disk is full");
    }

    @Test
    void callersWithOneNameHaveTheirOwnIdempotencyKeysAndADecimalIsTheSameBody() {
        var submissions = service.bean(BatchSubmissions.class);
        var submission = new Submission(
                BatchRequest.read(Map.of("tgt", "*", "fun", "a.b", "batch", 1, "batch_delay", 0.5)), "ada", "key");
        List<Jid> jids = Stream.of("oidc:1", "oidc:2", "token:ada", "oidc:1")
                .map(id -> submissions
                        .submit(
                                submission,
                                new Account(Identity.parse(id), "ada", true, false, List.of(), List.of(), List.of()))
                        .block()
                        .jid())
                .toList();

        assertThat(jids.subList(0, 3)).doesNotHaveDuplicates().startsWith(jids.get(3));
    }

    @Test
    void hibernateStartsOnTheMainThread() {
        assertThat(service.bean(AbstractEntityManagerFactoryBean.class).getBootstrapExecutor())
                .isNull();
    }
}
