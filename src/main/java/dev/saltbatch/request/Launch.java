package dev.saltbatch.request;

import dev.saltbatch.batch.model.Text;
import dev.saltbatch.salt.format.SecretPlaces;
import java.util.List;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * The template that a batch's request was made from. Its retries and rollbacks have it too.
 *
 * @param secrets the paths of {@link SecretPlaces}
 * @param series the name without the date that a schedule has added, by which its runs share learned times; empty if the template gives no name
 */
public record Launch(
        String template,
        long version,
        @Nullable String schedule,
        List<List<String>> secrets,
        @Nullable String series) {
    /** None for a request that no template has made. */
    public static SecretPlaces secretsOf(@Nullable Launch launch) {
        return new SecretPlaces(launch == null ? List.of() : launch.secrets());
    }

    /** A rollback's steps are the request's {@code rollback}. */
    public Launch ofRollback() {
        List<List<String>> inSteps = secrets.stream()
                .filter(path -> path.get(0).equals("rollback"))
                .map(path ->
                        Stream.concat(Stream.of("steps"), path.stream().skip(1)).toList())
                .toList();
        return new Launch(
                template,
                version,
                schedule,
                inSteps,
                series == null || series.isEmpty() ? series : nameOfRollback(series));
    }

    public static String nameOfRollback(String name) {
        return Text.clip("rollback of " + name, 250);
    }
}
