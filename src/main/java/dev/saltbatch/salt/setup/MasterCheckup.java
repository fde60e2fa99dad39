package dev.saltbatch.salt.setup;

import static dev.saltbatch.setup.Finding.Level.FAULT;
import static dev.saltbatch.setup.Finding.Level.WARNING;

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
import dev.saltbatch.salt.api.CallFailed;
import dev.saltbatch.salt.api.Runners;
import dev.saltbatch.setup.Finding;
import dev.saltbatch.setup.Findings;
import java.time.Duration;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.TreeMap;
import java.util.UUID;
import java.util.stream.IntStream;
import org.jspecify.annotations.Nullable;

/** One Salt master's part of {@code saltbatch doctor}. It pings the minions, and reads some settings of a few. */
final class MasterCheckup {
    private static final String ON_MASTER = " In the master's configuration, then restart salt-master and salt-api: ";

    private final ConfiguredPeer master;
    private final Findings report;

    private MasterCheckup(ConfiguredPeer master, Findings report) {
        this.master = master;
        this.report = report;
    }

    /** Returns what it has seen of the minions, unless a fault came first or nothing is to be compared. */
    static Optional<Fleet> run(ConfiguredPeer peer, Findings report, String target, boolean isCompared) {
        return new MasterCheckup(peer, report).run(target, isCompared);
    }

    private Optional<Fleet> run(String target, boolean isCompared) {
        var login = new LoginCheckup(master.settings, report);
        if (!login.logsIn(master.main)
                || (master.hasEngine() && master.api != null && !login.logsIn(master.api))
                || !mayPublish()) {
            return Optional.empty();
        }
        boolean mayReadCache = mayUseRunners();
        Optional<Fleet> fleet;
        try (var stream = new StreamTrial(master, report)) {
            List<BusEvent.Returned> answers = stream.ping(target);
            if (!answers.isEmpty()) {
                new MinionCheckup(stream, answers, report).run(master.hasEngine());
                if (mayReadCache) {
                    lookUp(answers.get(0));
                }
            }
            fleet = isCompared ? Optional.of(Fleet.of(master, stream, answers)) : Optional.empty();
        }
        pingHosts(target);
        return fleet;
    }

    private boolean mayPublish() {
        if (!mayPublish(Call.of(Call.PING), FAULT, "No batch can start.")) {
            return false;
        }
        String noStop = "Neither job_timeout nor a kill can stop a job.";
        mayPublish(Call.of(Call.GET_CONFIG, "multiprocessing"), WARNING, noStop);
        mayPublish(Call.of(Call.TERM_JOB, "0"), WARNING, noStop);
        mayPublish(Call.of(Call.KILL_JOB, "0"), WARNING, noStop);
        mayPublish(Call.of("grains.get", "pid"), WARNING, "Neither group_by nor a step with restarts can be used.");
        mayPublish(Call.of("status.uptime"), WARNING, "A step with restarts cannot be used.");
        String noQueue = "A state run that waits on its minion cannot be told from a lost one.";
        mayPublish(Call.of(Call.RUNNING_JOBS), WARNING, noQueue);
        mayPublish(Call.of(Call.FIND_CACHED_JOB, "0"), WARNING, "A lost return cannot be fetched from its minion.");
        return true;
    }

    /** The master checks its ACL before it looks for minions, so a job for nobody tests the permission and runs nowhere. */
    private boolean mayPublish(Call call, Finding.Level level, String cost) {
        Target nobody = Target.listing(List.of(new MinionId("nobody-" + UUID.randomUUID())));
        return isAllowed(call.toString(), () -> master.publishNow(call, nobody), level, cost);
    }

    private boolean mayUseRunners() {
        Runnable send = () -> master.runners.send("saltbatch/doctor", Map.of(), () -> true);
        isAllowed(Runners.SEND_EVENT, send, FAULT, "No start or done event reaches the bus.");
        Runnable read = () -> master.runners.read(new CacheRead(new Jid("20000101000000000000"), Set.of(), null));
        return isAllowed(Runners.LIST_JOB, read, FAULT, "Returns that come while the service is away are lost.");
    }

