package dev.saltbatch.batch.master;

import dev.saltbatch.batch.model.Call;
import dev.saltbatch.batch.model.Jid;
import dev.saltbatch.batch.model.Target;
import java.time.Duration;

/** A call that concerns hosts of the master's roster. Unlike a publish, it is answered when its work is over. */
public record HostCall(Purpose purpose, Jid jid, Target target, Call call, Duration timeout) {
    /** Differs after each boot. */
    public static final Call BOOT_ID = Call.of("cmd.run", "cat /proc/sys/kernel/random/boot_id");

    /** What it is for. */
    public enum Purpose {
        /** It changes nothing, and may be asked again. */
        QUESTION,
        /** It is sent once. */
        JOB,
        /** It contacts no host, but reads what the job cache holds of an earlier job under this JID. */
        LOOK_UP
    }
}
