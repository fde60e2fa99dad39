package dev.saltbatch.api;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import dev.saltbatch.batch.master.MasterProfile;
import dev.saltbatch.batch.model.Text;
import dev.saltbatch.batch.spec.BatchSpec;
import dev.saltbatch.lab.Fuzzer;
import dev.saltbatch.request.BadRequest;
import dev.saltbatch.request.BatchRequest;
import dev.saltbatch.salt.format.ParseLimit;
import java.util.List;
import java.util.concurrent.atomic.AtomicInteger;
import org.junit.jupiter.api.Test;

class RequestFuzzTest {
    private static final List<String> SAMPLES = List.of("""
            {"tgt": ["a", "b"], "tgt_type": "list", "fun": "cmd.run", "arg": ["x"], "kwarg": {"k": 1.5}, "batch": "10%",
             "batch_delay": 1, "timeout": "5", "job_timeout": 0.5, "metadata": {"m": true}, "name": "n", "master": "default"}""", """
            {"tgt": "a,b", "expr_form": "list", "fun": ["a.b", "c.d"], "arg": [[], ["y"]], "batch": 3, "late_minions": "join",
             "ret": "r", "ret_kwargs": {}, "module_executors": ["e"], "lost_after": 60}""", """
            {"tgt": "*", "batch": [1, "25%"], "max_failures": 1, "waves": true, "group_by": "rack", "group_limit": 2,
             "not_before": "2027-01-01T00:00:00Z", "subset": "50%", "order": "shuffle", "limit_to": ["a"],
             "steps": [{"fun": "a.b", "retries": 2, "restarts": true, "restart_timeout": 5}]}""", """
            {"tgt": "G@os:X and web[0-9]*", "tgt_type": "compound", "batch": 2, "not_after": "2027-01-01T00:00:00+01:00", "max_down": "10%",
             "gates": [{"monitor": "m", "matchers": ["a=~\\"b|c\\""]}, {"monitor": "m", "query": "up", "min": 0.5}], "wait_for_down": "1h30m",
             "steps": [{"fun": "a.b", "expect": {"n": 1.5}, "onlyif": "true", "run_on": "lb", "arg": ["${minion.id}"]}]}""");

    private final AtomicInteger accepted = new AtomicInteger();

    @Test
    void aDamagedRequestIsReadOrRefusedWithAMessage() {

        Fuzzer.run(SAMPLES, this::read);

        assertThat(accepted).hasPositiveValue();
    }

    @Test
    void soIsOneInWhichAPartIsRepeatedThousandsOfTimes() {
        Fuzzer.run(
                1500,
                random -> Fuzzer.grow(Fuzzer.pick(SAMPLES, random), 1 << 20, random)
                        .getBytes(UTF_8),
                this::read);

        assertThat(accepted).hasPositiveValue();
    }

    private void read(byte[] body) {
        try {
            BatchSpec spec = BatchRequest.read(
                            JsonBody.parse(body, new ParseLimit(500_000, 100, 16 << 20, values -> {})))
                    .resolve(MasterProfile.USUAL);
            assertThat(Text.isStorable(spec.fun() + spec.name() + spec.target().type()))
                    .isTrue();
            accepted.incrementAndGet();
        } catch (BadRequest refused) {
            assertThat(refused.getMessage()).hasSizeLessThan(500).matches(Text::isStorable);
        }
    }
}
