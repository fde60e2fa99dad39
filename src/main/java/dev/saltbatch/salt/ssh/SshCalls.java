package dev.saltbatch.salt.ssh;

import dev.saltbatch.batch.master.CallFailure;
import dev.saltbatch.batch.master.HostCall;
import dev.saltbatch.batch.master.HostResult;
import dev.saltbatch.batch.model.JobReturn;
import dev.saltbatch.batch.model.MinionId;
import dev.saltbatch.batch.model.Reason;
import dev.saltbatch.batch.model.Text;
import dev.saltbatch.salt.HostCaller;
import dev.saltbatch.salt.api.CallFailed;
import dev.saltbatch.salt.api.ReturnReader;
import dev.saltbatch.salt.api.Runners;
import dev.saltbatch.salt.api.SaltClient;
import dev.saltbatch.salt.api.SaltHttp;
import dev.saltbatch.salt.api.SaltJson;
import java.io.InputStream;
import java.time.Duration;
import java.time.Instant;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.concurrent.locks.LockSupport;
import java.util.function.BooleanSupplier;
import java.util.function.Consumer;
import java.util.regex.Pattern;
import tools.jackson.core.JsonParser;
import tools.jackson.databind.JsonNode;

/** salt-api's {@code ssh} client. A call is built from named parts only, so no ssh option can reach Salt. */
public final class SshCalls implements HostCaller {
    /** What ssh and salt-ssh print when they stop short of the function, and what that means. */
    private static final Map<Pattern, String> UNREACHED = Map.of(
            Pattern.compile("(?m)^ssh: connect to host .*: Connection refused"),
            "The host refused the ssh connection.",
            Pattern.compile("(?m)^ssh: connect to host .*: (?!Connection refused)"),
            "The host's ssh port cannot be reached.",
            Pattern.compile("(?m)^ssh: Could not resolve hostname"),
            "The host's address in the roster does not resolve.",
            Pattern.compile("(?m)^(\\S+: )?Permission denied( \\(|, no authentication)"),
            "The host denied the master's ssh key, or the master's user cannot read that key.",
            Pattern.compile("The host key needs to be accepted|(?m)^Host key verification failed"),
            "The host's ssh key is unknown to the master, or has changed. It must be in the known_hosts of the master's user, which is salt in the packages, and not root.",
            Pattern.compile("Unable to locate appropriate python command"),
            "The host has no Python that Salt can use.",
            Pattern.compile("(?m)^Received disconnect from .*Too many authentication failures"),
            "The host denied the master's ssh keys, of which ssh tried too many.",
            Pattern.compile("(?m)^Connection timed out during banner exchange"),
            "The host's ssh server does not answer.",
            Pattern.compile("(?m)^kex_exchange_identification: "),
            "The host closed the ssh connection before the login.");

    private static final Pattern CUT = Pattern.compile(
            "(?i)connection .*(closed|reset)|broken pipe|client_loop|not responding|received disconnect");
    private static final int SSH_ERROR = 255;

    /** Calls that begin together share Salt's loader, and one may then raise an error or find the roster empty. */
    private static final Duration BETWEEN_STARTS = Duration.ofMillis(300);

    private final SaltClient client;
    private final Runners runners;
    private final OverdueCalls overdue;
    private long nextStart = System.nanoTime();

    public SshCalls(SaltClient client, int mostOverdue) {
        this.client = client;
        this.runners = new Runners(client);
        this.overdue = new OverdueCalls(mostOverdue, client.threads);
    }

    @Override
    public void callHosts(HostCall call, BooleanSupplier permit, Consumer<HostResult> reply) {
        client.inBackground(() -> call(call, permit), failure -> failure, reply);
    }

    /** Blocks. */
    public HostResult call(HostCall call, BooleanSupplier permit) {
        if (call.purpose() == HostCall.Purpose.LOOK_UP) {
            return lookUp(call, false);
        }
        if (call.target().isList() && call.target().names().isEmpty()) {
            return new HostResult.Answers(Map.of());
        }
        HostResult.Answers answers = send(call, permit);
        return answers.byHost().isEmpty() && call.purpose() == HostCall.Purpose.JOB
                ? send(call, permit) // nothing ran, though the ping found the host in the roster
                : answers;
    }

    private synchronized void awaitTurn() {
        while (nextStart - System.nanoTime() > 0) {
            LockSupport.parkNanos(nextStart - System.nanoTime());
        }
        nextStart = System.nanoTime() + BETWEEN_STARTS.toNanos();
    }

