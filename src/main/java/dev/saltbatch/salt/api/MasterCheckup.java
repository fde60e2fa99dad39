package dev.saltbatch.salt.api;

import static java.util.Objects.requireNonNull;

import dev.saltbatch.batch.master.CacheRead;
import dev.saltbatch.batch.master.CacheResult;
import dev.saltbatch.batch.master.CallFailure;
import dev.saltbatch.batch.master.HostCall;
import dev.saltbatch.batch.master.HostResult;
import dev.saltbatch.batch.model.Call;
import dev.saltbatch.batch.model.Jid;
import dev.saltbatch.batch.model.MinionId;
import dev.saltbatch.batch.model.Reason;
import dev.saltbatch.batch.model.Target;
import dev.saltbatch.salt.BusEvent;
import dev.saltbatch.salt.JidSource;
import dev.saltbatch.setup.Finding;
import dev.saltbatch.setup.FractionalSeconds;
import dev.saltbatch.setup.SetupException;
import java.time.InstantSource;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.TreeMap;
import java.util.UUID;
import java.util.function.BiConsumer;
import java.util.function.Consumer;
import java.util.function.Function;
import java.util.function.Supplier;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import org.springframework.boot.context.properties.bind.Binder;
import org.springframework.boot.context.properties.bind.PropertySourcesPlaceholdersResolver;
import org.springframework.boot.context.properties.source.ConfigurationPropertySources;
import org.springframework.boot.convert.ApplicationConversionService;
import org.springframework.boot.ssl.SslBundles;
import org.springframework.core.env.Environment;

/** One master's part of {@code saltbatch doctor}. It pings the minions, and reads some settings of a few. */
public final class MasterCheckup {
    private static final String ON_MASTER = " In the master's configuration, then restart salt-master and salt-api: ";

    private final String prefix;
    private final MasterSettings settings;
    private final SaltApiMaster master;
    private final Consumer<Finding> report;

    /** Throws {@link SetupException} if the settings are wrong in themselves. */
    private MasterCheckup(String name, MasterSettings settings, SslBundles bundles, Consumer<Finding> report) {
        this.prefix = "saltbatch.masters." + name;
        this.settings = settings;
        this.master = new SaltApiMaster(name, settings, bundles);
        this.report = report;
    }

    /** For each master in the settings, its checkup. It pings the glob {@code target}. */
    public static Map<String, Consumer<Consumer<Finding>>> all(
            Environment environment, SslBundles bundles, String target) {
        var conversions = new ApplicationConversionService();
        conversions.addConverter(new FractionalSeconds());
        var checkups = new TreeMap<String, Consumer<Consumer<Finding>>>();
        new Binder(
                        ConfigurationPropertySources.get(environment),
                        new PropertySourcesPlaceholdersResolver(environment),
                        conversions)
                .bindOrCreate("saltbatch", SaltConfiguration.Settings.class)
                .masters()
                .forEach((name, settings) -> checkups.put(name, report -> {
                    try {
                        new MasterCheckup(name, settings, bundles, report).run(target);
                    } catch (SetupException e) {
                        report.accept(Finding.fault("settings", e.getMessage()));
                    }
                }));
        return checkups;
    }

    private void run(String target) {
        if (master.connections().stream().allMatch(new LoginCheckup(prefix, settings, report)::logsIn)
                && mayPublish()) {
            boolean mayReadCache = mayUseRunners();
            try (var stream = new StreamTrial(master, prefix, report)) {
                List<BusEvent.Returned> answers = stream.ping(target);
                if (!answers.isEmpty()) {
                    answers.stream()
                            .collect(Collectors.groupingBy(
                                    BusEvent.Returned::minion, TreeMap::new, Collectors.counting()))
                            .forEach((minion, times) -> {
                                if (times > 1) {
                                    report.accept(
                                            Finding.warning(
                                                    "minions",
                                                    minion + " answered the ping " + times
                                                            + " times. If machines or processes share its id, each runs every job."));
                                }
                            });
                    new MinionCheckup(
                                    stream,
                                    answers.stream()
                                            .map(BusEvent.Returned::minion)
                                            .distinct()
                                            .toList(),
                                    report)
                            .run(master.hasEngine());
                    if (mayReadCache) {
                        lookUp(answers.get(0));
                    }
                }
            }
            pingHosts(target);
        }
    }

