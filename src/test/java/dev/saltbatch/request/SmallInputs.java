package dev.saltbatch.request;

import static org.assertj.core.api.Assertions.assertThat;

import dev.saltbatch.lab.Api;
import dev.saltbatch.lab.Json;
import java.util.Map;
import java.util.stream.Stream;

/** Requests that would cost a library endless time or memory, each as its method, path, body and the cause of its refusal. */
public final class SmallInputs {
    private static final String ROOT = "/api/v1";

    private SmallInputs() {}

    /** Stores the template that some of them launch. */
    public static void prepare(Api api) {
        api.send("PUT", ROOT + "/templates/bounded", template("type: 'number', minimum: 0, maximum: 9"))
                .expect(200);
    }

    public static void expectRefusal(Api api, String method, String path, Object body, String cause) {
        assertThat(api.send(method, ROOT + path, body).expect(400).get("detail").asString())
                .contains(cause);
    }

    private static Map<String, Object> template(String schema) {
        return Json.fields("parameters: {v: {" + schema
                + "}}, request: {tgt: '*', batch: 1, fun: 'a.b', kwarg: {v: '${params.v}'}}");
    }

    private static Object[] event(String lines, String cause) {
        String file =
                "BEGIN:VCALENDAR\nBEGIN:VEVENT\nDTSTART:20270109T200000Z\n" + lines + "\nEND:VEVENT\nEND:VCALENDAR\n";
        return new Object[] {"PUT", "/calendars/c", Map.of("zone", "UTC", "ical", file), cause};
    }

    public static Stream<Object[]> all() {
        String farOff = "'+999999999-01-01T00:00:00Z'";
        String batch = "tgt: '*', fun: 'a.b', batch: 1, ";
        return Stream.of(
                new Object[] {
                    "POST",
                    "/templates/bounded/launch",
                    "{\"parameters\": {\"v\": 1e-999999999}}",
                    "exponent below -324"
                },
                new Object[] {
                    "PUT",
                    "/schedules/s",
                    Json.fields("template: 'bounded', zone: 'UTC', cron: '0 0 L-40 * *'"),
                    "day of the month"
                },
                new Object[] {"PUT", "/templates/t", template("type: 'string', pattern: '(?i)ᲀ'"), "U+1C80"},
                new Object[] {"PUT", "/templates/t", template("type: 'string', pattern: '(?i)[a-中]'"), "U+1C80"},
                new Object[] {"POST", "/batches", "{\"arg\": [1e309]}", "above 1e308"},
                event("BEGIN:X\n".repeat(20_000), "nested deeper than 10"),
                event("RRULE:FREQ=DAILY;FREQ=SECONDLY;COUNT=2000000000", "given twice"),
                event(
                        "RRULE:FREQ=YEARLY;BYMONTH=" + "1,".repeat(3000) + "1;BYMONTHDAY=" + "1,".repeat(3000) + "1",
                        "longer than 2000"),
                event("RRULE:FREQ=WEEKLY;BYDAY=M", "cannot stand in BYDAY"),
                new Object[] {"POST", "/batches", Json.fields(batch + "not_before: " + farOff), "years 1 to 9999"},
                new Object[] {
                    "POST",
                    "/rollouts",
                    Json.fields(batch + "phases: [{name: 'a', not_after: " + farOff + "}]"),
                    "years 1 to 9999"
                },
                new Object[] {
                    "POST",
                    "/templates/bounded/launch",
                    Json.fields("parameters: {v: 1}, not_before: " + farOff),
                    "years 1 to 9999"
                });
    }
}
