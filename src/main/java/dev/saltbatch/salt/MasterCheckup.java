package dev.saltbatch.salt;

import static java.util.Objects.requireNonNull;

import dev.saltbatch.Finding;
import dev.saltbatch.SetupException;
import dev.saltbatch.batch.CacheRead;
import dev.saltbatch.batch.CacheResult;
import dev.saltbatch.batch.Call;
import dev.saltbatch.batch.Jid;
import dev.saltbatch.batch.MinionId;
import dev.saltbatch.batch.Reason;
import dev.saltbatch.batch.Target;
import dev.saltbatch.scheduler.port.BusEvent;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.TreeMap;
import java.util.UUID;
import java.util.function.Consumer;
import java.util.function.Function;
import java.util.function.Supplier;
import java.util.stream.IntStream;
import org.springframework.boot.context.properties.bind.Binder;
import org.springframework.boot.ssl.SslBundles;
import org.springframework.core.env.Environment;

/** One master's part of {@code saltbatch doctor}. All that it runs on minions is one {@code test.ping}. */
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
        var checkups = new TreeMap<String, Consumer<Consumer<Finding>>>();
        Binder.get(environment)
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
        if (logsIn() && mayPublish()) {
            boolean mayReadCache = mayUseRunners();
            var stream = new StreamTrial(master, settings.stream(), prefix, report);
            stream.ping(target).filter(answer -> mayReadCache).ifPresent(this::lookUp);
        }
    }

    private boolean logsIn() {
        try {
            master.login().token();
        } catch (CallFailed e) {
            Reason reason = e.failure().reason();
            boolean tls = reason.text().contains("TLS");
            report.accept(Finding.fault(
                    tls ? "TLS" : reason.code() == Reason.Code.LOGIN_REFUSED ? "login" : "connection",
                    !reason.text().equals(SaltHttp.UNTRUSTED)
                            ? reason.text().replace("the master's url", prefix + ".url")
                            : "salt-api's certificate is not accepted. It must name the host in " + prefix
                                    + ".url. For a private CA, set " + prefix + ".ssl-bundle=salt and"
                                    + " spring.ssl.bundle.pem.salt.truststore.certificate=file:/path/to/ca.pem"));
            return false;
        }
        String address = settings.address(prefix);
        if (address.startsWith("https:")) {
            report.accept(Finding.ok("TLS", "The certificate is trusted."));
        } else if (address.matches("http://(localhost|127\\.[\\d.]+|\\[::1])([:/].*)?")) {
            report.accept(Finding.ok("TLS", "Not needed on loopback."));
        } else {
            report.accept(Finding.warning(
                    "TLS",
                    "The password crosses the network in the clear. Set ssl_crt and ssl_key under rest_cherrypy, and"
                            + " https:// in " + prefix + ".url."));
        }
        report.accept(Finding.ok("login", "Logged in as " + settings.username() + "."));
        return true;
    }

    /** The master checks its ACL before it looks for minions, so a job for nobody tests the permission and runs nowhere. */
    private boolean mayPublish() {
        Target nobody = Target.listing(List.of(new MinionId("nobody-" + UUID.randomUUID())));
        Function<String, Supplier<?>> publish =
                fun -> () -> master.publishNow(Call.of(fun).lowstateFor(nobody), fun);
        if (!isAllowed(Call.PING, publish.apply(Call.PING), Finding.Level.FAULT, "No batch can start.")) {
            return false;
        }
        for (String fun : List.of("saltutil.term_job", "saltutil.kill_job")) {
            isAllowed(fun, publish.apply(fun), Finding.Level.WARNING, "Neither job_timeout nor a kill can stop a job.");
        }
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
            String entry = runner ? "{'@runner': [" + fun + "]}" : fun;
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
                                + settings.username() + ": [..., " + entry + "]}}"));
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
        } catch (CallFailed e) {
            report.accept(Finding.fault("job cache", e.getMessage()));
        }
    }
}
