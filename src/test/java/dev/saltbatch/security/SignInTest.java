package dev.saltbatch.security;

import static org.assertj.core.api.Assertions.assertThat;

import dev.saltbatch.fleet.SimulatedSaltApi;
import dev.saltbatch.lab.Api;
import dev.saltbatch.lab.FakeIssuer;
import dev.saltbatch.lab.Http;
import dev.saltbatch.lab.Json;
import dev.saltbatch.lab.ServiceInJvm;
import dev.saltbatch.lab.TestDatabase;
import dev.saltbatch.schedule.ScheduleFirings;
import java.time.Instant;
import java.util.List;
import java.util.stream.Stream;
import org.junit.jupiter.api.AutoClose;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

/** One person behind two kinds of token, and one browser with two sessions. */
class SignInTest {
    private static final String JOB = "tgt: '*', fun: 'a.b', batch: 1, approval: true, exclusive: false";

    @AutoClose
    private static FakeIssuer issuer;

    @AutoClose
    private static SimulatedSaltApi salt;

    @AutoClose
    private static ServiceInJvm service;

    private static Http anonymous;

    @BeforeAll
    static void start() throws Exception {
        issuer = new FakeIssuer();
        salt = new SimulatedSaltApi(List.of("m1"));
        var settings = Json.merged(salt.settings("default"), issuer.settings());
        settings.put("saltbatch.oidc.subject-claim", "staff.number");
        service = new ServiceInJvm(TestDatabase.create(), settings);
        anonymous = new Http(service.url());
    }

    @ParameterizedTest
    @CsvSource(delimiter = '|', quoteCharacter = '"', textBlock = """
            sub: 'ada@x', uid: '00u1'       | sub: '00u1', preferred_username: 'ada@x' | sub: '00u2', preferred_username: 'bob@x'
            sub: 'a', staff: {number: 1}    | sub: 'b', staff: {number: 1}             | sub: 'c', staff: {number: 2}
            """)
    void whoSubmitsByTheApiCannotApproveInTheDashboard(String accessToken, String idToken, String ofAnother)
            throws Exception {
        var api = new Api(service.url(), issuer.accessToken(accessToken));
        String jid = api.submit(JOB);
        String pause = "pause_id="
                + api.awaitValue(jid, "/reason_code", "awaiting_approval")
                        .get("pause_id")
                        .asString();

        Http.Answer own =
                anonymous.withCookie(issuer.signIn(anonymous, idToken)).postForm("/batches/" + jid + "/approve", pause);

        assertThat(own.status()).isEqualTo(403);
        assertThat(own.body()).contains("You submitted batch");
        assertThat(Api.outcome(api.batch(jid))).isEqualTo("paused/awaiting_approval");
        anonymous.withCookie(issuer.signIn(anonymous, ofAnother)).postForm("/batches/" + jid + "/approve", pause);
        assertThat(Api.outcome(api.finished(jid))).isEqualTo("succeeded");
    }

    @Test
    void whoChangesABatchOrStoresItsScheduleIsNoSecondPersonEither() throws Exception {
        var ada = new Api(service.url(), issuer.accessToken("sub: 'ada@x', uid: '00u1'"));
        String changed = service.api().submit(JOB);
        ada.awaitValue(changed, "/reason_code", "awaiting_approval");
        ada.send("PATCH", Api.BATCHES + "/" + changed, Json.fields("batch: 2")).expect(200);
        ada.send("PUT", "/api/v1/templates/t", Json.fields("request: {name: 'fired', " + JOB + "}"))
                .expect(200);
        ada.send("PUT", "/api/v1/schedules/s", Json.fields("template: 't', cron: '0 0 1 1 *', zone: 'UTC'"))
                .expect(200);
        service.bean(ScheduleFirings.class)
                .fire(Instant.parse(
                        ada.get("/api/v1/schedules/s").json().at("/next/0").asString()));
        String fired =
                ada.get("/api/v1/schedules/s").json().at("/history/0/batch").asString();
        Http browser = anonymous.withCookie(issuer.signIn(anonymous, "sub: '00u1'"));

        for (String jid : List.of(changed, fired)) {
            String pause = ada.awaitValue(jid, "/reason_code", "awaiting_approval")
                    .get("pause_id")
                    .asString();
            assertThat(browser.postForm("/batches/" + jid + "/approve", "pause_id=" + pause)
                            .body())
                    .contains("so another operator has to approve");
        }
    }

    @Test
    void tokensThatCannotBeComparedApproveOnlyTheWayThatItWasSubmitted() throws Exception {
        var api = new Api(service.url(), issuer.accessToken("sub: 'p1'"));
        String jid = api.submit(JOB);
        String pause = api.awaitValue(jid, "/reason_code", "awaiting_approval")
                .get("pause_id")
                .asString();

        assertThat(anonymous
                        .withCookie(issuer.signIn(anonymous, "sub: 'p2'"))
                        .postForm("/batches/" + jid + "/approve", "pause_id=" + pause)
                        .body())
                .contains("saltbatch.oidc.subject-claim");
        new Api(service.url(), issuer.accessToken("sub: 'p3'"))
                .steer(jid, "approve")
                .expect(200);
    }

    private static String withToken(Http browser, String token) {
        return browser.postForm("/sign-in", "username=token&password=" + token).cookie("saltbatch_session");
    }

    @Test
    void aSignInEndsTheSessionThatWasOpen() throws Exception {
        String elsewhere = withToken(anonymous, Api.OPERATOR);
        String first = withToken(anonymous, Api.OPERATOR);
        anonymous.withCookie(first).postForm("/sign-in", "username=token&password=wrong");
        assertThat(anonymous.withCookie(first).get("/").status()).isEqualTo(200);

        String second = issuer.signIn(anonymous.withCookie(first), "sub: 'ada'");
        String third = withToken(anonymous.withCookie(second), Api.VIEWER);

        assertThat(Stream.of(first, second, third, elsewhere)
                        .map(cookie -> anonymous.withCookie(cookie).get("/").status()))
                .containsExactly(302, 302, 200, 200);
    }
}