    private HostResult.Answers send(HostCall call, BooleanSupplier permit) {
        var lowstate = new LinkedHashMap<>(SshWords.target(call.target()));
        lowstate.put("client", "ssh");
        lowstate.put("jid", call.jid().value());
        lowstate.put("fun", call.call().fun());
        lowstate.put("arg", SshWords.arguments(call.call()));
        awaitTurn();
        Instant end = client.clock.instant().plus(call.timeout());
        BooleanSupplier inTime = () -> client.clock.instant().isBefore(end) && permit.getAsBoolean();
        var request = new SaltHttp.Request(
                "/", lowstate, SaltHttp.JSON, call.timeout().plus(OverdueCalls.KEPT_OPEN), inTime);
        String permission = call.call().fun() + " over salt-ssh";
        try {
            return overdue.within(
                    call.timeout(), () -> client.callWithPassword(request, permission, SshCalls::answers));
        } catch (CallFailed e) {
            if (call.purpose() == HostCall.Purpose.QUESTION
                    && e.failure().kind() == CallFailure.Kind.UNKNOWN
                    && !client.clock.instant().plusMillis(10).isBefore(end)) {
                return lookUp(call, true); // one host that hangs holds up the reply about all
            }
            throw e;
        }
    }

    private HostResult.Answers lookUp(HostCall call, boolean withSilent) {
        JsonNode record = runners.recordOf(call.jid());
        var byHost =
                new LinkedHashMap<>(answers(record.path("Result"), "/return").byHost());
        if (withSilent) {
            var silence = new HostResult.Cut(
                    Reason.Code.SSH_FAILED.because("salt-ssh gave no answer within " + Text.seconds(call.timeout())
                            + ". Before 3008, Salt waits for ever on a host whose key it does not know."));
            JsonNode listed = record.path("Minions"); // unless it is empty, it has just those that the roster has
            List<MinionId> asked = listed.isEmpty() ? call.target().names() : SaltJson.names(listed);
            asked.forEach(host -> byHost.putIfAbsent(host, silence));
        }
        return new HostResult.Answers(byHost);
    }

    private static Optional<HostResult.Answers> answers(InputStream body) {
        return SaltJson.firstReturn(body).filter(JsonNode::isObject).map(hosts -> answers(hosts, ""));
    }

    private static HostResult.Answers answers(JsonNode hosts, String inner) {
        var byHost = new LinkedHashMap<MinionId, HostResult.Answer>();
        hosts.properties().stream()
                .filter(host -> MinionId.isValid(host.getKey()))
                .forEach(host -> byHost.put(
                        new MinionId(host.getKey()), answerIn(host.getValue().at(inner))));
        return new HostResult.Answers(byHost);
    }

    /** salt-ssh's own failures come with the output of ssh, and a function's result comes without. */
    static HostResult.Answer answerIn(JsonNode host) {
        if (host.isArray()) { // the errors of states that could not be compiled
            return answerIn(SaltJson.JSON.createObjectNode().put("retcode", 1).set("return", host));
        }
        if (host.has("return") && !host.has("stderr") && !host.has("_error")) {
            try (JsonParser parser = SaltJson.JSON.treeAsTokens(host)) {
                var reader = new ReturnReader(parser);
                parser.nextToken();
                SaltJson.eachField(parser, reader::field);
                JobReturn returned = reader.result(null);
                if (returned != null) {
                    return new HostResult.Returned(returned);
                }
            }
        }
        String output =
                (host.path("stderr").asString("") + "\n" + host.path("stdout").asString("")).strip();
        int retcode = host.path("retcode").asInt(1);
        boolean ofSsh =
                retcode == SSH_ERROR || retcode == 254 || retcode == 10 || output.startsWith("Permission denied, no");
        for (var sign : UNREACHED.entrySet()) {
            if (ofSsh && sign.getKey().matcher(output).find()) {
                return new HostResult.Unreached(Reason.Code.SSH_FAILED.because(sign.getValue()));
            }
        }
        boolean cut = output.isEmpty() || CUT.matcher(output).find();
        if (retcode < 0 || (retcode == SSH_ERROR && cut)) {
            return new HostResult.Cut(Reason.Code.SSH_FAILED.because("The ssh connection broke."));
        }
        String text =
                output.isEmpty() ? host.path("_error").asString(host.asString("salt-ssh gave no result.")) : output;
        return new HostResult.Returned(new JobReturn(text, retcode == 0 ? 1 : retcode, false, false));
    }
}
