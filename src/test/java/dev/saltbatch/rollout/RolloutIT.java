package dev.saltbatch.rollout;

import static org.assertj.core.api.Assertions.assertThat;

import dev.saltbatch.lab.Api;
import dev.saltbatch.lab.Json;
import dev.saltbatch.lab.Lab;
import dev.saltbatch.lab.Manual;
import dev.saltbatch.lab.Scratch;
import dev.saltbatch.lab.ServiceProcess;
import java.nio.file.Path;
import java.util.List;
import org.junit.jupiter.api.Test;

/** One change through a retry, a rollback and a catch-up on real Salt, judged by files that the minions write. */
class RolloutIT {
    private final Api api = ServiceProcess.shared().api();
    private final Path machines = Scratch.folder();

    private String step(String name, String command) {
        return "{name: '" + name + "', fun: 'cmd.run', arg: ['cd " + machines + " && echo " + name + " >> $LAB_NAME && "
                + command + "']}";
    }

    private List<String> jobsOf(String minion) {
        return Scratch.read(machines.resolve(minion)).lines().toList();
    }

    private String after(String rollout, String verb, String fields) {
        api.post(Api.ROLLOUTS + "/" + rollout + "/" + verb, Json.fields(fields)).expect(202);
        return api.ended(rollout).get("state").asString();
    }

    @Test
    void whatTheRolloutSaysIsOnTheMachines() {
        String id = api.submit(
                "tgt: 'web-0[024]', batch: 1, batch_delay: 0, batch_presence_ping_timeout: 60, failhard: true, on_failure: 'rollback', steps: ["
                        + step("drain", "true") + ", " + step("deploy", "test $LAB_NAME != web-02 -o -e mended")
                        + "], rollback: [" + step("undo", "true") + "]");
        assertThat(api.ended(id).get("state").asString()).isEqualTo("rolled_back");
        Scratch.write(machines.resolve("mended"), "");

        assertThat(after(id, "retry", "from_step: 'deploy'")).isEqualTo("succeeded");
        api.steer(id, "retry").expect(409);
        assertThat(after(id, "rollback", "")).isEqualTo("rolled_back");

        assertThat(jobsOf("web-00"))
                .containsExactly("drain", "deploy", "undo", "drain", "deploy", "undo")
                .isEqualTo(jobsOf("web-02"));
        assertThat(jobsOf("web-04")).containsExactly("drain", "deploy", "undo");
    }

    @Test
    void aMinionThatIsOffGetsTheJobWhenItIsBack() {
        String request = Manual.filledIn(
                Manual.block("docs/guides/wait-for-minions-that-are-down.md", "yaml", "wait_for_down"),
                "laptop*",
                "db-0[57]",
                "fun: pkg.upgrade",
                "fun: cmd.run\narg: ['echo patch >> " + machines + "/$LAB_NAME']");
        Lab.shared().kill("db-07");
        String id;
        try {
            id = api.submit(Json.yaml(request));
            api.awaitRollout(id, "/state", "waiting_for_down");
            assertThat(api.get(Api.ROLLOUTS + "/" + id + "/minions?standing=pending")
                            .expect(200)
                            .findValuesAsString("id"))
                    .contains("db-07");
        } finally {
            Lab.shared().start("db-07");
        }

        assertThat(Api.outcome(api.ended(id))).isEqualTo("succeeded");
        assertThat(jobsOf("db-07")).containsExactly("patch").isEqualTo(jobsOf("db-05"));
    }
}
