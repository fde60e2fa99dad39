package dev.saltbatch.definition;

import static org.assertj.core.api.Assertions.assertThat;

import dev.saltbatch.fleet.SimulatedSaltApi;
import dev.saltbatch.lab.Api;
import dev.saltbatch.lab.Http;
import dev.saltbatch.lab.Json;
import dev.saltbatch.lab.ServiceInJvm;
import dev.saltbatch.lab.TestDatabase;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.regex.Pattern;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.junit.jupiter.api.AfterAll;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;
import tools.jackson.databind.JsonNode;

class PagedListsTest {
    private static final List<String> NAMES =
            IntStream.range(0, 120).mapToObj("n%03d"::formatted).toList();
    private static SimulatedSaltApi salt;
    private static ServiceInJvm service;
    private static Api api;

    @BeforeAll
    static void start() {
        salt = new SimulatedSaltApi(List.of("m1"));
        service = new ServiceInJvm(
                TestDatabase.create(),
                Json.merged(
                        salt.settings("default"),
                        Map.of(
                                "saltbatch.tokens.few.secret", "launcher-token-7c2e",
                                "saltbatch.tokens.few.role", "launcher",
                                "saltbatch.tokens.few.templates", "n003,n118")));
        api = service.api();
        var documents = NAMES.stream()
                .flatMap(name -> Stream.of(
                                "kind: 'calendar', zone: 'UTC'",
                                "kind: 'template', request: {tgt: '*', fun: 'a.b', batch: 1}",
                                "kind: 'schedule', template: 'n000', cron: '0 0 29 2 *', zone: 'UTC'")
                        .map(fields -> Json.fields(fields + ", name: '" + name + "'")));
        api.post("/api/v1/apply", Map.of("documents", documents.toList())).expect(200);
    }

    @AfterAll
    static void stop() {
        service.close();
        salt.close();
    }

    private static List<String> found(String pattern, String page) {
        return Pattern.compile(pattern)
                .matcher(page)
                .results()
                .map(match -> match.group(1))
                .toList();
    }

    /** The names on that page and on all that follow. */
    private static List<String> walk(Http browser, String address) {
        String page = browser.get(address).body();
        List<String> names = found("<h2>(?:<span>)?(\\w+)<", page);
        assertThat(names).hasSizeLessThanOrEqualTo(50);
        return Stream.concat(
                        names.stream(),
                        found("id=\"more\" href=\"([^\"]+)", page).stream()
                                .flatMap(next -> walk(browser, next.replace("&amp;", "&")).stream()))
                .toList();
    }

    @ParameterizedTest
    @ValueSource(strings = {"/calendars", "/templates", "/schedules"})
    void thePagesShowEachOnceAndCanBeSearched(String list) {
        Http browser = api.signedIn(Api.OPERATOR);

        assertThat(walk(browser, list)).isEqualTo(NAMES);
        assertThat(walk(browser, list + "?q=N0")).isEqualTo(NAMES.subList(0, 100));
        assertThat(browser.get(list + "?q=%25").body()).contains("None is found.");
        assertThat(browser.get(list + "?after=%00").status()).isEqualTo(400);
    }

    @ParameterizedTest
    @ValueSource(strings = {"/api/v1/calendars", "/api/v1/templates", "/api/v1/schedules"})
    void theApiGivesAHundredAtATime(String list) {
        JsonNode first = api.get(list).expect(200);
        JsonNode second = api.get(list + "?limit=20&cursor=" + first.get("next").asString())
                .expect(200);
        var names = new ArrayList<String>();
        Stream.of(first, second)
                .forEach(page -> page.get("items")
                        .forEach(one -> names.add(one.get("name").asString())));

        assertThat(names).isEqualTo(NAMES);
        assertThat(second.get("next").isNull()).isTrue();
        api.get(list + "?cursor=AA").expect(400);
    }

    @Test
    void aLauncherFindsItsOwnTemplatesOnTheFirstPage() {
        assertThat(found(
                        "<h2>(\\w+)<",
                        api.signedIn("launcher-token-7c2e").get("/templates").body()))
                .containsExactly("n003", "n118");
    }
}
