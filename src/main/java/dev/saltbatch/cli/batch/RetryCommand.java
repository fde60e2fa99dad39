package dev.saltbatch.cli.batch;

import dev.saltbatch.cli.common.Exit;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.concurrent.Callable;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Command;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Option;

@Command(
        name = "retry",
        description =
                "Start a new batch for the minions that failed, were down, were skipped or were rolled back, and watch it.")
public final class RetryCommand extends CommentedCommand implements Callable<Integer> {
    @Option(
            names = "--states",
            split = ",",
            paramLabel = "STATE",
            description = "These instead: failed, down, skipped, rolled_back, timed_out or succeeded.")
    private @Nullable List<String> states;

    @Option(
            names = "--set",
            paramLabel = "FIELD=VALUE",
            description = "not_before, not_after or calendar, for the new batch.")
    Map<String, String> times = new LinkedHashMap<>();

    @Option(names = "--no-calendar", description = "Run outside the batch's calendar.")
    boolean noCalendar;

    @Option(
            names = "--from-step",
            paramLabel = "STEP",
            description = "Begin at the step of this name or number; with failed, each minion at its own failed step.")
    private @Nullable String fromStep;

    @Option(
            names = "--like",
            paramLabel = "MINION",
            description = "Only the minions that ended as this one did: its group in the summary.")
    private @Nullable String like;

    @Option(
            names = "--forgive",
            description = "With phases or masters: go on although the minions that have failed stay so.")
    private @Nullable Boolean forgive;

    @Option(
            names = "--cleanup",
            description = "Run just the clean-up that is not known to have run, on the minions that may be drained.")
    private @Nullable Boolean cleanup;

    @Mixin
    SaltUserOptions user = new SaltUserOptions();

    @Mixin
    StartOptions start = new StartOptions();

    @Mixin
    Submitter submitter = new Submitter();

    @Override
    public Integer call() throws InterruptedException {
        var body = commented(
                "states",
                states,
                "like",
                like,
                "from_step",
                fromStep,
                "cleanup",
                cleanup,
                "forgive",
                forgive,
                "credentials",
                user.credentials());
        body.putAll(times);
        if (times.containsKey("calendar")
                && (noCalendar || times.get("calendar").isBlank())) {
            throw Exit.badInput("Give either a calendar's name with --set, or --no-calendar to run without one.");
        }
        if (noCalendar) {
            body.put("calendar", "");
        }
        return start.follow(
                submitter.submit(client(), terminal(), path("/retry"), body),
                RolloutWatcher.Until.BATCH_ENDS,
                client(),
                output());
    }
}