    /** The master checks its ACL before it looks for minions, so a job for nobody tests the permission and runs nowhere. */
    private boolean mayPublish() {
        Target nobody = Target.listing(List.of(new MinionId("nobody-" + UUID.randomUUID())));
        Function<Call, Supplier<?>> publish =
                call -> () -> master.publishNow(call.lowstateFor(nobody), call.toString());
        if (!isAllowed(Call.PING, publish.apply(Call.of(Call.PING)), Finding.Level.FAULT, "No batch can start.")) {
            return false;
        }
        BiConsumer<Call, String> wants =
                (call, cost) -> isAllowed(call.toString(), publish.apply(call), Finding.Level.WARNING, cost);
        for (Call call : List.of(
                Call.of(Call.GET_CONFIG, "multiprocessing"),
                Call.of(Call.TERM_JOB, "0"),
                Call.of(Call.KILL_JOB, "0"))) {
            wants.accept(call, "Neither job_timeout nor a kill can stop a job.");
        }
        wants.accept(Call.of("grains.get", "pid"), "Neither group_by nor a step with restarts can be used.");
        wants.accept(Call.of("status.uptime"), "A step with restarts cannot be used.");
        wants.accept(
                Call.of(Call.RUNNING_JOBS), "A state run that waits on its minion cannot be told from a lost one.");
        wants.accept(Call.of(Call.FIND_CACHED_JOB, "0"), "A lost return cannot be fetched from its minion.");
        return true;
    }

    private boolean mayUseRunners() {
        isAllowed(
                Runners.SEND_EVENT,
                () -> master.runners().send("saltbatch/doctor", Map.of(), () -> true),
                Finding.Level.FAULT,
                "No start or done event reaches the bus.");
        return isAllowed(
                Runners.LIST_JOB,
                () -> master.runners().read(new CacheRead(new Jid("20000101000000000000"), Set.of(), null)),
                Finding.Level.FAULT,
                "Returns that come while the service is away are lost.");
    }

    private boolean isAllowed(String fun, Supplier<?> call, Finding.Level level, String cost) {
        try {
            requireNonNull(call.get());
            report.accept(Finding.ok("permission", fun));
            return true;
        } catch (CallFailed e) {
            Reason reason = e.failure().reason();
            boolean runner = fun.equals(Runners.SEND_EVENT) || fun.equals(Runners.LIST_JOB);
            String entry = runner
                    ? "{'@runner': [" + fun + "]}"
                    : fun.equals(Call.GET_CONFIG)
                            ? "the entry for " + fun + " in docs/guides/prepare-a-master.md"
                            : fun;
            if (reason.code() == Reason.Code.CLIENT_DISABLED) {
                report.accept(new Finding(
                        level,
                        "clients",
                        "salt-api's client " + (runner ? "runner" : "local_async") + " is disabled. " + cost + ON_MASTER
                                + "netapi_enable_clients: [local_async, runner]"));
            } else if (reason.code() == Reason.Code.REFUSED && !e.concernsOneRequest()) {
                report.accept(new Finding(
                        level,
                        "permission",
                        fun + " is refused. " + cost + ON_MASTER + "external_auth: {" + settings.eauth() + ": {"
                                + settings.username() + ": [..., " + entry + "]}}"
                                + (fun.equals(Call.PING) ? "." + LoginCheckup.REPLACED : "")));
            } else {
                report.accept(new Finding(level, "permission", reason.text()));
            }
            return false;
        }
    }

