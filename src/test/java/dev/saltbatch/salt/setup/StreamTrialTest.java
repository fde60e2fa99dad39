package dev.saltbatch.salt.setup;

import static org.assertj.core.api.Assertions.assertThat;

import dev.saltbatch.fleet.SimulatedMaster;
import dev.saltbatch.fleet.SimulatedSaltApi;
import dev.saltbatch.salt.BusEvent;
import dev.saltbatch.salt.JidSource;
import java.time.InstantSource;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.function.Consumer;
import org.junit.jupiter.api.AutoClose;
import org.junit.jupiter.api.Test;
import org.springframework.boot.context.properties.bind.Binder;
import org.springframework.boot.context.properties.source.MapConfigurationPropertySource;
import org.springframework.boot.ssl.DefaultSslBundleRegistry;

/** {@code doctor} finds fault with a stream only where the service could not go on. */
class StreamTrialTest {
    @AutoClose
    private final SimulatedSaltApi salt = new SimulatedSaltApi(List.of("web1"));

    private final List<String> findings = new ArrayList<>();

    private List<BusEvent.Returned> ping(String deafAfter) {
        Map<String, String> settings = salt.settings("default");
        settings.put("saltbatch.masters.default.stream", "sse");
        settings.put("saltbatch.masters.default.deaf-after", deafAfter);
        MasterSettings bound = new Binder(new MapConfigurationPropertySource(settings))
                .bind("saltbatch.masters.default", MasterSettings.class)
                .get();
        try (var trial = new StreamTrial(
                ConfiguredMaster.of(
                                "default",
                                bound,
                                new DefaultSslBundleRegistry(),
                                InstantSource.system(),
                                new JidSource(InstantSource.system()))
                        .peers()
                        .get(0),
                finding -> findings.add(finding.level() + " " + finding.text()))) {
            return trial.ping("*");
        }
    }

    private void beforeTheFirstPings(int count, Runnable trouble) {
        salt.fault = (call, passOn) -> {
            if (salt.callsOf("test.ping").size() <= count) {
                trouble.run();
            }
            return passOn.get();
        };
    }

    @Test
    void aSilentStreamIsReplaced() {
        beforeTheFirstPings(1, salt::deafen);

        assertThat(ping("2s")).hasSize(1);
        assertThat(findings).noneMatch(text -> text.startsWith("FAULT")).anyMatch(text -> text.contains("second one"));
    }

    @Test
    void aStreamThatClosesIsReplaced() {
        beforeTheFirstPings(1, salt::dropTokensAndStreams);

        assertThat(ping("5s")).hasSize(1);
        assertThat(findings).noneMatch(text -> text.startsWith("FAULT")).anyMatch(text -> text.contains("second one"));
    }

    @Test
    void twoSilentStreamsAreAFault() {
        beforeTheFirstPings(Integer.MAX_VALUE, salt::deafen);

        assertThat(ping("100ms")).isEmpty();
        assertThat(findings).singleElement().asString().startsWith("FAULT It brings no events.");
        assertThat(salt.streamsOpened).hasSize(2);
    }

    @Test
    void anAnswerCountsThoughTheMasterDroppedThePingsOwnEvent() {
        salt.with(master -> {
            Consumer<SimulatedMaster.Event> toStreams = master.bus.remove(0);
            master.bus.add(event -> {
                if (!(event instanceof SimulatedMaster.Published)) {
                    toStreams.accept(event);
                }
            });
        });

        assertThat(ping("5s")).hasSize(1);
        assertThat(findings).noneMatch(text -> text.startsWith("FAULT"));
        assertThat(salt.streamsOpened).hasSize(1);
    }
}
