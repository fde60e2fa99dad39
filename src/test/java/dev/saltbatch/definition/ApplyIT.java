package dev.saltbatch.definition;

import static java.nio.charset.StandardCharsets.ISO_8859_1;
import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import dev.saltbatch.fleet.SimulatedSaltApi;
import dev.saltbatch.lab.Api;
import dev.saltbatch.lab.Http;
import dev.saltbatch.lab.Json;
import dev.saltbatch.lab.Manual;
import dev.saltbatch.lab.Patience;
import dev.saltbatch.lab.QuickStart;
import dev.saltbatch.lab.Scratch;
import dev.saltbatch.lab.ServiceInJvm;
import dev.saltbatch.lab.Shell;
import dev.saltbatch.lab.TestDatabase;
import dev.saltbatch.salt.format.FileSchemas;
import java.io.IOException;
import java.net.URLEncoder;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.LocalDate;
import java.time.ZoneOffset;
import java.util.List;
import java.util.Map;
import java.util.concurrent.CompletableFuture;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import org.junit.jupiter.api.AutoClose;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import tools.jackson.databind.JsonNode;

/** Calendars, templates and schedules in files: the command line against a service of its own, since a prune deletes all else. */
class ApplyIT {
    private static final String GUIDE = "docs/guides/keep-it-in-git.md";
    private static final String ROOT = "/api/v1";
    private static final String JOB = "tgt: '*', batch: 1, fun: 'test.ping'";
    private static final TestDatabase DATABASE = TestDatabase.create();

    @AutoClose
    private static final SimulatedSaltApi SALT = new SimulatedSaltApi(List.of("web1"));

    @AutoClose
    private static final ServiceInJvm SERVICE = new ServiceInJvm(DATABASE, SALT.settings("default"));

    private final Api api = SERVICE.api();
    private final Path folder = Scratch.folder();

    @BeforeEach
    void forgetAll() {
        DATABASE.jdbc()
                .sql("DELETE FROM schedule; DELETE FROM template; DELETE FROM calendar")
                .update();
    }

    /** Runs a script in the test's folder. */
    private String shell(int exitCode, String script) {
        String path = Path.of("bin").toAbsolutePath() + ":" + System.getenv("PATH");
        Shell.Result result = Shell.run(
                Json.merged(
                        QuickStart.environment(),
                        Map.of("SALTBATCH_URL", api.url(), "SALTBATCH_TOKEN", Api.OPERATOR, "PATH", path)),
                "sh",
                "-ec",
                "cd " + folder + "\n" + script);
        assertThat(result.exitCode()).as(result.output()).isEqualTo(exitCode);
        return result.output();
    }

    private void save(String name, String text) throws IOException {
        Files.createDirectories(folder.resolve(name).getParent());
        Scratch.write(folder.resolve(name), text);
    }

    private Http.Answer put(String path, String fields) {
        return api.send("PUT", ROOT + path, Json.fields(fields));
    }

    private Http.Answer delete(String path) {
        return api.send("DELETE", ROOT + path, null);
    }

    @Test
    void versionsAndFreezesAreListed() {
        put("/templates/twice", "description: 'old', request: {" + JOB + "}").expect(200);
        put("/templates/twice", "description: 'new', request: {" + JOB + "}").expect(200);
        assertThat(
                        shell(
                                0,
                                "saltbatch template versions twice; saltbatch template versions twice 1; saltbatch template delete twice"))
                .containsPattern("(?s)^2 .* by portal\\n1 .* by portal\\n.*description: \"old\"");

        assertThat(shell(
                        2, "saltbatch freeze --comment one; saltbatch freeze --comment two; saltbatch unfreeze --id 1"))
                .contains("stays frozen");
        assertThat(shell(0, "saltbatch unfreeze --id 2; saltbatch freezes"))
                .containsSubsequence("unfrozen by portal", "frozen by portal  two", "frozen by portal  one");
    }

    private List<String> stored() {
        return api.get(ROOT + "/export")
                .expect(200)
                .get("documents")
                .valueStream()
                .map(one -> one.get("name").asString())
                .toList();
    }

