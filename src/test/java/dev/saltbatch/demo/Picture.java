package dev.saltbatch.demo;

import dev.saltbatch.lab.Api;
import dev.saltbatch.lab.Browser;
import dev.saltbatch.lab.Json;
import dev.saltbatch.lab.Manual;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.StandardCopyOption;
import java.util.Map;

/** Retakes the README's picture: the tutorial's patch night, which here may go on after its one failure. */
public final class Picture {
    private Picture() {}

    public static void main(String[] args) throws Exception {
        try (var demo = new Demo(Map.of());
                var browser = new Browser(demo.api().url())) {
            browser.open("/");
            browser.type("password", demo.token);
            browser.follow("button.primary");
            Api api = demo.api();
            String jid = api.submit(Json.merged(
                    Json.yaml(Manual.block("docs/tutorial.md", "yaml", "patch-night")), Map.of("max_failures", 2)));

            browser.open("/batches/" + jid);
            api.awaitValue(jid, "/counts/queued", 1);
            browser.reload();
            browser.photograph("demo");
        }
        Files.copy(
                Path.of("target/screenshots/demo.png"),
                Path.of("docs/dashboard.png"),
                StandardCopyOption.REPLACE_EXISTING);
    }
}
