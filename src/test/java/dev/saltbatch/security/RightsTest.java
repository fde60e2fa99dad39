package dev.saltbatch.security;

import static org.assertj.core.api.Assertions.assertThat;

import dev.saltbatch.fleet.SimulatedSaltApi;
import dev.saltbatch.lab.Api;
import dev.saltbatch.lab.Http;
import dev.saltbatch.lab.Json;
import dev.saltbatch.lab.Scratch;
import dev.saltbatch.lab.ServiceInJvm;
import dev.saltbatch.lab.TestDatabase;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.UUID;
import org.junit.jupiter.api.Test;
import org.springframework.web.reactive.result.method.annotation.RequestMappingHandlerMapping;

/** Every route and page against every role, from {@code rights.txt}. A route without a line there fails the build. */
class RightsTest {
    /** The callers whose names begin with "other" have their role for another template, or other functions. */
    private static final List<String> CALLERS = List.of(
            "nobody", "viewer", "auditor", "other-launcher", "other-operator", "launcher", "operator", "unlimited");

    private static final Map<String, String> ADMITS = Map.of(
            "anybody",
            ".*",
            "viewer",
            "(?!nobody).*",
            "auditor",
            "auditor|launcher|operator|unlimited",
            "launcher",
            "launcher|operator|unlimited",
            "anyoperator",
            ".*operator|unlimited",
            "operator",
            "operator|unlimited",
            "unlimited",
            "unlimited");
    private static final String JOB = "tgt: 'm1', fun: 'app.run', batch: 1";

    @Test
    void eachRouteAdmitsJustWhomTheTableSays() {
        List<List<String>> table = Scratch.read(Path.of("src/test/resources/rights.txt"))
                .lines()
                .filter(line -> line.matches("\\w.*"))
                .map(line -> List.of(line.split(" +", -1)))
                .toList();
        try (var salt = new SimulatedSaltApi(List.of("m1"));
                var service =
                        new ServiceInJvm(TestDatabase.create(), Json.merged(salt.settings("default"), tokens()))) {
            assertThat(service
                            .bean("requestMappingHandlerMapping", RequestMappingHandlerMapping.class)
                            .getHandlerMethods()
                            .entrySet()
                            .stream()
                            .filter(route ->
                                    route.getValue().getBeanType().getName().startsWith("dev.saltbatch"))
                            .map(Map.Entry::getKey)
                            .flatMap(route -> route.getPatternsCondition().getPatterns().stream()
                                    .map(path -> route.getMethodsCondition()
                                                    .getMethods()
                                                    .iterator()
                                                    .next() + " " + path))
                            .distinct())
                    .containsExactlyInAnyOrderElementsOf(table.stream()
                            .map(row -> row.get(1) + " " + row.get(2))
                            .distinct()
                            .toList());

            service.api()
                    .send("PUT", "/api/v1/templates/mine", Json.fields("request: {" + JOB + "}"))
                    .expect(200);
            String jid = service.api()
                    .post("/api/v1/templates/mine/launch?wait=finished", null)
                    .expect(202)
                    .get("jid")
                    .asString();
            var wrong = new ArrayList<String>();
            for (String caller : CALLERS) {
                var api = new Api(service.url(), caller);
                Http browser = (caller.equals("nobody") ? new Http(service.url()) : api.signedIn(caller))
                        .with("X-Requested-With", "test")
                        .with("Content-Type", "application/x-www-form-urlencoded");
                for (List<String> row : table) {
                    for (String word : row.size() == 3 ? List.of("") : row.subList(3, row.size())) {
                        String path = row.get(2)
                                .replace("{jid}", jid)
                                .replace("rollouts/{id}", "rollouts/" + jid)
                                .replace("{id}", "m1")
                                .replace("masters/{name}", "masters/default")
                                .replace("{name}/launch", "mine/launch")
                                .replace("{name}/preview", "mine/preview")
                                .replace("{name}", "absent")
                                .replaceFirst("\\{format.*", "csv")
                                .replaceFirst("\\{(action|kinds)[^}]*}", word);
                        int status = path.startsWith("/api")
                                ? callApi(api, row.get(1), path)
                                : openPage(browser, row.get(1), path);
                        if (status >= 500
                                || (status == 401 || status == 403) == caller.matches(ADMITS.get(row.get(0)))) {
                            wrong.add(caller + " " + row.get(1) + " " + path + ": " + status);
                        }
                    }
                }
            }
            assertThat(wrong).isEmpty();
        }
    }

    private static Map<String, String> tokens() {
        var settings = new HashMap<String, String>();
        for (String caller : CALLERS.subList(1, CALLERS.size())) {
            String prefix = "saltbatch.tokens." + caller;
            String role = caller.replace("other-", "").replace("unlimited", "operator");
            settings.putAll(Map.of(prefix + ".secret", caller, prefix + ".role", role));
            if (!caller.matches("viewer|auditor|unlimited")) {
                settings.put(
                        prefix + (role.equals("launcher") ? ".templates" : ".functions"),
                        caller.startsWith("other") ? "other.*" : role.equals("launcher") ? "mine" : "app.*");
            }
        }
        return settings;
    }

    /** The stream of all events would never end, so it is asked for with an id that it refuses. */
    private static int callApi(Api api, String method, String path) {
        String body = path.matches(".*/(batches|rollouts)(/preview)?")
                ? JOB
                : method.equals("PATCH") || path.endsWith("change") ? "batch: 1" : "";
        return api.with("Last-Event-ID", "x")
                .send(method, path, method.matches("GET|DELETE") ? null : Json.fields(body))
                .status();
    }

    private static int openPage(Http browser, String method, String path) {
        if (method.equals("GET")) {
            return browser.get(path + "?after=0&id=m1&name=mine").status();
        }
        return browser.postForm(
                        path + "?form=" + UUID.randomUUID(), "tgt=m1&fun=app.run&batch=1&master=default&failed=on")
                .status();
    }
}
