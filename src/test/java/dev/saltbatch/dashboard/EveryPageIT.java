package dev.saltbatch.dashboard;

import static org.assertj.core.api.Assertions.assertThat;

import dev.saltbatch.fleet.SimulatedMaster;
import dev.saltbatch.lab.Api;
import dev.saltbatch.lab.Json;
import java.io.IOException;
import java.time.LocalDateTime;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import org.junit.jupiter.api.Test;
import org.openqa.selenium.Keys;

/** Each page fits a phone, has nothing that axe finds serious, and leaves its pictures in {@code target/screenshots}. */
class EveryPageIT extends InBrowser {
    private static final List<String> BARRIERS = new ArrayList<>();

    private static void inspect(String name) throws IOException {
        browser.awaitEditor();
        assertThat(browser.run("return document.compatMode"))
                .as("the doctype of " + name)
                .isEqualTo("CSS1Compat");
        for (int width : List.of(360, 1280)) {
            for (boolean dark : List.of(true, false)) {
                browser.resize(width, 800);
                browser.useDarkScheme(dark);
                browser.photograph("page-" + name + (width == 360 ? "-narrow" : "-wide") + (dark ? "-dark" : "-light"));
                if (dark == (width == 360)) {
                    browser.barriers().forEach(barrier -> BARRIERS.add(name + " " + width + " " + barrier));
                }
            }
        }
    }

    private static void inspect(String name, String address) throws IOException {
        browser.open(address);
        assertThat(browser.count("[data-problem]")).as(address).isEqualTo(name.equals("problem") ? 1 : 0);
        inspect(name);
    }