    /** The master fires a return before it stores it, so the first read may come too soon. */
    private void lookUp(BusEvent.Returned answer) {
        var read = new CacheRead(answer.jid(), Set.of(answer.minion()), null);
        try {
            boolean kept = IntStream.range(0, 3)
                    .anyMatch(again -> master.runners().read(read) instanceof CacheResult.Found found
                            && !found.returns().isEmpty());
            report.accept(
                    kept
                            ? Finding.ok("job cache", "It holds the answer of " + answer.minion() + ".")
                            : Finding.fault(
                                    "job cache",
                                    "It keeps no returns, so those that come while the service is away are lost."
                                            + ON_MASTER + "job_cache: true"));
            if (kept) {
                publishTwice(answer.minion());
            }
        } catch (CallFailed e) {
            report.accept(Finding.fault("job cache", e.getMessage()));
        }
    }

    /** A lost slice can be recognised only in a job cache that records each publish of a JID. */
    private void publishTwice(MinionId minion) {
        Call harmless = Call.of(Call.FIND_JOB, "0");
        String jid = master.publishNow(harmless.lowstateFor(Target.listing(List.of(minion))), Call.FIND_JOB)
                .path("jid")
                .asString("");
        var marker = new MinionId("saltbatch-doctor");
        Map<String, Object> again = harmless.lowstateFor(Target.listing(List.of(minion, marker)));
        if (Jid.isValid(jid)) {
            again.put("jid", jid);
            master.publishNow(again, Call.FIND_JOB);
            if (!(master.runners().read(new CacheRead(new Jid(jid), Set.of(), null)) instanceof CacheResult.Found found
                    && found.latestTarget() != null
                    && found.latestTarget().contains(marker))) {
                report.accept(
                        Finding.warning(
                                "job cache",
                                "It does not record each publish of a JID, as is usual for master_job_cache in SQL. A slice that is lost on its way to the master is not sent again, and its minions end timed_out."));
            }
        }
    }

    /** salt-ssh is optional, so a master without it has no fault. */
    private void pingHosts(String target) {
        var ping = new HostCall(
                HostCall.Purpose.QUESTION,
                new JidSource(InstantSource.system()).get(),
                Target.matching("glob", target),
                Call.of(Call.PING),
                master.profile().ssh().pingTimeout());
        try {
            var hosts = new TreeMap<>(((HostResult.Answers) master.callHostsNow(ping, () -> true)).byHost());
            report.accept(
                    Finding.ok("salt-ssh", "The roster has " + hosts.size() + " hosts that match " + target + "."));
            hosts.forEach((host, answer) -> {
                Reason trouble = answer instanceof HostResult.Unreached unreached
                        ? unreached.reason()
                        : answer instanceof HostResult.Cut cut
                                ? cut.reason()
                                : answer instanceof HostResult.Returned failed
                                                && failed.returned().retcode() != 0
                                        ? Reason.Code.SSH_FAILED.because(
                                                "Salt failed on it. Try salt-ssh with test.ping on the master.")
                                        : null;
                if (trouble != null) {
                    report.accept(Finding.warning("salt-ssh", host + ": " + trouble.text()));
                }
            });
            if (master.hasEngine()) { // which needs no right to read the job cache, but salt-api does
                isAllowed(
                        Runners.LIST_JOB,
                        () -> master.callHostsNow(
                                new HostCall(
                                        HostCall.Purpose.LOOK_UP,
                                        ping.jid(),
                                        ping.target(),
                                        ping.call(),
                                        ping.timeout()),
                                () -> true),
                        Finding.Level.FAULT,
                        "A host's result that comes while the service is away is lost.");
            }
        } catch (CallFailed e) {
            report.accept(
                    e.failure().kind() == CallFailure.Kind.REFUSED
                            ? Finding.ok("salt-ssh", "Not set up, so transport: ssh cannot be used. " + e.getMessage())
                            : Finding.warning(
                                    "salt-ssh",
                                    e.getMessage() + " Check roster_file and rosters in the master's configuration."));
        }
    }
}