    @Test
    void aFolderIsAppliedAndWhatLeavesItIsShownAndThenDeleted() throws IOException {
        put("/calendars/old", "zone: 'UTC'").expect(200);
        shell(0, Manual.block(GUIDE, "sh", "export"));
        assertThat(folder.resolve(".saltbatch-schema.json")).hasContent(FileSchemas.text("apply"));
        save("saltbatch/more/patching.YML", Manual.block(GUIDE, "yaml", "kind: calendar"));
        save("saltbatch/.github/ci.yml", "on: push");
        save("saltbatch/README.md", "# Ours");
        Files.delete(folder.resolve("saltbatch/all.yaml"));

        assertThat(shell(0, Manual.block(GUIDE, "sh", "--prune"))).isEqualTo("""
                calendar weeknights: would create
                template patch: would create
                schedule patch-day: would create
                calendar old: would delete
                This was a dry run: nothing is stored.
                These are not in the files, and are to be deleted:
                  calendar old
                calendar weeknights: created
                template patch: created
                schedule patch-day: created
                calendar old: deleted
                """);
        assertThat(stored()).containsExactly("weeknights", "patch", "patch-day");

        save(
                "only/template.json",
                "[{\"kind\": \"template\", \"name\": \"patch\", \"request\": "
                        + api.get(ROOT + "/templates/patch").expect(200).get("request") + "}]");
        assertThat(shell(2, "saltbatch apply --prune -f only only/template.json"))
                .contains("calendar weeknights cannot be deleted, because it is used by template patch");
        assertThat(shell(2, "mkdir empty; saltbatch apply --prune -f empty")).contains("There is no document in empty");
        assertThat(stored()).hasSize(3);
    }

    @Test
    void anUnsetVariableTurnsNoDryRunIntoARealOne() throws IOException {
        save("a.yaml", "{kind: calendar, name: a, zone: UTC}");

        assertThat(shell(2, "saltbatch apply -f a.yaml --dry-run=$UNSET"))
                .contains("--dry-run is given an empty value");
        assertThat(stored()).isEmpty();
    }

    @Test
    void aRetryLeavesItsCalendarOnlyIfItIsToldTo() {
        put("/calendars/always", "zone: 'UTC'").expect(200);
        String jid = api.submit(JOB + ", calendar: 'always', batch_delay: 0");
        api.finished(jid);
        String retry = "saltbatch retry --async --states succeeded " + jid;

        assertThat(shell(2, retry + " --set calendar=$UNSET")).contains("--no-calendar");
        JsonNode free = api.finished(shell(0, retry + " --no-calendar").strip());
        assertThat(free.get("calendar").isNull()).isTrue();
    }

    @Test
    void aTerminalIsAskedAndOnlyWhatItWasShownIsDeleted() throws IOException {
        save("a.yaml", "{kind: calendar, name: a, zone: UTC}");
        put("/calendars/shown", "zone: 'UTC'").expect(200);
        // Python gives it a terminal.
        String prune = "python3 -c 'import os, pty, sys; sys.exit(os.waitstatus_to_exitcode(pty.spawn(sys.argv[1:])))'"
                + " saltbatch apply --prune -f a.yaml";
        assertThat(shell(2, "echo n | " + prune)).contains("calendar shown", "nothing is deleted");
        assertThat(stored()).containsExactly("shown");

        save("seen", "");
        var asked = CompletableFuture.runAsync(
                () -> shell(0, "(until [ -e answered ]; do sleep 0.1; done; echo y) | " + prune + " > seen"));
        Patience.until(() -> Scratch.read(folder.resolve("seen")).contains("Delete them?"));
        put("/calendars/newer", "zone: 'UTC'").expect(200);
        save("answered", "");
        asked.join();
        assertThat(stored()).containsExactly("a", "newer");

        put("/calendars/newer", "zone: 'Europe/Rome'").expect(200);
        api.post(ROOT + "/apply", Json.fields("documents: [], delete: [{kind: 'calendar', name: 'newer', version: 0}]"))
                .expect(409);
    }

    @Test
    void wordsAreStoredAsTheyWereTypedAndAnErrorNamesItsFileAndLine() throws IOException {
        String template = """
                kind: template
                name: os
                parameters:
                  release: {type: string, enum: [8.10, 9.2]}
                request:
                  tgt: '*'
                  batch: 1
                  job_timeout: 1:30
                  fun: test.arg
                  kwarg: {release: '${params.release}', wait: 1:30}
                """;
        save("t.yaml", "{kind: calendar, name: c, zone: UTC}\n---\n" + template);
        assertThat(shell(2, "saltbatch apply -f t.yaml"))
                .contains("t.yaml, line 10: request.job_timeout: \"1:30\" could be hours and minutes");
        assertThat(stored()).isEmpty();

        save("t.yaml", template.replace("job_timeout: 1:30", "job_timeout: 1h30m"));
        save("s.yaml", "kind: schedule\nname: s\ntemplate: os\ncron: '@yearly'\nzone: utc\nparameters: {release: 9.2}");
        shell(0, "saltbatch apply -f t.yaml; saltbatch apply -f s.yaml");
        JsonNode os = api.get(ROOT + "/templates/os").expect(200);
        assertThat(os.at("/parameters/release/enum")).hasToString("[\"8.10\",\"9.2\"]");
        assertThat(os.at("/request/kwarg/wait").intValue()).isEqualTo(90);
        assertThat(api.get(ROOT + "/schedules/s").expect(200).get("parameters")).hasToString("{\"release\":\"9.2\"}");

        assertThat(shell(2, "saltbatch run -b 1 web1 test.ping --batch-wait 2m --set job_timeout=1:30"))
                .contains("Give 1h30m or 1m30s");
    }

