package dev.saltbatch.salt.api;

import static java.util.Objects.requireNonNull;

import dev.saltbatch.batch.master.CallFailure;
import dev.saltbatch.batch.model.Call;
import dev.saltbatch.batch.model.Credentials;
import dev.saltbatch.batch.model.MinionId;
import dev.saltbatch.batch.model.Reason;
import dev.saltbatch.batch.model.Target;
import dev.saltbatch.logging.Redacted;
import dev.saltbatch.salt.Heartbeat;
import java.io.InputStream;
import java.time.Duration;
import java.time.InstantSource;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.concurrent.Executor;
import java.util.function.BooleanSupplier;
import java.util.function.Consumer;
import java.util.function.Function;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;
import tools.jackson.databind.JsonNode;

/** Makes salt-api calls, and works out what each kind of "no" means. Every call blocks. */
public final class SaltClient implements Heartbeat {
    /** Every ACL allows this, and as it matches nobody it puts nothing on the bus: a test of the token and the master. */
    private static final Map<String, ?> HARMLESS =
            Call.of(Call.FIND_JOB, "0").lowstateFor(Target.listing(List.of(new MinionId("saltbatch-no-such-minion"))));

    private static final Logger log = LoggerFactory.getLogger(SaltClient.class);

    public final SaltHttp http;
    public final Login login;
    public final InstantSource clock;
    final Duration timeout;

    /** As many threads as calls in flight, which the scheduler bounds. */
    public final Executor threads;

    public SaltClient(
            SaltHttp http, Map<String, String> credentials, Duration timeout, InstantSource clock, Executor threads) {
        this.http = http;
        this.login = new Login(http, credentials, timeout, clock);
        this.timeout = timeout;
        this.clock = clock;
        this.threads = threads;
    }

    /** Makes a blocking call into a call of a port. */
    public <T> void inBackground(Supplier<T> call, Function<CallFailure, T> ifFailed, Consumer<T> reply) {
        threads.execute(() -> {
            T result;
            try {
                result = call.get();
            } catch (CallFailed e) {
                result = ifFailed.apply(e.failure());
            } catch (RuntimeException e) {
                log.error("A call to master {} failed unexpectedly.", http.endpoint.master, Redacted.of(e));
                Reason reason = Reason.Code.INTERNAL_ERROR.because("A call failed; see the service's log.");
                result = ifFailed.apply(new CallFailure(CallFailure.Kind.ERROR, reason));
            }
            reply.accept(result);
        });
    }

    /** The answer to one call of the service's own. */
    public JsonNode call(Map<String, ?> call, String permission) {
        return call(request(call, () -> true), null, permission, SaltJson::firstReturn);
    }

    SaltHttp.Request request(Map<String, ?> call, BooleanSupplier permit) {
        return new SaltHttp.Request("/", call, SaltHttp.JSON, timeout, permit);
    }

    /**
     * Sends a call and returns what {@code reader} makes of its reply; an empty answer from the reader is an error.
     *
     * @param caller whose credentials make the call; none for the service's own
     * @param permission what the account needs in {@code external_auth}, for the reason of a refusal
     */
    <T> T call(
            SaltHttp.Request request,
            @Nullable Credentials caller,
            String permission,
            Function<InputStream, Optional<T>> reader) {
        return call(request, caller, false, permission, reader);
    }

    /** With the service's password in place of its session. Salt 3008's ssh client looks for sessions in the wrong folder. */
    public <T> T callWithPassword(
            SaltHttp.Request request, String permission, Function<InputStream, Optional<T>> reader) {
        return call(request, null, true, permission, reader);
    }

    private <T> T call(
            SaltHttp.Request request,
            @Nullable Credentials caller,
            boolean withPassword,
            String permission,
            Function<InputStream, Optional<T>> reader) {
        for (int logins = 0; ; logins++) {
            // The login comes first even so: it keeps a wrong password from being sent again and again.
            Credentials session = caller != null ? caller : new Credentials(login.token(), Map.of());
            Credentials as = withPassword ? login.password() : session;
            SaltHttp.Reply<Optional<T>> reply = post(request, as, reader);
            Optional<T> body = reply.body();
            if (body != null && body.isPresent()) {
                return body.get();
            }
            if (reply.status() != 401) {
                throw failure(reply, as, permission);
            }
            int test = test(as); // dead credentials and an ACL refusal are both 401
            if (test == 200 || test == 400) {
                throw CallFailed.refused("The master does not let this account run " + permission
                        + " here. Allow it in external_auth, and check publisher_acl_blacklist.");
            }
            if (test != 401) {
                throw CallFailed.notSent(http.endpoint.name() + " refused a call, then stopped answering.");
            }
            if (caller != null) {
                String text =
                        "The caller's Salt token or password no longer works. Resume with that user's credentials.";
                throw new CallFailed(CallFailure.Kind.REFUSED, Reason.Code.CREDENTIALS_EXPIRED, text);
            }
            login.forget(requireNonNull(session.session()));
            if (logins == 1) {
                throw CallFailed.refused(
                        "The master refuses every call of this account. Check its entry in external_auth, and publisher_acl_blacklist.");
            }
        }
    }

    private <T> SaltHttp.Reply<T> post(SaltHttp.Request request, Credentials as, Function<InputStream, T> reader) {
        return http.post(as.session() == null ? request.withCredentials(as.fields()) : request, as.session(), reader);
    }

    @Override
    public void beat(Consumer<Optional<CallFailure>> reply) {
        inBackground(
                () -> {
                    call(HARMLESS, Call.FIND_JOB);
                    return Optional.<CallFailure>empty();
                },
                Optional::of,
                reply);
    }

    boolean masterAnswers() {
        return test(new Credentials(login.token(), Map.of())) == 200;
    }

    private int test(Credentials as) {
        try {
            return post(request(HARMLESS, () -> true), as, SaltJson.JSON::readTree)
                    .status();
        } catch (CallFailed e) {
            return 0;
        }
    }

    private CallFailed failure(SaltHttp.Reply<?> reply, Credentials as, String permission) {
        int status = reply.status();
        if (status == 400 && reply.errorPage().contains("Client disabled")) {
            String text = "The master has disabled the salt-api client for " + permission
                    + ". Add local_async and runner, and for salt-ssh also ssh, to netapi_enable_clients.";
            return new CallFailed(CallFailure.Kind.REFUSED, Reason.Code.CLIENT_DISABLED, text);
        }
        if (status == 400 || status == 403 || status == 413) {
            return CallFailed.refused(http.endpoint.name() + " refused " + permission + " with " + status + ". "
                            + http.endpoint.adviceOnRefusedBody())
                    .ofOneRequest();
        }
        if (status == 503 && reply.errorPage().contains("Salt Master is not available")) {
            return CallFailed.notSent("salt-api says that the master is not running.");
        }
        if (status >= 400 && status < 500) {
            return CallFailed.notSent(http.endpoint.name() + ", or a proxy before it, answered " + status + ".");
        }
        String what = status == 200 ? "an error in place of a result" : Integer.toString(status);
        boolean ownFault = (status == 200 || status == 500)
                && (reply.errorPage().contains("Could not serialize") || test(as) == 200);
        return CallFailed.unreachable(
                ownFault ? CallFailure.Kind.ERROR : CallFailure.Kind.UNKNOWN,
                http.endpoint.name() + " answered " + permission + " with " + what + ".");
    }
}
