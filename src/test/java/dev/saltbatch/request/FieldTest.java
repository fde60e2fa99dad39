package dev.saltbatch.request;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.saltbatch.lab.Json;
import java.util.Collections;
import java.util.List;
import java.util.Map;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.springframework.core.ResolvableType;

class FieldTest {
    private static final BatchRequest REQUEST = BatchRequest.read(Json.fields(
            "tgt: '*', fun: 'a.b', batch: '2', batch_delay: '5', not_after: '2027-01-01T00:00:00Z', from_step: 1"));

    @Test
    void everyFieldOfARequestSaysWhichBatchesKeepItAndWhatItIs() {
        assertThat(RequestReader.fieldsOf(BatchRequest.class)).isNotEmpty().allSatisfy((name, component) -> {
            Field field = component.getAnnotation(Field.class);
            assertThat(field).as("@Field of %s", name).isNotNull();
            assertThat(field.keptBy()).as("keptBy of %s", name).isNotEqualTo(Field.KeptBy.PARENT);
            assertThat(field.doc()).as("doc of %s", name).isNotBlank();
        });
    }

    @Test
    void everyFieldAtAnyDepthSaysWhatAParameterIsThere() {
        requireParams(BatchRequest.class);
    }

    private static void requireParams(Class<?> record) {
        RequestReader.fieldsOf(record).forEach((name, component) -> {
            Field field = component.getAnnotation(Field.class);
            assertThat(field)
                    .as("@Field of %s in %s", name, record.getSimpleName())
                    .isNotNull();
            Class<?> type = component.getType() == List.class
                    ? ResolvableType.forType(component.getGenericType())
                            .getGeneric()
                            .toClass()
                    : component.getType();
            boolean hasFields =
                    type.isRecord() && type != Value.class && type.getPackage() == BatchRequest.class.getPackage();
            assertThat(field.param() == Param.NESTED).as("%s is NESTED", name).isEqualTo(hasFields);
            if (hasFields) {
                requireParams(type);
            }
        });
    }

    @ParameterizedTest
    @CsvSource({
        "fun, FIXED",
        "kwarg, FIXED",
        "kwarg.name, KEYWORD",
        "steps, FIXED",
        "steps.0, FIXED",
        "rollback.1.arg.0, ARGUMENT",
        "steps.0.run_on, TARGET",
        "steps.0.onlyif, CONDITION",
        "steps.0.onlyif.fun, FIXED",
        "steps.0.unless.kwarg, FIXED",
        "steps.0.unless.kwarg.cmd, CONDITION",
        "gates.0.monitor, FIXED",
        "gates.0.max, QUERY",
        "silence, FIXED",
        "silence.matchers.0, QUERY",
        "from_step, UNGUESSED",
        "from_step.web1, SETTING"
    })
    void aPathLeadsToWhatItsFieldSays(String path, Param param) {
        assertThat(Param.at(List.of(path.split("\\.", -1)))).isEqualTo(param);
    }

    @Test
    void aLaterBatchKeepsItsFieldsAsTheyWereSent() {
        assertThat(REQUEST.keptBy(Field.KeptBy.RETRY, Map.of("batch", 3)).sent().json())
                .isEqualTo(Json.fields(
                        "tgt: '*', fun: 'a.b', batch: 3, batch_delay: '5', not_after: '2027-01-01T00:00:00Z'"));
        assertThat(REQUEST.keptBy(Field.KeptBy.ALL, Map.of("tgt", "a", "batch", 1))
                        .sent()
                        .json())
                .isEqualTo(Json.fields("tgt: 'a', batch: 1, batch_delay: '5'"));
    }

    @Test
    void aMistypedFieldCannotBeTakenOutInSilence() {
        var older = new Fields(Map.of("gates", "what no release reads any more", "fun", "a.b"));
        assertThat(BatchRequest.keptBy(older, Field.KeptBy.ALL, Map.of("tgt", "a", "batch", 1))
                        .sent()
                        .json())
                .hasSize(2);
        assertThatThrownBy(() -> REQUEST.keptBy(Field.KeptBy.RETRY, Collections.singletonMap("not_afer", null)))
                .hasMessageStartingWith("not_afer: no such field.");
    }

    @Test
    void aRequestPrintsNoSecret() {
        BatchRequest request = BatchRequest.read(
                Json.fields(
                        "tgt: '*', batch: 1, metadata: {a: 'hunter2'}, kwarg: {a: 'hunter2'}, steps: [{arg: 'hunter2', kwarg: {a: 'hunter2'}, onlyif: 'hunter2'}]"));

        assertThat(List.of(request, request.sent(), request.call(), request.steps())
                        .toString())
                .doesNotContain("hunter2");
    }
}
