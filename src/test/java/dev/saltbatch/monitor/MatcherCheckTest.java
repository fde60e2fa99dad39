package dev.saltbatch.monitor;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatCode;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.saltbatch.batch.master.MasterProfile;
import dev.saltbatch.batch.spec.BatchSpec;
import dev.saltbatch.batch.spec.LabelMatcher;
import dev.saltbatch.lab.Json;
import dev.saltbatch.request.BatchRequest;
import java.util.List;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

class MatcherCheckTest {
    private static void check(String text) {
        List<LabelMatcher> matchers = LabelMatcher.parse(text);
        assertThat(matchers).isNotEmpty();
        MatcherCheck.requireSound("matchers", matchers);
        MatcherCheck.requireSatisfiable("matchers", matchers);
    }

    @ParameterizedTest
    @ValueSource(
            strings = {
                "alertname=\"A\", alertname=\"B\"",
                "alertname=\"A|B\"",
                "severity=crit.*",
                "a=x, a!=x",
                "a=x, a=~\"y.*\"",
                "a=x, a!~\"x|y\"",
                "a=~\"x|y\", a=~\"(z|w)\"",
                "a=~\"web.*\", a=~\"db.*\"",
                "a=~\"w.+\", a!~\"w.+\"",
                "a!~\".*\"",
                "a!=\"\", a!~\".+\"",
                "alertname=\"\""
            })
    void matchersThatNoAlertCanMatchAreRefused(String text) {
        assertThatThrownBy(() -> check(text)).hasMessageContaining("could never fail");
    }

    @ParameterizedTest
    @ValueSource(strings = {"a=~\"*crit\"", "a=~\"(x\"", "a!~\"(?!x)\"", "a=~\"(?i)[\""})
    void aBrokenPatternIsRefused(String text) {
        assertThatThrownBy(() -> check(text)).hasMessageContaining("is broken");
    }

    @ParameterizedTest
    @ValueSource(
            strings = {
                "a=x, b=y",
                "a=x, a=x",
                "a!=x, a!=y",
                "a=~\"x|y\", a!=x",
                "a=~\"web.*\", a=~\".*prod\"",
                "a=~\"ab?c.*\", a=~\"ac.*\"",
                "a=\"\"",
                "a=X, a=~\"(?i)x\"",
                "a=~\"(?i)\u1c80\"",
                "a=~\"^x$\", a=x"
            })
    void othersAreTaken(String text) {
        assertThatCode(() -> check(text)).doesNotThrowAnyException();
    }

    @ParameterizedTest
    @ValueSource(
            strings = {
                "'{a=\"b\", c=~\"d\"}'",
                "['{ a = b, c=~\"d\", }']",
                "['a=\"b\",c=~d']",
                "{a=\"b\", c=~\"d\"}",
                "[{a=\"b\", c=~\"d\"}]",
                "[a=b, c=~d]"
            })
    void theFormsThatPeoplePasteReadAlike(String yaml) {
        BatchSpec spec = BatchRequest.read(
                        Json.yaml("tgt: x\nfun: a.b\nbatch: 1\ngates:\n- monitor: m\n  matchers: " + yaml))
                .resolve(MasterProfile.USUAL);

        assertThat(spec.controls().monitoring().gates().get(0).question()).isEqualTo("{a=\"b\", c=~\"d\"}");
    }
}
