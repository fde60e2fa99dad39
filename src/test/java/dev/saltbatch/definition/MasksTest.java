package dev.saltbatch.definition;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.saltbatch.lab.Json;
import java.util.Map;
import java.util.function.BiFunction;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

class MasksTest {
    private static final String DB = "{fun: cmd.run, arg: [db], kwarg: {password: one}}";
    private static final String LDAP = "{fun: cmd.run, arg: [ldap], kwarg: {password: two}}";
    private static final String PLAIN = "{fun: test.ping}";

    private static Map<String, Object> template(String steps) {
        return Json.yaml("request: {steps: ["
                + steps.replace("DB", DB).replace("LDAP", LDAP).replace("PLAIN", PLAIN) + "]}");
    }

    /** Sends back the {@code edited} steps with their secrets masked. */
    private static Map<String, Object> lifted(String stored, String edited) {
        return Masks.lift(Masks.overTemplate(template(edited)), Masks.overTemplate(template(stored)), template(stored));
    }

    @ParameterizedTest
    @ValueSource(
            strings = {
                "LDAP, DB",
                "PLAIN, DB, LDAP",
                "LDAP",
                "{fun: cmd.run, arg: [ldap], kwarg: {password: two}, retries: 1}, {fun: cmd.shell, arg: [db], kwarg: {password: one}}",
                "{fun: cmd.run, arg: [db2], kwarg: {password: one}}, {fun: cmd.run, arg: [ldap2], kwarg: {password: two}}",
                "{fun: cmd.run, arg: [ldap2], kwarg: {password: two}}, DB"
            })
    void aSecretFollowsItsStep(String edited) {
        assertThat(lifted("DB, LDAP", edited)).isEqualTo(template(edited));
    }

    @Test
    void aPhaseIsKnownByItsNameWhenItsStepsBecomeThoseOfAnother() {
        BiFunction<String, String, Map<String, Object>> phases = (beforeDb, beforeApp) -> Json.yaml(
                "request: {phases: [{name: db, steps: [%s {name: rotate, fun: a.b, kwarg: {password: one}}]}, {name: app, steps: [%s {name: rotate, fun: a.b, kwarg: {password: two}}]}]}"
                        .formatted(beforeDb, beforeApp));
        String drain = "{name: drain, fun: a.b},";
        Map<String, Object> stored = phases.apply("", drain);
        Map<String, Object> edited = phases.apply(drain, "{name: notify, fun: a.b}," + drain);

        assertThat(Masks.lift(Masks.overTemplate(edited), Masks.overTemplate(stored), stored))
                .isEqualTo(edited);
    }

    @Test
    void aStepIsKnownByItsNameWhateverElseChanges() {
        String edited =
                "{name: b, fun: a.a, arg: [1], kwarg: {password: two}}, {name: a, fun: b.b, arg: [2], kwarg: {password: one}}";
        assertThat(lifted(
                        "{name: a, fun: a.a, arg: [1], kwarg: {password: one}}, {name: b, fun: b.b, arg: [2], kwarg: {password: two}}",
                        edited))
                .isEqualTo(template(edited));
    }

    @ParameterizedTest
    @ValueSource(
            strings = {
                "DB, DB, LDAP",
                "{fun: cmd.run, arg: [other], kwarg: {password: x}}",
                "DB, LDAP, {fun: cmd.run, arg: [new], kwarg: {password: x}}"
            })
    void aMaskThatIsInDoubtIsRefused(String edited) {
        assertThatThrownBy(() -> lifted("DB, LDAP", edited)).hasMessageContaining("Put its value back");
    }
}
