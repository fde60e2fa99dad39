package dev.saltbatch.salt.api;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.saltbatch.batch.model.Call;
import dev.saltbatch.batch.model.Jid;
import dev.saltbatch.batch.model.JobReturn;
import dev.saltbatch.batch.model.MinionId;
import dev.saltbatch.salt.BusEvent;
import java.util.Arrays;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.function.Consumer;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;
import tools.jackson.core.JsonParser;
import tools.jackson.core.JsonToken;

/** Turns one frame of either kind of stream into a {@link BusEvent}. It never throws, and keeps no raw text. */
final class EventParser {
    private static final byte[] PREFIX = "data:".getBytes(UTF_8);
    private static final Pattern JOB = Pattern.compile("salt/job/(\\d{20})/(?:new|(ret|start)/(.+))", Pattern.DOTALL);
    private static final String AUTH = "salt/auth";
    private static final Pattern STARTED = Pattern.compile("salt/minion/.+/start");
    private static final BusEvent NOISE = new BusEvent.Noise();

    private final JsonParser parser;
    private final ReturnReader returned;
    private final Map<String, String> texts = new HashMap<>();

    private @Nullable List<MinionId> listed;
    private @Nullable List<MinionId> matched;

    /** salt-ssh tells of a lost connection as of a return, although the job may be running. */
    private boolean sshFailed;

    private EventParser(JsonParser parser) {
        this.parser = parser;
        this.returned = new ReturnReader(parser);
    }

    static boolean isData(byte[] frame) {
        return frame.length >= PREFIX.length && Arrays.equals(frame, 0, PREFIX.length, PREFIX, 0, PREFIX.length);
    }

    /** Reads {@code data: {"tag": ..., "data": ...}}. The tag may come last, and most data is of no interest. */
    static BusEvent parse(byte[] frame) {
        try {
            // From bytes, each parser would need new buffers.
            String json = new String(frame, PREFIX.length, frame.length - PREFIX.length, UTF_8);
            String tag = read(json, "tag", event -> event.keepText("tag")).texts.getOrDefault("tag", "");
            Matcher job = JOB.matcher(tag);
            if (job.matches()) {
                return read(json, "data", EventParser::keepData)
                        .jobEvent(new Jid(job.group(1)), "start".equals(job.group(2)), job.group(3), frame.length);
            }
            return tag.equals(AUTH) || STARTED.matcher(tag).matches()
                    ? read(json, "data", EventParser::keepData).signIn()
                    : NOISE;
        } catch (RuntimeException unreadable) {
            return new BusEvent.Missed();
        }
    }

    private static EventParser read(String json, String field, Consumer<EventParser> keeper) {
        try (JsonParser parser = SaltJson.JSON.createParser(json)) {
            var event = new EventParser(parser);
            parser.nextToken();
            SaltJson.eachField(parser, name -> {
                if (name.equals(field)) {
                    keeper.accept(event);
                }
            });
            return event;
        }
    }

    private void keepData() {
        SaltJson.eachField(parser, name -> {
            switch (name) {
                case "id", "fun", "act" -> keepText(name);
                case "stderr", "_error" -> sshFailed = true;
                case "tgt" -> listed = SaltJson.names(parser);
                case "minions" -> matched = SaltJson.names(parser);
                default -> returned.field(name);
            }
        });
    }

    private void keepText(String name) {
        if (parser.currentToken() == JsonToken.VALUE_STRING) {
            texts.put(name, parser.getString());
        }
    }

    /** A minion can fire events under any tag, but the master sets their {@code id}. */
    private BusEvent jobEvent(Jid jid, boolean isStart, @Nullable String returner, int bytes) {
        if (returner == null) {
            MinionId first = listed == null || listed.isEmpty() ? null : listed.get(0);
            List<MinionId> pinged = Call.PING.equals(texts.get("fun")) ? matched : null;
            return texts.containsKey("id") ? NOISE : new BusEvent.Published(jid, first, pinged);
        }
        MinionId minion = minion("id");
        if (isStart) {
            return minion != null && minion.value().equals(returner) ? new BusEvent.Started(jid, minion) : NOISE;
        }
        JobReturn value = returned.result(texts.get("fun"));
        return sshFailed || minion == null || value == null || !minion.value().equals(returner)
                ? NOISE
                : new BusEvent.Returned(jid, minion, value, Call.isStateRun(texts.get("fun")), bytes);
    }

    private BusEvent signIn() {
        MinionId minion = minion("id");
        return minion != null && texts.getOrDefault("act", "accept").equals("accept")
                ? new BusEvent.Reconnected(minion)
                : NOISE;
    }

    private @Nullable MinionId minion(String field) {
        String name = texts.get(field);
        return name != null && MinionId.isValid(name) ? new MinionId(name) : null;
    }
}
