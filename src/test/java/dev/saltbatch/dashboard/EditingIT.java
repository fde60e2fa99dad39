package dev.saltbatch.dashboard;

import static java.nio.charset.StandardCharsets.ISO_8859_1;
import static java.nio.charset.StandardCharsets.UTF_16;
import static org.assertj.core.api.Assertions.assertThat;

import dev.saltbatch.lab.Api;
import dev.saltbatch.lab.Json;
import dev.saltbatch.lab.Patience;
import dev.saltbatch.lab.Scratch;
import java.io.IOException;
import java.nio.file.Files;
import java.util.List;
import java.util.Map;
import org.junit.jupiter.api.Test;
import org.openqa.selenium.Keys;

/** The editor, the versions of a template, and the forms for schedules and calendars. */
class EditingIT extends InBrowser {
    private static final String TEMPLATE = """
            # Ask the shop team first.
            parameters:
              v: {type: string, default: '1.10'}   # not a number

            request:
              tgt: lb1
              batch: [1, 25%]  # a canary
              fun: shop.release
              kwarg: {password: hunter2, v: '${params.v}'}
            """;

    private static void save(String name, String text) {
        browser.open("/templates/edit");
        browser.type("name", name);
        browser.type("definition", text);
        browser.follow("#save");
    }

    private static List<?> suggestionsAfter(String text) {
        browser.run(
                "const editor = document.querySelector('.CodeMirror').CodeMirror; editor.closeHint(); editor.setValue(arguments[0]); editor.focus(); editor.execCommand('goDocEnd')",
                text);
        browser.press(Keys.chord(Keys.CONTROL, Keys.SPACE));
        return (List<?>)
                browser.run(
                        "return [...document.querySelectorAll('.CodeMirror-hint')].map(hint => hint.textContent.split(':')[0])");
    }

    @Test
    void theEditorCompletesByTheSchema() {
        browser.open("/templates/edit");
        browser.awaitEditor();
        Map.of(
                        "req", List.of("request"),
                        "request:\n  steps:\n    - fun: a.b\n  max_f", List.of("max_failures"),
                        "request:\n  steps:\n  - fun: a.b\n    only", List.of("onlyif"),
                        "request:\n  rescue: [{fun: a.b, kwarg: {a: '${params.v}'}}, {fun: a.b, unl", List.of("unless"),
                        "request:\n  transport: ", List.of("minion", "ssh", "both"),
                        "request:\n  kwarg:\n    bat", List.of(),
                        "request:\n  tgt: web[12]  # only\nlaun", List.of("launcher_roles"))
                .forEach((text, wanted) ->
                        assertThat(suggestionsAfter(text)).as(text).isEqualTo(wanted));

        browser.open("/new");
        browser.awaitEditor();
        browser.tabTo(".CodeMirror textarea");
        browser.press("approv");
        browser.awaitText(".CodeMirror-hints", "approval");
        browser.press(
                "al",
                Keys.ENTER,
                "true",
                Keys.ESCAPE,
                Keys.ENTER,
                "steps:",
                Keys.ESCAPE,
                Keys.ENTER,
                "- fun: a.b",
                Keys.ESCAPE,
                Keys.ENTER,
                "retries: 2");
        Patience.until(() -> browser.value("more"), "approval: true\nsteps:\n  - fun: a.b\n    retries: 2"::equals);
        browser.tabTo("#preview");
    }

    @Test
    void aMistakeIsMarkedAtItsLineAsItIsTyped() {
        browser.open("/templates/edit");
        browser.type("definition", TEMPLATE.replace("batch:", "btach:"));
        browser.awaitText("#mistake", "Line 7: request.btach");
        assertThat(browser.text(".mistaken")).contains("btach");
        browser.type("definition", TEMPLATE.replace("fun:", " fun:"));
        browser.awaitText("#mistake", "Line 8");
        browser.type("definition", TEMPLATE);
        Patience.until(() -> browser.count(".mistaken") == 0);

        browser.open("/new");
        browser.type("more", "steps:\n  - fun: a.b\n  - fun: a.b\n    retries: many");
        browser.awaitText("#mistake", "Line 4: steps[1].retries");
        assertThat(browser.text(".mistaken")).contains("many");
    }