    @Test
    void aTeamsExportGivesTheOpeningsOfOneTitle() throws IOException {
        String guide = "docs/guides/keep-to-a-calendar.md";
        String day = LocalDate.now(ZoneOffset.UTC).plusDays(3).toString();
        save("team.yaml", Manual.block(guide, "yaml", "summary"));
        save("team.ics", """
                BEGIN:VCALENDAR
                BEGIN:VEVENT
                SUMMARY:Maintenance
                DTSTART:DAYT200000Z
                DURATION:PT2H
                END:VEVENT
                BEGIN:VEVENT
                SUMMARY:Lunch
                DTSTART:DAYT110000Z
                DURATION:PT1H
                END:VEVENT
                END:VCALENDAR
                """.replace("DAY", day.replace("-", "")));

        assertThat(shell(0, Manual.block(guide, "sh", "--ical")).lines())
                .hasSize(2)
                .allSatisfy(line -> assertThat(line).contains(day, "20:00", "22:00"));
    }

    @Test
    void theDashboardReadsAsTheCommandLineDoes() {
        Http browser = api.signedIn(Api.OPERATOR);
        String typed = "kind: calendar\nzone: europe/rome\nallow: [{days: sat-sun, from: 22:00, to: 4am}]";

        assertThat(browser.postForm("/calendars", "name=c&definition=" + URLEncoder.encode(typed, UTF_8))
                        .status())
                .isEqualTo(303);
        assertThat(browser.get("/calendars").body()).contains("22:00–24:00", "0:00–4:00");
        assertThat(browser.postForm("/calendars", "name=c&definition=zone:+UTC").body())
                .contains("There is a calendar c already");
    }

    @Test
    void anExportOfThousandsIsTakenBackUnchangedAndByAnEmptyService() throws IOException {
        save(
                "all.yaml",
                IntStream.range(0, 1002).mapToObj(n -> """
                --- {kind: calendar, name: cN, zone: UTC, allow: [{from: 22:00, to: 4:00}]}
                --- {kind: template, name: tN, parameters: {v: {type: string}}, request: {tgt: a, batch: 1, calendar: cN, fun: a.b, kwarg: {v: '${params.v}', big: 1.0e+10}}}
                --- {kind: schedule, name: sN, template: tN, parameters: {v: 8.10}, cron: '@yearly', zone: UTC}
                """.replace("N", "" + n)).collect(Collectors.joining()));
        // It has a row of asterisks, and a fold inside the two bytes of an é.
        String ical = """
                BEGIN:VCALENDAR
                BEGIN:VEVENT
                SUMMARY:caf\u00c3
                 \u00a9
                DESCRIPTION:********
                DTSTART:20260101T100000Z
                DURATION:PT1H
                RRULE:FREQ=DAILY
                END:VEVENT
                END:VCALENDAR
                """;
        Files.write(folder.resolve("team.ics"), ical.getBytes(ISO_8859_1));
        save("team.yaml", "zone: UTC\nsummary: café");

        String again = shell(0, """
                saltbatch calendar put team -f team.yaml --ical team.ics > /dev/null
                saltbatch apply -f all.yaml > /dev/null
                saltbatch export > exported.yaml
                saltbatch apply --prune -f exported.yaml
                """);
        assertThat(again.lines()).hasSize(3007).allMatch(line -> line.endsWith(": unchanged"));

        JsonNode before = api.get(ROOT + "/export").expect(200);
        api.send("PUT", ROOT + "/calendars/team", Map.of("zone", "UTC", "ical", ical.replace("***", "*********")))
                .expect(200);
        forgetAll();
        shell(0, "saltbatch apply -f exported.yaml");
        assertThat(api.get(ROOT + "/export").expect(200).equals(before)).isTrue();
    }

