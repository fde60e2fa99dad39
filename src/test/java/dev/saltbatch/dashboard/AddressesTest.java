package dev.saltbatch.dashboard;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import dev.saltbatch.batch.model.Text;
import dev.saltbatch.fleet.SimulatedMaster;
import dev.saltbatch.fleet.SimulatedSaltApi;
import dev.saltbatch.lab.Api;
import dev.saltbatch.lab.Http;
import dev.saltbatch.lab.Json;
import dev.saltbatch.lab.Scratch;
import dev.saltbatch.lab.ServiceInJvm;
import dev.saltbatch.lab.TestDatabase;
import java.io.IOException;
import java.net.URLEncoder;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;
import java.util.TreeSet;
import java.util.UUID;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;

/** No address and no form answers 500, whatever stands in it. */
class AddressesTest {
    /** The fields that the routes of each pattern read. */
    private static final String FIELDS = """
            GET./ state name user approved_by template fun minion master since until before part
            GET./minions? id name master since until no_success_since after
            GET./(batches|rollouts)/JID/?[a-z.]* q from like state state_key id standing after seen step
            .*/(retry|rollback) like revision from_step calendar comment
            POST.*/JID/[a-z-]+ comment pause_id not_before not_after batch max_failures
            .*/new form again tgt fun batch more text arg master
            .*/launch form p.v limit_to not_before comment version
            .*/(calendars|templates|schedules|pools).* name from template version against revision over definition
            .*/pools/form member forget failed_in comment
            POST.*/form cron zone catch_up p.v allow deny allow.0.from deny.0.from add
            .*/(download|(un)?freeze) file master freeze comment
            """;

    private static final List<String> VALUES = List.of(
            "",
            "+999999999-01-01T00:00",
            "0000-01-01T00:00",
            "9999-12-31",
            "2027-02-30T00:00:00Z",
            "-1",
            "2147483647",
            "99999999999999999999",
            "a\0b",
            "\\",
            "(?<[*İ😀",
            "x".repeat(3000));

    @Test
    void everyPageTakesOrRefusesEveryValue() throws IOException {
        try (var salt = new SimulatedSaltApi(List.of("m1"));
                var service = new ServiceInJvm(TestDatabase.create(), salt.settings("default"))) {
            Api api = service.api();
            salt.with(master -> master.work = (job, minion) -> SimulatedMaster.Work.taking(0, "out", 1));
            api.send("PUT", "/api/v1/calendars/mine", Json.fields("zone: 'UTC'"))
                    .expect(200);
            api.send(
                            "PUT",
                            "/api/v1/templates/mine",
                            Json.fields(
                                    "parameters: {v: {type: 'integer', default: 1}}, request: {tgt: 'm1', fun: 'a.b', batch: 1}"))
                    .expect(200);
            api.send("PUT", "/api/v1/schedules/mine", Json.fields("template: 'mine', zone: 'UTC', cron: '0 0 29 2 *'"))
                    .expect(200);
            api.send("PUT", "/api/v1/pools/mine", Json.fields("tgt: 'm1', max_unavailable: 1"))
                    .expect(200);
            String ended = api.submit("tgt: 'm1', fun: 'a.b', batch: 1, rollback: [{fun: 'a.undo'}]");
            api.ended(ended);
            String scheduled = api.submit("tgt: 'm1', fun: 'a.b', batch: 1, not_before: '9999-12-31T13:00:00-10:00'");
            Http browser = api.signedIn(Api.OPERATOR)
                    .with("Accept", "text/html")
                    .with("Content-Type", "application/x-www-form-urlencoded");

            var failed = new TreeSet<String>();
            for (String route : routes()) {
                String path =
                        route.replaceFirst(".* ", "").replace("JID", route.contains("change") ? scheduled : ended);
                for (String value : VALUES) {
                    String encoded = URLEncoder.encode(value, UTF_8);
                    for (String field : fieldsOf(route)) {
                        var fields = new TreeMap<>(Map.of(
                                "id",
                                "m1",
                                "name",
                                "mine",
                                "after",
                                path.endsWith("changes") ? "-1" : "",
                                "form",
                                UUID.randomUUID().toString()));
                        fields.putAll(
                                route.startsWith("POST")
                                        ? Map.of(
                                                "member",
                                                "m1",
                                                "template",
                                                "mine",
                                                "zone",
                                                "UTC",
                                                "cron",
                                                "@yearly",
                                                "always",
                                                "on")
                                        : Map.of());
                        fields.put(field, encoded);
                        String query = fields.entrySet().stream()
                                .map(one -> one.getKey() + "=" + one.getValue())
                                .collect(Collectors.joining("&"));
                        Http.Answer answer = route.startsWith("GET")
                                ? browser.get(path + "?" + query)
                                : browser.postForm(path + "?form=" + UUID.randomUUID(), query);
                        if (answer.status() >= 500) {
                            failed.add(route + " " + field + "=" + Text.clip(encoded, 40));
                        }
                    }
                    if (route.startsWith("GET")
                            && browser.get(route.substring(4).replaceAll("JID|mine", encoded.replace("+", "%20")))
                                            .status()
                                    >= 500) {
                        failed.add(route + " " + Text.clip(encoded, 40));
                    }
                }
            }
            assertThat(failed).isEmpty();
            for (String page : List.of("/", "/batches/" + scheduled, "/rollouts/" + scheduled)) {
                assertThat(browser.withCookie("saltbatch_zone=Pacific/Kiritimati")
                                .withCookie("saltbatch_note=%")
                                .get(page)
                                .status())
                        .isEqualTo(200);
            }
            assertThat(browser.postForm("/templates", "name=big&definition=" + "x".repeat(300_000))
                            .status())
                    .isEqualTo(413);
            assertThat(browser.postForm("/templates", "name=%zz").status()).isEqualTo(400);
        }
    }

    private static List<String> fieldsOf(String route) {
        return FIELDS.lines()
                .map(line -> List.of(line.split(" ", -1)))
                .filter(row -> route.matches(row.get(0)))
                .flatMap(row -> row.stream().skip(1))
                .distinct()
                .toList();
    }

    /** Every page and every form. */
    private static List<String> routes() {
        return Scratch.read(Path.of("src/test/resources/rights.txt"))
                .lines()
                .filter(line -> line.matches("\\w+ +(GET|POST) /(?!api/).*"))
                .map(line -> List.of(line.split(" +", -1)))
                .flatMap(row -> (row.size() == 3 ? Stream.of("") : row.stream().skip(3))
                        .map(word -> row.get(1) + " "
                                + row.get(2)
                                        .replaceFirst("\\{(jid|id)}", "JID")
                                        .replace("{name}", "mine")
                                        .replaceFirst("\\{format.*", "csv")
                                        .replaceFirst("\\{.*}", word)))
                .toList();
    }
}