    @Test
    void commentsAndLayoutOutlastASaveAndAnOlderVersionIsPutBack() {
        save("kept", TEMPLATE);
        browser.follow("#edit-kept");
        String shown = TEMPLATE.replace("hunter2", "\"********\"");
        assertThat(browser.value("definition")).isEqualTo(shown);
        browser.type("definition", shown.replace("shop team", "web team"));
        browser.follow("#save");

        Map<String, Object> sent = Json.toMap(Json.strict(
                read("/templates/kept").toString().replace("lb1", "db1").replace("********", "other")));
        bob.send("PUT", ROOT + "/templates/kept", sent).expect(200);
        browser.follow("#versions-kept");
        assertThat(browser.text("h1")).isEqualTo("kept, version 3");
        assertThat(browser.text("#definition"))
                .contains("web team", "# a canary", "db1")
                .doesNotContain("other");
        assertThat(browser.text("#compared del")).contains("tgt: lb1");

        browser.follow("#version-1");
        assertThat(browser.text("#compared ins")).contains("shop team");
        bob.send("PUT", ROOT + "/templates/kept", Json.merged(sent, Map.of("version", 3, "description", "newer")))
                .expect(200);
        browser.follow("#restore");
        assertThat(browser.text("#content")).contains("bob has changed template kept", "newer");
        browser.follow("#restore");
        browser.follow("#edit-kept");
        assertThat(browser.value("definition")).isEqualTo(shown);
        assertThat(read("/templates/kept/versions").get("items").findValuesAsString("updated_by"))
                .containsExactly("portal", "bob", "bob", "portal", "portal");
        api.post(ROOT + "/templates/kept/launch?wait=finished", null).expect(202);
        assertThat(salt.callsOf("shop.release").get(0).get("kwarg"))
                .isEqualTo(Json.tree("{password: 'hunter2', v: '1.10'}"));

        for (String reader : List.of(Api.VIEWER, "oncall")) {
            assertThat(api.signedIn(reader)
                            .get("/templates/read?name=kept&version=1")
                            .body())
                    .doesNotContain("team", "hunter2", "shop.release", "Nothing differs");
        }
    }

    @Test
    void aScheduleHasAFormAndASwitch() {
        store(api, "/templates/nightly", """
                parameters: {v: {type: 'string'}, count: {type: 'integer', default: 2}, pin: {type: 'string', secret: true}},
                request: {tgt: 'lb1', fun: 'night.job', batch: 1, kwarg: {v: '${params.v}', n: '${params.count}', p: '${params.pin}'}}
                """);
        browser.open("/schedules/form");
        browser.type("name", "leap");
        browser.set("template", "nightly");
        browser.awaitText("#parameters", "count");
        browser.type("p.v", "1.10");
        browser.type("p.pin", "s3cret");
        browser.type("cron", "61 2 * * *");
        browser.awaitText("#firings", "cannot be read as the minute");
        browser.type("cron", "30 2 29 2 *");
        browser.type("zone", "Europe/Berlin");
        browser.awaitText(
                "#firings",
                "Sunday 29 February 2032 at 02:30 CET, which for you is Sunday 29 February 2032 at 01:30 UTC");
        assertThat(browser.count("#firings li")).isEqualTo(5);
        browser.follow("#save");
        assertThat(read("/schedules/leap").get("parameters")).isEqualTo(Json.tree("{v: '1.10', pin: '********'}"));

        browser.follow("#switch-leap");
        assertThat(browser.text("#schedule-leap h2")).contains("off");
        assertThat(read("/schedules/leap").get("next")).isEmpty();
        bob.send(
                        "PUT",
                        ROOT + "/schedules/leap",
                        Json.merged(Json.toMap(read("/schedules/leap")), Map.of("description", "Off for the audit")))
                .expect(200);
        browser.follow("#switch-leap");
        assertThat(browser.text("main")).contains("bob has changed schedule leap", "Off for the audit");
        assertThat(read("/schedules/leap").get("next")).isEmpty();

        browser.follow("#edit-leap");
        assertThat(browser.run("return document.body.outerHTML").toString()).doesNotContain("s3cret");
        browser.type("p.count", "5");
        browser.tick("enabled");
        browser.follow("#save");
        database.jdbc()
                .sql("UPDATE schedule SET due_at = date_trunc('second', now())")
                .update();
        Patience.until(() -> !ran("night.job").isEmpty());
        assertThat(salt.callsOf("night.job").get(0).get("kwarg"))
                .isEqualTo(Json.tree("{v: '1.10', n: 5, p: 's3cret'}"));
    }

