package dev.saltbatch.lab;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import java.net.URLEncoder;
import java.util.Map;
import java.util.TreeMap;
import tools.jackson.databind.JsonNode;

/** The service's REST API, as an operator uses it. */
public final class Api extends Http {
    public static final String BATCHES = "/api/v1/batches";
    public static final String ROLLOUTS = "/api/v1/rollouts";
    public static final String OPERATOR = "operator-token-6b1f";
    public static final String VIEWER = "viewer-token-93ac";
    public static final Map<String, String> TOKENS = Map.of(
            "saltbatch.tokens.portal.secret",
            OPERATOR,
            "saltbatch.tokens.portal.role",
            "operator",
            "saltbatch.tokens.wall.secret",
            VIEWER,
            "saltbatch.tokens.wall.role",
            "viewer");

    public Api(String base, String token) {
        super(base, Map.of("Content-Type", "application/json", "Authorization", "Bearer " + token));
    }

    /** Returns the JID. */
    public String submit(Map<String, ?> request) {
        return post(BATCHES, request).expect(202).get("jid").asString();
    }

    public String submit(String fields) {
        return submit(Json.fields(fields));
    }

    public JsonNode batch(String jid) {
        return get(BATCHES + "/" + jid).expect(200);
    }

    public JsonNode finished(String jid) {
        JsonNode batch = get(BATCHES + "/" + jid + "?wait=finished&wait_timeout=" + Patience.LIMIT.toSeconds())
                .expect(200);
        assertThat(batch.get("finished_at").isNull())
                .as("unfinished: %s", batch)
                .isFalse();
        return batch;
    }

    public JsonNode rollout(String id) {
        return get(ROLLOUTS + "/" + id).expect(200);
    }

    /** The rollout, once it has ended. */
    public JsonNode ended(String id) {
        JsonNode rollout = get(ROLLOUTS + "/" + id + "?wait=finished&wait_timeout=" + Patience.LIMIT.toSeconds())
                .expect(200);
        assertThat(rollout.get("finished_at").isNull())
                .as("unfinished: %s", rollout)
                .isFalse();
        return rollout;
    }

    public JsonNode awaitRollout(String id, String pointer, String expected) {
        return Patience.until(
                () -> rollout(id), rollout -> rollout.at(pointer).asString("").equals(expected));
    }

    /** Waits until the value at a JSON pointer reads as {@code expected}. */
    public JsonNode awaitValue(String jid, String pointer, Object expected) {
        return Patience.until(
                () -> batch(jid), batch -> batch.at(pointer).asString("").equals(expected.toString()));
    }

    public JsonNode minion(String jid, String id) {
        return get(BATCHES + "/" + jid + "/minions/"
                        + URLEncoder.encode(id, UTF_8).replace("+", "%20"))
                .expect(200);
    }

    /** Waits until the minion's {@link #outcome} is that, or it has ended, and returns the minion. */
    public JsonNode awaitOutcome(String jid, String id, String expected) {
        JsonNode minion = Patience.until(
                () -> get(BATCHES + "/" + jid + "/minions/" + id).json(),
                now -> now.has("id") && (outcome(now).equals(expected) || now.hasNonNull("finished_at")));
        assertThat(outcome(minion)).as(minion.toString()).isEqualTo(expected);
        return minion;
    }

    /** Each minion's state, by name. */
    public Map<String, String> states(String jid) {
        var states = new TreeMap<String, String>();
        get(BATCHES + "/" + jid + "/minions?limit=1000")
                .expect(200)
                .get("items")
                .forEach(minion -> states.put(
                        minion.get("id").asString(), minion.get("state").asString()));
        return states;
    }

    public Answer steer(String jid, String verb) {
        return post(BATCHES + "/" + jid + "/" + verb, null);
    }

    /** The state and the reason code, such as {@code failed/no_match}. */
    public static String outcome(JsonNode batchOrMinion) {
        String code = batchOrMinion.path("reason_code").asString("");
        return batchOrMinion.get("state").asString() + (code.isEmpty() ? "" : "/" + code);
    }

    /** A client with a dashboard session. */
    public Http signedIn(String token) {
        var anonymous = new Http(url());
        return anonymous.withCookie(anonymous
                .postForm("/sign-in", "username=token&password=" + token)
                .cookie("saltbatch_session"));
    }
}
