package dev.saltbatch.salt.api;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import dev.saltbatch.batch.model.Call;
import dev.saltbatch.batch.model.Jid;
import dev.saltbatch.batch.model.JobReturn;
import dev.saltbatch.batch.model.MinionId;
import dev.saltbatch.lab.Fuzzer;
import dev.saltbatch.lab.Json;
import dev.saltbatch.salt.BusEvent;
import java.io.ByteArrayInputStream;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.concurrent.atomic.AtomicInteger;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import tools.jackson.core.JacksonException;

class ParsersTest {
    private static final String JID = "20260101000000000000";
    private static final String RETURN =
            "data: {\"data\": {\"id\": \"web1\", \"fun\": \"a.b\", \"fun_args\": [\"hunter2\"],"
                    + " \"return\": {\"x\": [1, 2.5, \"é\"]}, \"retcode\": {\"a\": 0, \"b\": 2}, \"success\": {\"a\": true}},"
                    + " \"tag\": \"salt/job/" + JID + "/ret/web1\"}";
    private static final String ECHO = "data: {\"tag\": \"salt/job/" + JID
            + "/new\", \"data\": {\"tgt\": [\"web1\", \"web2\"], \"arg\": [\"hunter2\"]}}";
    private static final String AUTH =
            "data: {\"tag\": \"salt/auth\", \"data\": {\"id\": \"web1\", \"act\": \"accept\"}}";
    private static final String RECORD = "{\"return\": [{\"Function\": \"a.b\", \"Target\": [\"web1\"],"
            + " \"Result\": {\"web1\": {\"return\": [1], \"retcode\": 0}, \"web2\": {\"return\": 2}}}]}";

    private static BusEvent parse(String frame) {
        return EventParser.parse(frame.getBytes(UTF_8));
    }

    @Test
    void aMapOfRetcodesFailsIfAnyDoes() {
        assertThat(((BusEvent.Returned) parse(RETURN)).value())
                .isEqualTo(new JobReturn(Json.fields("x: [1, 2.5, 'é']"), 2, true, false));
    }

    @Test
    void aProbesAnswerLosesTheJobsArguments() {
        String answer =
                RETURN.replace("a.b", Call.FIND_JOB).replace("\"x\": [", "\"jid\": \"1\", \"arg\": [\"hunter2\", ");

        assertThat(((BusEvent.Returned) parse(answer)).value().value()).isEqualTo(Map.of("jid", "1"));
    }

    @Test
    void aMinionCannotAnswerForAnother() {
        assertThat(parse(RETURN.replace("\"id\": \"web1\"", "\"id\": \"web2\"")))
                .isEqualTo(new BusEvent.Noise());
    }

    @Test
    void aStreamReadsTheSameHoweverItIsCut() {
        byte[] stream = ("retry: 400\ntag: x\n" + RETURN + "\n\n" + "data: " + "x".repeat(1000) + "\n" + ECHO
                        + "\r\n\r\n")
                .getBytes(UTF_8);
        for (int size = 1; size < 50; size++) {
            var events = new ArrayList<BusEvent>();
            var lines = new SseLines(500, events::add, other -> {});
            for (int from = 0; from < stream.length; from += size) {
                lines.accept(Arrays.copyOfRange(stream, from, Math.min(stream.length, from + size)));
            }

            assertThat(events)
                    .containsExactly(
                            parse(RETURN),
                            new BusEvent.Missed(),
                            new BusEvent.Published(new Jid(JID), new MinionId("web1"), null));
        }
    }

    @Test
    void aDamagedEventNeverThrowsOrSpoilsTheNext() {
        var kinds = new HashSet<Class<?>>();
        Fuzzer.run(List.of(RETURN, ECHO, AUTH), frame -> {
            var events = new ArrayList<BusEvent>();
            var lines = new SseLines(100_000, events::add, other -> {});
            lines.accept(frame);
            lines.accept(("\n" + AUTH + "\n").getBytes(UTF_8));

            assertThat(events).last().isEqualTo(new BusEvent.Reconnected(new MinionId("web1")));
            if (events.get(0) instanceof BusEvent.Returned returned) {
                assertThat(Json.strict(SaltJson.JSON.writeValueAsString(
                                returned.value().value())))
                        .isNotNull();
            }
            kinds.add(events.get(0).getClass());
        });
        assertThat(kinds).hasSize(5);
    }

    @Test
    void aDamagedCacheRecordIsReadOrRefusedAsGarbled() {
        var read = new AtomicInteger();
        Fuzzer.run(List.of(RECORD), reply -> {
            try {
                CacheRecordParser.parse(
                                SaltJson.JSON.createParser(new ByteArrayInputStream(reply)),
                                Set.of(new MinionId("web1")))
                        .ifPresent(record -> read.incrementAndGet());
            } catch (JacksonException garbled) {
                // the caller takes this as an error of salt-api
            }
        });
        assertThat(read).hasPositiveValue();
    }

    @ParameterizedTest
    @CsvSource(
            delimiter = '|',
            value = {
                "[0, 0] | [true, true] | 0 | true",
                "[0, 2] | [true, false] | 2 | false",
                "[0, null] | [true, false] | 0 | false"
            })
    void retcodesInAListReadLikeThoseInAMap(String retcodes, String flags, int retcode, boolean success) {
        String frame = RETURN.replace("{\"a\": 0, \"b\": 2}", retcodes).replace("{\"a\": true}", flags);
        assertThat(((BusEvent.Returned) parse(frame)).value())
                .extracting(JobReturn::retcode, JobReturn::success)
                .containsExactly(retcode, success);
    }

    @Test
    void aListOfFunctionsThatWasQueuedHasNotReturned() {
        assertThat(parse(RETURN.replace("[1, 2.5, \"é\"]", "{\"__no_return__\": true}")))
                .isEqualTo(new BusEvent.Noise());
    }
}