    @Test
    void aCalendarHasAFormAndItsPictureShowsTheTimes() {
        browser.open("/calendars/form");
        browser.type("name", "nights");
        browser.type("zone", "Europe/Berlin");
        browser.follow("#save");
        assertThat(browser.text("#problem")).startsWith("Openings: give some");
        browser.follow("#add-opening");
        browser.set("allow.1.from", "22:00");
        browser.set("allow.1.to", "04:15");
        browser.follow("#save");
        assertThat(browser.text("#problem")).isEqualTo("Opening 2, days: tick at least one.");
        browser.tick("allow.1.mon");
        browser.tick("allow.1.thu");
        browser.set("deny.0.from", "2099-12-20");
        browser.set("deny.0.to", "2099-12-31");
        browser.type("deny.0.comment", "Year's end <b>", Keys.ENTER);
        browser.awaitText("#note", "The calendar nights is saved.");

        assertThat(browser.text("main"))
                .contains("22:00–24:00", "0:00–4:15", "closed", "Closed from 2099-12-20 to 2099-12-31: Year's end <b>");
        assertThat(read("/calendars/nights").get("allow"))
                .isEqualTo(Json.tree("[{days: ['mon', 'thu'], from: '22:00', to: '04:15'}]"));
        browser.follow("#edit-nights");
        browser.follow("#save");
        assertThat(browser.text("#note")).contains("was like that already");

        browser.follow("#edit-nights");
        browser.tick("deny.0.remove");
        store(bob, "/calendars/nights", "zone: 'UTC', allow: [{days: 'weekend', from: '10pm', to: '24:00'}]");
        browser.follow("#save");
        assertThat(browser.text("#conflict")).contains("weekend", "04:15");
        browser.reload();
        assertThat(browser.value("allow.0.to"))
                .as("a reload keeps what was typed")
                .isEqualTo("04:15");
        browser.run("document.querySelector('#restored button').click()");
        Patience.until(() -> browser.count("#restored[hidden]") == 1);
        assertThat(browser.run("return [...document.querySelectorAll(':checked')].map(box => box.name)"))
                .isEqualTo(List.of("allow.0.sat", "allow.0.sun"));
        assertThat(browser.value("allow.0.from")).isEqualTo("22:00");
    }

    @Test
    void anIcalendarFileIsUploadedAndKept() throws IOException {
        String event =
                "BEGIN:VEVENT\r\nUID:1\r\nSUMMARY:Wartung Köln\r\nDTSTART:20260101T010000Z\r\nDTEND:20260101T023000Z\r\nRRULE:FREQ=DAILY\r\n";
        String file = "BEGIN:VCALENDAR\r\nVERSION:2.0\r\n" + event + ("COMMENT:" + "x".repeat(60) + "\r\n").repeat(5000)
                + "END:VEVENT\r\nEND:VCALENDAR\r\n";
        browser.open("/calendars/form");
        browser.type("name", "uploaded");
        browser.type("summary", "Wartung Köln");
        browser.upload("ical", Files.write(Scratch.folder().resolve("latin.ics"), file.getBytes(ISO_8859_1)));
        browser.follow("#save");
        assertThat(browser.text("#problem"))
                .isEqualTo("iCalendar file: line 5: this is not UTF-8. Save the file as UTF-8.");
        browser.upload("ical", Files.write(Scratch.folder().resolve("huge.ics"), new byte[21 << 20]));
        browser.follow("#save");
        assertThat(browser.text("#notice")).contains("too large");
        browser.upload("ical", Files.write(Scratch.folder().resolve("windows.ics"), file.getBytes(UTF_16)));
        browser.follow("#save");
        assertThat(browser.text("main")).contains("1:00–2:30");

        browser.follow("#edit-uploaded");
        browser.type("description", "From the change board");
        browser.follow("#save");
        assertThat(read("/calendars/uploaded").get("ical").asString()).isEqualTo(file.replace("\r", ""));
    }

    @Test
    void aValueThatItsTemplateNoLongerOffersIsNotReplacedByTheDefault() {
        String request = "request: {tgt: 'lb1', fun: 'a.b', batch: 1, kwarg: {r: '${params.r}'}}";
        store(api, "/templates/regions", "parameters: {r: {enum: ['eu', 'us'], default: 'eu'}}, " + request);
        store(api, "/schedules/west", "template: 'regions', parameters: {r: 'us'}, zone: 'UTC', cron: '0 0 29 2 *'");
        store(api, "/templates/regions", "parameters: {r: {enum: ['eu'], default: 'eu'}}, " + request);
        browser.open("/schedules/form?name=west");
        browser.type("cron", "0 1 29 2 *");
        browser.follow("#save");
        assertThat(browser.text("#problem")).startsWith("parameters.r");
    }
}