    private boolean isAllowed(String fun, Runnable call, Finding.Level level, String cost) {
        try {
            call.run();
            report.ok("permission", fun);
            return true;
        } catch (CallFailed e) {
            Reason reason = e.failure().reason();
            boolean runner = fun.equals(Runners.SEND_EVENT) || fun.equals(Runners.LIST_JOB);
            String ofJob =
                    fun.equals(Call.GET_CONFIG) ? "the entry for " + fun + " in docs/guides/prepare-a-master.md" : fun;
            String entry = runner ? "{'@runner': [" + fun + "]}" : ofJob;
            String check = "permission";
            String text = reason.text();
            if (reason.code() == Reason.Code.CLIENT_DISABLED) {
                check = "clients";
                text = "salt-api's client " + (runner ? "runner" : "local_async") + " is disabled. " + cost + ON_MASTER
                        + "netapi_enable_clients: [local_async, runner]";
            } else if (reason.code() == Reason.Code.REFUSED && !e.concernsOneRequest()) {
                text = fun + " is refused. " + cost + ON_MASTER + "external_auth: {" + master.settings.eauth() + ": {"
                        + master.settings.username() + ": [..., " + entry + "]}}"
                        + (fun.equals(Call.PING) ? "." + LoginCheckup.REPLACED : "");
            }
            report.accept(new Finding(level, check, text));
            return false;
        }
    }

    /** The master fires a return before it stores it, so the first read may come too soon. */
    private void lookUp(BusEvent.Returned answer) {
        var read = new CacheRead(answer.jid(), Set.of(answer.minion()), null);
        try {
            boolean kept = IntStream.range(0, 3)
                    .anyMatch(again -> master.runners.read(read) instanceof CacheResult.Found found
                            && !found.returns().isEmpty());
            if (kept) {
                report.ok("job cache", "It holds the answer of " + answer.minion() + ".");
                publishTwice(answer.minion());
            } else {
                String lost = "It keeps no returns, so those that come while the service is away are lost.";
                report.fault("job cache", lost + ON_MASTER + "job_cache: true");
            }
        } catch (CallFailed e) {
            report.fault("job cache", e.getMessage());
        }
    }

    /** A lost slice can be recognised only in a job cache that records each publish of a JID. */
    private void publishTwice(MinionId minion) {
        Call harmless = Call.of(Call.FIND_JOB, "0");
        String jid = master.publishNow(harmless, Target.listing(List.of(minion)));
        var marker = new MinionId("saltbatch-doctor");

        if (Jid.isValid(jid)) {
            master.publishNow(harmless, Target.listing(List.of(minion, marker)), jid);
            if (!(master.runners.read(new CacheRead(new Jid(jid), Set.of(), null)) instanceof CacheResult.Found found
                    && found.latestTarget() != null
                    && found.latestTarget().contains(marker))) {
                report.warning(
                        "job cache",
                        "It does not record each publish of a JID, as is usual for master_job_cache in SQL. A slice that is lost on its way to the master is sent again only to minions with cache_jobs: True, and the others end timed_out.");
            }
        }
    }

    private static @Nullable String troubleIn(HostResult.Answer answer) {
        if (answer instanceof HostResult.Unreached unreached) {
            return unreached.reason().text();
        }
        if (answer instanceof HostResult.Cut cut) {
            return cut.reason().text();
        }
        return answer instanceof HostResult.Returned failed && failed.returned().retcode() != 0
                ? "Salt failed on it. Try salt-ssh with test.ping on the master."
                : null;
    }

    /** salt-ssh is optional, so a master without it has no fault. */
    private void pingHosts(String target) {
        Jid jid = new JidSource(master.main.clock).get();
        Target glob = Target.matching("glob", target);
        Duration timeout = master.profile.ssh().pingTimeout();
        var ping = new HostCall(HostCall.Purpose.QUESTION, jid, glob, Call.of(Call.PING), timeout);
        try {
            var hosts = new TreeMap<>(((HostResult.Answers) master.callHostsNow(ping)).byHost());
            report.ok("salt-ssh", "The roster has " + hosts.size() + " hosts that match " + target + ".");
            hosts.forEach((host, answer) -> {
                String trouble = troubleIn(answer);
                if (trouble != null) {
                    report.warning("salt-ssh", host + ": " + trouble);
                }
            });
            if (master.hasEngine()) { // which needs no right to read the job cache, but salt-api does
                var lookUp = new HostCall(HostCall.Purpose.LOOK_UP, jid, glob, ping.call(), timeout);
                String cost = "A host's result that comes while the service is away is lost.";
                isAllowed(Runners.LIST_JOB, () -> master.callHostsNow(lookUp), FAULT, cost);
            }
        } catch (CallFailed e) {
            if (e.failure().kind() == CallFailure.Kind.REFUSED) {
                report.ok("salt-ssh", "Not set up, so transport: ssh cannot be used. " + e.getMessage());
            } else {
                report.warning(
                        "salt-ssh", e.getMessage() + " Check roster_file and rosters in the master's configuration.");
            }
        }
    }
}