    @Test
    void everyPageCanBeUsedOnAPhoneAndHasNoSeriousBarrier() throws IOException {
        String web = fleet("web", 6) + SHORT_PING;
        setUp("web6", false);
        jobs((job, minion) -> {
            boolean fails =
                    job.isStateRun() && minion.equals("web2") && !job.kwarg().containsKey("test");
            Object states = Map.of(
                    "pkg_|-nginx_|-nginx_|-latest",
                    Map.of(
                            "result",
                            !fails,
                            "changes",
                            Map.of("nginx", "1.26"),
                            "comment",
                            fails ? "No space left on device" : "Upgraded to 1.26"));
            return SimulatedMaster.Work.taking(
                    job.fun().equals("test.sleep") ? 3_600_000 : 50, job.isStateRun() ? states : 0, fails ? 2 : 0);
        });
        store(
                api,
                "/calendars/nights",
                "zone: 'Europe/Berlin', allow: [{days: 'mon-thu', from: '22:00', to: '04:00'}], deny: [{from: '2099-12-20', to: '2099-12-31', comment: 'End of the year'}]");
        String template =
                "description: 'Release the shop', parameters: {version: {type: 'string', description: 'such as 2.4.1'}, region: {enum: ['eu', 'us'], default: 'eu'}}, request: {"
                        + web + """
                name: 'shop', batch: 3, batch_delay: 0, approval: true,
                steps: [{name: 'drain', fun: 'lb.drain', run_on: 'lb1', arg: ['${minion.id}']},
                        {name: 'upgrade', fun: 'state.apply', arg: ['shop'], kwarg: {pillar: {v: '${params.version}', r: '${params.region}'}}, onlyif: 'test -f /etc/shop'},
                        {name: 'undrain', fun: 'lb.undrain', run_on: 'lb1', arg: ['${minion.id}']}],
                rollback: [{name: 'previous release', fun: 'state.apply', arg: ['shop.previous']}]}
                """;
        store(api, "/templates/shop", template);
        String failed = launch("2.4.0");
        api.steer(failed, "approve").expect(200);
        api.ended(failed);
        store(bob, "/templates/shop", template.replace("batch: 3", "batch: 2"));
        String waiting = launch("2.4.1");
        store(
                api,
                "/schedules/nightly",
                "template: 'shop', parameters: {version: '2.4.1'}, zone: 'Europe/Berlin', cron: '30 "
                        + LocalDateTime.parse(inHours(6)).getHour() + " * * *'");
        String dry = submit(api, web + "fun: 'state.apply', dry_run: true, batch: 6");
        api.ended(dry);
        String phases =
                "name: 'release', masters: ['default'], batch: 2, batch_delay: 0, phases: [{name: 'migrate', tgt: 'web1', fun: 'db.migrate', rollback: [{fun: 'db.undo'}]}, {name: 'app', tgt: 'web[1-3]', fun: 'state.apply'}, {name: 'reload', tgt: 'lb1', fun: 'service.reload'}]";
        String inPhases = api.post(Api.ROLLOUTS + "?wait=finished", Json.fields(phases))
                .expect(202)
                .get("id")
                .asString();
        String toApprove = bob.post(Api.ROLLOUTS, Json.fields(phases + ", approval: true"))
                .expect(202)
                .get("id")
                .asString();
        api.awaitRollout(toApprove, "/state", "paused");
        String running = submit(api, fleet("node", 300) + "fun: 'test.sleep', batch: 2");
        api.awaitValue(running, "/counts/running", 2);
        store(
                api,
                "/pools/web",
                "tgt: 'web*', max_unavailable: 1, healthy: 'systemctl is-active nginx', description: 'The shop'");
        api.awaitValue(submit(api, web + "fun: 'pkg.upgrade', batch: 2"), "/reason_code", "pool");
        store(bob, "/masters/default/freeze", "comment: 'Incident in the data centre'");
        inspect("first", "/");
        inspect("freezes", "/freezes");
        bob.send("DELETE", ROOT + "/masters/default/freeze", null).expect(200);

        for (String line : """
                rollout /rollouts/FAILED
                phases /rollouts/PHASES
                approve-phases /rollouts/TO_APPROVE/confirm/approve
                batch /batches/FAILED
                batch-large /batches/RUNNING
                summary /batches/FAILED/summary
                minions /batches/FAILED/minions
                minion /batches/FAILED/minion?id=web2
                retry /batches/FAILED/confirm/retry
                rollback /batches/FAILED/confirm/rollback
                approve /batches/WAITING/confirm/approve
                waiting-plan /batches/WAITING/preview
                change /batches/RUNNING/confirm/change
                kill /batches/RUNNING/confirm/kill
                cancel /rollouts/RUNNING/confirm/cancel
                for-real /rollouts/DRY/confirm/for-real
                machines /minions?id=web
                machine /minion?id=web2
                templates /templates
                versions /templates/read?name=shop&version=1
                launch /templates/shop/launch
                delete /templates/delete?name=shop
                schedules /schedules
                schedule-form /schedules/form?name=nightly
                schedule-text /schedules/read?name=nightly
                calendars /calendars
                calendar-form /calendars/form?name=nights
                pools /pools
                pool /pools/show?name=web
                pool-member /pools/form?name=web&member=web6&forget=true
                freeze /freeze
                problem /batches/1
                sign-in /sign-in
                """.replace("FAILED", failed)
                .replace("RUNNING", running)
                .replace("WAITING", waiting)
                .replace("DRY", dry)
                .replace("PHASES", inPhases)
                .replace("TO_APPROVE", toApprove)
                .lines()
                .toList()) {
            inspect(line.replaceFirst(" .*", ""), line.replaceFirst(".* ", ""));
        }

        browser.open("/new?again=" + failed);
        browser.follow("#preview");
        inspect("new");
        browser.open("/templates/edit?name=shop");
        browser.type("definition", "# Mine\n" + browser.value("definition").replace("approval", "aproval"));
        store(bob, "/templates/shop", template);
        browser.follow("#save");
        browser.awaitText("#mistake", "aproval");
        inspect("editor");
        browser.open("/batches/" + waiting + "/confirm/approve");
        api.steer(waiting, "approve").expect(200);
        browser.follow("#refuse");
        inspect("too-late");
        assertThat(BARRIERS).isEmpty();

        browser.run("document.querySelector('main').append(document.createElement('input'))");
        assertThat(browser.barriers()).as("a field without a label").isNotEmpty();
    }

    private static String launch(String version) {
        String jid = bob.post(ROOT + "/templates/shop/launch", Map.of("parameters", Map.of("version", version)))
                .expect(202)
                .get("jid")
                .asString();
        api.awaitValue(jid, "/state", "paused");
        return jid;
    }

    private static void use(String control) {
        browser.tabTo(control);
        browser.press(Keys.ENTER);
    }

    private static void fill(String field, String text) {
        browser.tabTo("[name='" + field + "']");
        browser.press(Keys.chord(Keys.CONTROL, "a"), text);
    }

    @Test
    void aBatchIsStartedSteeredAndSavedByKeyboardAloneOnANarrowScreen() {
        fleet("keys", 3);
        browser.resize(360, 700);
        browser.open("/");
        use("a[href='/new']");
        fill("tgt", "keys*");
        fill("fun", "test.sleep");
        use("#preview");
        use("#start");
        browser.awaitText("#counts", "1 running");
        String jid = shownJid();
        use("#change");
        fill("batch", "2");
        use("#confirm");
        browser.awaitText("#counts", "2 running");
        use("#pause");
        use("#resume");
        browser.awaitText("#history", "Resumed");
        use("#kill");
        use("#confirm");
        use("a#save");
        fill("name", "keys");
        browser.awaitEditor();
        use("button#save");
        browser.awaitText("#note", "The template keys is saved.");
        assertThat(Api.outcome(api.finished(jid))).startsWith("cancelled");
        browser.resize(1280, 800);
    }
}