    @Test
    void aCalendarThatIsInUseStaysAndItsUsersAreNamed() {
        List.of("fixed", "eu-nights", "us-nights", "given", "free")
                .forEach(name -> put("/calendars/" + name, "zone: 'UTC'").expect(200));
        put("/templates/plain", "request: {" + JOB + ", calendar: 'fixed'}").expect(200);
        put(
                        "/templates/listed",
                        "parameters: {r: {enum: ['eu', 'us']}}, request: {" + JOB + ", calendar: '${params.r}-nights'}")
                .expect(200);
        put("/templates/open", "parameters: {c: {type: 'string'}}, request: {" + JOB + ", calendar: '${params.c}'}")
                .expect(200);
        String yearly = ", cron: '@yearly', zone: 'UTC'";
        put("/schedules/one", "template: 'plain'" + yearly).expect(200);
        put("/schedules/two", "template: 'open', parameters: {c: 'given'}" + yearly)
                .expect(200);

        Map.of(
                        "/calendars/fixed", "used by template plain, schedule one.",
                        "/calendars/us-nights", "used by template listed.",
                        "/calendars/given", "used by schedule two.",
                        "/templates/open", "used by schedule two.")
                .forEach((path, users) ->
                        assertThat(delete(path).expect(409).toString()).contains(users));
        assertThat(delete("/calendars/free").status()).isEqualTo(204);
        assertThat(put("/schedules/two", "template: 'open', parameters: {c: 'free'}" + yearly)
                        .expect(400)
                        .toString())
                .contains("is not stored");
        assertThat(api.post(ROOT + "/templates/open/launch", Json.fields("parameters: {c: ''}"))
                        .expect(400)
                        .toString())
                .contains("calendar: is empty");

        String closed =
                "documents: [{kind: 'calendar', name: 'fixed', zone: 'UTC', deny: [{from: '2020-01-01', to: '2999-01-01'}]}]";
        assertThat(api.post(ROOT + "/apply", Json.fields(closed))
                        .expect(200)
                        .at("/items/0/warning")
                        .asString())
                .contains("Calendar fixed has no window", "Schedule one will fail");
    }

    @Test
    void aCalendarIsNotDeletedWhileATemplateBeginsToUseIt() {
        for (int round = 0; round < 20; round++) {
            String name = "c" + round;
            put("/calendars/" + name, "zone: 'UTC'").expect(200);
            var storing = CompletableFuture.supplyAsync(
                    () -> put("/templates/" + name, "request: {" + JOB + ", calendar: '" + name + "'}"));
            int deleted = delete("/calendars/" + name).status();

            assertThat(deleted + " " + storing.join().status()).isIn("204 400", "409 200");
        }
    }

    @ParameterizedTest
    @CsvSource(delimiter = '|', quoteCharacter = '`', textBlock = """
            PUT  | /calendars/c        | zone: 'UTC', allow: null                                       | allow
            PUT  | /templates/u        | request: {JOB, limit_to: null}                                 | request.limit_to
            PUT  | /templates/u        | request: {JOB, calendar: null}                                 | request.calendar
            PUT  | /templates/u        | parameters: {p: {secret: null}}, request: {JOB}                | parameters.p.secret
            PUT  | /templates/u        | parameters: {p: {type: 'string', enum: null}}, request: {JOB}  | parameters.p.enum
            PUT  | /templates/u        | parameters: {p: {type: 'string', enum: [8.1]}}, request: {JOB} | parameters.p.enum[0]
            PUT  | /schedules/s        | template: 't', cron: '@daily', zone: 'UTC', enabled: null      | enabled
            POST | /templates/t/launch | limit_to: null                                                 | limit_to
            POST | /batches            | JOB, gates: null                                               | gates
            POST | /apply              | documents: [], dry_run: null                                   | dry_run
            POST | /apply              | documents: [], prune: true                                     | documents
            """)
    void whatIsEmptyOrCannotBeUsedIsRefusedOnEveryRoute(String method, String path, String fields, String field) {
        put("/templates/t", "request: {" + JOB + "}").expect(200);

        JsonNode problem = api.send(method, ROOT + path, Json.fields(fields.replace("JOB", JOB)))
                .expect(400);

        assertThat(problem.get("field").asString()).isEqualTo(field);
        assertThat(stored()).containsExactly("t");
    }

    @Test
    void aCalendarThatWasStoredWithAnEmptyKeyIsClosedAndSaysWhy() {
        put("/calendars/c", "zone: 'UTC'").expect(200);
        DATABASE.jdbc()
                .sql("UPDATE calendar SET definition = '{\"zone\":\"UTC\",\"allow\":null}'")
                .update();
        String why = "Calendar c counts as closed until it is mended. allow: is empty";

        assertThat(api.get(ROOT + "/calendars/c/windows").expect(200).get("items"))
                .isEmpty();
        assertThat(api.get(ROOT + "/calendars/c").expect(200).get("warning").asString())
                .startsWith(why);
        assertThat(api.signedIn(Api.OPERATOR).get("/calendars").body()).contains(why);
        assertThat(api.post(Api.BATCHES, Json.fields(JOB + ", calendar: 'c'"))
                        .expect(400)
                        .toString())
                .contains(why);
        assertThat(shell(2, Manual.block("CHANGELOG.md", "sh", "stored.yaml")))
                .contains("stored.yaml, line 5: allow: is empty");
    }

    @Test
    void anEditorFetchesTheSchemasWithoutAToken() {
        assertThat(FileSchemas.NAMES)
                .allSatisfy(name -> assertThat(new Http(api.url())
                                .get("/schemas/" + name + ".json")
                                .body())
                        .isEqualTo(FileSchemas.text(name)));
    }
}
